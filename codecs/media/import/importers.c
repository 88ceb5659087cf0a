#include "codecs/media/import/importers.h"

#include "codecs/formats.h"
#include "codecs/media/audio/audio.h"
#include "codecs/media/gltf/gltf.h"
#include "codecs/media/hlasset.h"
#include "codecs/media/picture/picture.h"

static const struct importer importers[] = {
    { .name = "raw", .type = MEDIA_RAW },
    { .name = "model", .type = MEDIA_MODEL, .extensions = ".gltf .glb", .decode = decode_gltf },
    { .name = "texture",
      .type = MEDIA_TEXTURE,
      .extensions = ".png .jpg .jpeg .hdr .exr",
      .decode = decode_texture },
    { .name = "audio",
      .type = MEDIA_AUDIO,
      .extensions = ".wav .ogg .mp3",
      .decode = decode_audio },
    { .name = "shader", .type = MEDIA_SHADER, .extensions = ".spv", .decode = decode_shader },
    { .name = "scene", .type = MEDIA_SCENE, .decode = decode_scene },
    { .name = "hlasset",
      .type = MEDIA_CUSTOM,
      .extensions = ".hlasset .hvemesh .hvetex .hvecube .hveaudio .hlshader .hvemat",
      .decode = decode_hlasset },
};

const struct importer *importer_named(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(importers); i++)
        if (text_is(name, importers[i].name))
            return &importers[i];
    return NULL;
}

const struct importer *importer_for_path(struct text path)
{
    for (size_t i = 0; i < COUNT_OF(importers); i++) {
        for (struct text rest = text_of(importers[i].extensions); rest.length;) {
            char extension[16];
            text_place(extension, text_cut(&rest, ' '));
            if (text_ends_in(path, extension))
                return &importers[i];
        }
    }
    const char *name = format_for_path(path)->importer;
    return name ? importer_named(text_of(name)) : NULL;
}

void importers_write_names(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(importers); i++)
        buffer_format(out, "%s%s", i ? ", " : "", importers[i].name);
}

bool importer_run(const struct importer *importer, struct decoding *decoding,
                  media_product *product)
{
    return (hlasset_has_magic(decoding->bytes) ? decode_hlasset : importer->decode)(decoding,
                                                                                    product);
}
