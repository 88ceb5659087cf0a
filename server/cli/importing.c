#include "server/cli/importing.h"

#include "codecs/base/hash.h"
#include "codecs/json/decode.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/media/binary.h"
#include "packs/disk/files.h"
#include "server/media/digest.h"

#include <errno.h>
#include <time.h>
#include <uv.h>

/* The engine's keys, and ours. Those that begin with `_assetd` are in format 1. */
#define SOURCE_PATH "_source_path"
#define SOURCE_HASH "_source_hash"
#define IMPORT_TIME "_import_time"
#define FORMAT "_assetd_format"
#define INPUTS "_assetd_inputs"
#define DIGEST "_assetd_digest"
#define DEPTH "_assetd_depth"
#define IMPORTER "_assetd_importer"

enum {
    HASHED_BYTES = 4096
};

/* The engine's, which sees only the size and the start. For the caller to free. */
static char *engine_hash(struct text start, size_t size)
{
    struct text hashed = { start.data, start.length < HASHED_BYTES ? start.length : HASHED_BYTES };
    return xformat("%zu:%llu", size, (unsigned long long)hash_fnv(HASH_FNV_START, hashed));
}

static struct guid guid_new(void)
{
    struct guid guid;
    if (uv_random(NULL, NULL, &guid, sizeof guid, 0, NULL) != 0)
        abort();
    guid.high = (guid.high & ~UINT64_C(0xf000)) | 0x4000;
    guid.low = guid.low >> 2 | UINT64_C(1) << 63;
    return guid;
}

/* Returns ENOENT with no error. */
static int read_container(const char *file, struct buffer *bytes, struct hlasset *asset,
                          struct error *error)
{
    int failure = media_tool_read(file, UINT32_MAX, false, bytes);
    if (failure && failure != ENOENT)
        error_set(error, "cannot read %s: %s", file, errno_text(failure));
    if (failure)
        return failure;
    if (!hlasset_parse(buffer_text(bytes), asset, error))
        return EINVAL;
    struct text format = hlasset_get(asset, FORMAT);
    if (!format.data || text_is(format, "1"))
        return 0;
    error_set(error, "it was imported by a newer assetd");
    return EINVAL;
}

/* The other files that were read, as seen from the source's folder. */
static char *list_inputs(const struct media_origin *origin)
{
    struct buffer json = { 0 };
    char *source = xformat("/%s", origin->inputs.items[0]);
    *strrchr(source, '/') = '\0';
    buffer_add_char(&json, '[');
    for (size_t i = 1; i < origin->inputs.count; i++) {
        char *input = xformat("/%s", origin->inputs.items[i]);
        char *way = path_relative(source, input);
        json_put_string(&json, NULL, way);
        free(way);
        free(input);
    }
    buffer_add_char(&json, ']');
    free(source);
    return buffer_take(&json);
}

/* How many folders lie between the source and its root. */
static char *depth_below_root(const struct media_origin *origin)
{
    size_t depth = 0;
    for (const char *at = origin->inputs.items[0]; *at; at++)
        depth += *at == '/';
    return xformat("%zu", depth);
}

/* The folder that was named, now or when the container was made. */
static char *source_folder(const struct import *import, const struct hlasset *asset)
{
    int64_t depth = 0;
    if (import->source_folder)
        return xstrdup(import->source_folder);
    char *folder = path_outer_folder(import->source);
    text_to_integer(hlasset_get(asset, DEPTH), &depth);
    for (; depth > 0 && strlen(folder) < MAX_PATH_BYTES; depth--)
        string_replace(&folder, xformat("%s/..", folder));
    return folder;
}

static char *source_path(const struct media_tool *tool, const struct import *import)
{
    char *root = media_tool_root(tool, import->destination, NULL);
    char *source = path_absolute(import->source);
    char *way = path_relative(root, source);
    free(source);
    free(root);
    return way;
}

static bool save(const char *file, const struct hlasset *asset, struct error *error)
{
    struct buffer bytes = { 0 };
    char *path = path_absolute(file);
    hlasset_write(&bytes, asset);
    bool ok = file_write(path, buffer_text(&bytes), error);
    buffer_clear(&bytes);
    free(path);
    return ok;
}

static bool fill_and_save(const struct media_tool *tool, const struct import *import,
                          const struct decoded_file *decoded, struct hlasset *asset,
                          struct error *error)
{
    struct buffer start = { 0 };
    media_tool_read(import->source, HASHED_BYTES, true, &start);
    char *pairs[][2] = { { SOURCE_PATH, source_path(tool, import) },
                         { SOURCE_HASH, engine_hash(buffer_text(&start), decoded->origin->size) },
                         { IMPORT_TIME, xformat("%lld", (long long)time(NULL)) },
                         { FORMAT, xstrdup("1") },
                         { INPUTS, list_inputs(decoded->origin) },
                         { DIGEST, xstrdup(decoded->origin->digest) },
                         { DEPTH, depth_below_root(decoded->origin) } };
    list_each (given, &tool->invocation->meta) {
        struct text value = text_of(*given);
        struct text key = text_cut(&value, '=');
        hlasset_set(asset, key, value);
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        hlasset_set(asset, text_of(pairs[i][0]), text_of(pairs[i][1]));
    if (tool->invocation->type)
        hlasset_set(asset, TEXT(IMPORTER), text_of(tool->invocation->type));
    asset->payload = blob_text(decoded->product.items[0]->data);
    asset->type = binary_take_u32(&asset->payload);
    bool ok = save(import->destination, asset, error);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        free(pairs[i][1]);
    buffer_clear(&start);
    return ok;
}

bool import_file(struct media_tool *tool, struct import *import, struct error *error)
{
    struct buffer old = { 0 };
    struct hlasset asset = { 0 };
    struct decoded_file decoded = { 0 };
    int failure = read_container(import->destination, &old, &asset, error);
    if (failure == ENOENT)
        asset = (struct hlasset){ guid_new(), .version = HLASSET_VERSION };
    else if (failure)
        error_set(error, "%s is left as it is: %s", import->destination, error->message);
    const char *type = tool->invocation->type;
    char *folder = source_folder(import, &asset);
    struct decode_request how = { .importer = type ? text_of(type) : hlasset_get(&asset, IMPORTER),
                                  .depth = DEPTH_PIXELS,
                                  .wants_payload = true };
    bool ok = (!failure || failure == ENOENT) &&
              media_tool_decode(tool, import->source, folder, how, &decoded, error) &&
              (decoded.product.items[0]->type != MEDIA_RAW ||
               error_set(error, "no importer takes this extension; --type names one")) &&
              fill_and_save(tool, import, &decoded, &asset, error);
    guid_write(import->guid, asset.guid);
    free(folder);
    decoded_file_clear(&decoded);
    hlasset_clear(&asset);
    buffer_clear(&old);
    return ok;
}

static void digest_inputs(const struct media_tool *tool, const char *source, struct text inputs,
                          struct digest *digest)
{
    struct json_document list = { 0 };
    problem_list problems = { 0 };
    struct buffer bytes = { 0 };
    char sha256[SHA256_TEXT_BYTES];
    char *folder = path_outer_folder(source);
    json_decode(inputs, (struct json_dialect){ 1, .accepts_any_value = true }, (struct place){ 0 },
                &list, &problems);
    for (struct json_cursor input = json_enter(blob_text(list.json)); json_step(&input);) {
        char *name = json_string_copy(input.value);
        char *path = xformat("%s/%s", folder, name ? name : "");
        if (media_tool_read(path, tool->config->media.file_bytes, false, &bytes) == 0)
            digest_add_file(digest, buffer_text(&bytes), sha256);
        free(path);
        free(name);
    }
    free(folder);
    buffer_clear(&bytes);
    shared_list_clear(&problems);
    json_document_clear(&list);
}

/* The engine keeps our pairs when it imports again, so ours alone would not do. */
static bool is_current(const struct media_tool *tool, const struct hlasset *asset,
                       const char *source, struct text bytes)
{
    char *hash = engine_hash(bytes, bytes.length);
    bool has_same_start = !hlasset_get(asset, SOURCE_HASH).data ||
                          text_equal(hlasset_get(asset, SOURCE_HASH), text_of(hash));
    free(hash);
    if (!has_same_start || !hlasset_get(asset, DIGEST).data)
        return has_same_start;
    struct digest digest;
    char sum[SHA256_TEXT_BYTES];
    digest_begin(&digest);
    digest_add_file(&digest, bytes, sum);
    digest_inputs(tool, source,
                  hlasset_get(asset, INPUTS).data ? hlasset_get(asset, INPUTS) : TEXT("[]"),
                  &digest);
    digest_end(&digest, sum);
    return text_equal(hlasset_get(asset, DIGEST), text_of(sum));
}

enum freshness import_judge(struct media_tool *tool, const char *file, char **source,
                            struct error *error)
{
    struct buffer container = { 0 };
    struct buffer bytes = { 0 };
    struct hlasset asset = { 0 };
    int failure = read_container(file, &container, &asset, error);
    enum freshness freshness = failure ? FRESHNESS_UNREADABLE : FRESHNESS_NO_SOURCE;
    if (failure == ENOENT)
        error_set(error, "%s", errno_text(failure));
    struct text named = hlasset_get(&asset, SOURCE_PATH);
    if (!failure && text_is_plain(named, MAX_PATH_BYTES)) {
        char *root = media_tool_root(tool, file, NULL);
        char *path = path_resolve(root, named);
        *source = path_absolute(path);
        failure = media_tool_read(*source, tool->config->media.file_bytes, false, &bytes);
        if (!failure || failure == EFBIG)
            freshness = !failure && is_current(tool, &asset, *source, buffer_text(&bytes))
                            ? FRESHNESS_CURRENT
                            : FRESHNESS_OUTDATED;
        free(path);
        free(root);
    }
    hlasset_clear(&asset);
    buffer_clear(&bytes);
    buffer_clear(&container);
    return freshness;
}
