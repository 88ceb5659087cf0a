#include "codecs/schema/uri.h"
#include "codecs/media/gltf/gltf.h"
#include "codecs/media/media_path.h"

#include <nettle/base64.h>

bool gltf_uri_is_data(struct text uri)
{
    return text_starts_with(uri, TEXT("\"data:"));
}

char *gltf_resolve(const struct gltf *gltf, struct text uri)
{
    char *written = json_string_copy(uri);
    /* Exporters on Windows write backslashes. */
    for (char *at = written; at && (at = strchr(at, '\\'));)
        *at = '/';
    char *name = written ? uri_unescape(text_of(written)) : NULL;
    bool has_scheme = written && written[strcspn(written, ":/")] == ':';
    char *path =
        name && !has_scheme ? media_path_beside(gltf->decoding->path, text_of(name)) : NULL;
    if (!path)
        error_set(gltf->decoding->error, "the URI %.*s is no path inside the pack",
                  TEXT_SHOWN(uri.data ? uri : TEXT("\"\"")));
    free(written);
    free(name);
    return path;
}

static bool read_data(struct text uri, struct buffer *out, struct error *error)
{
    struct text digits = json_unquote(uri);
    if (!text_ends_with(text_cut(&digits, ','), TEXT(";base64")) || !digits.data)
        return error_set(error, "its data URI is not in base64");
    struct base64_decode_ctx state;
    base64_decode_init(&state);
    uint8_t *room = (uint8_t *)buffer_reserve(out, BASE64_DECODE_LENGTH(digits.length));
    return base64_decode_update(&state, &out->length, room, digits.length, digits.data) ||
           error_set(error, "the base64 of its data URI is damaged");
}

bool gltf_read_uri(const struct gltf *gltf, struct text uri, struct buffer *out)
{
    struct decoding *decoding = gltf->decoding;
    if (gltf_uri_is_data(uri))
        return read_data(uri, out, decoding->error);
    char *path = gltf_resolve(gltf, uri);
    bool ok = path && decoding->fetch(decoding->context, text_of(path), out, decoding->error) &&
              decoding_spend(decoding, 1, out->length);
    free(path);
    return ok;
}
