#include "codecs/json/decode.h"
#include "codecs/json/write.h"
#include "codecs/media/binary.h"
#include "codecs/media/gltf/gltf.h"

enum {
    MAX_NESTING = 64
};

static const char *const list_names[GLTF_LIST_COUNT] = {
    "accessors", "buffers", "bufferViews", "images", "materials",
    "meshes",    "nodes",   "samplers",    "scenes", "textures",
};

/* The extensions that a file may require. One that ends in _ stands for all that start so. */
static const char *const understood[] = {
    /* These are read, or handed on whole. */
    "KHR_materials_", "KHR_mesh_quantization", "KHR_texture_transform",
    "VULKAN_SCHNEE_engine_properties", "VULKAN_SCHNEE_materials", "VulkanSchnee",
    "VulkanSchneeMaterial",
    /* These add only what is never read: lights, behaviour, sound, physics and notes. */
    "KHR_lights_", "EXT_lights_", "KHR_animation_pointer", "KHR_interactivity",
    "KHR_node_hoverability", "KHR_node_selectability", "KHR_audio", "KHR_audio_emitter",
    "MSFT_audio_emitter", "KHR_implicit_shapes", "KHR_physics_rigid_bodies", "KHR_xmp",
    "KHR_xmp_json_ld", "EXT_mesh_features", "EXT_structural_metadata"
};

static bool split_glb(struct gltf *gltf, struct text *json)
{
    struct error *error = gltf->decoding->error;
    struct text rest = text_from(*json, 4);
    uint32_t version = binary_take_u32(&rest);
    uint32_t length = binary_take_u32(&rest);
    if (rest.data && version != 2)
        return error_set(error, "it is a GLB of version %u, and only 2 is supported", version);
    rest = length < 12 ? NO_TEXT : binary_take(&rest, length - 12);
    *json = NO_TEXT;
    while (rest.length) {
        uint32_t size = binary_take_u32(&rest);
        struct text kind = binary_take(&rest, 4);
        struct text chunk = binary_take(&rest, size);
        if (!json->data && text_equal(kind, TEXT("JSON")))
            *json = chunk;
        else if (!gltf->binary_chunk.data && text_equal(kind, TEXT("BIN\0")))
            gltf->binary_chunk = chunk;
    }
    return (rest.data && json->data) ||
           error_set(error, "the GLB is cut short, or has no JSON chunk");
}

static bool decode_json(struct gltf *gltf, struct text json)
{
    problem_list problems = { 0 };
    bool ok = json_decode(json, (struct json_dialect){ MAX_NESTING }, (struct place){ 0 },
                          &gltf->document, &problems);
    if (!ok) {
        const struct problem *cause = problems.items[problems.count - 1];
        error_set(gltf->decoding->error, "its JSON is wrong at %u:%u: %s", cause->position.line,
                  cause->position.column, cause->message);
    }
    shared_list_clear(&problems);
    return ok;
}

static bool is_understood(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(understood); i++) {
        struct text known = text_of(understood[i]);
        if (text_ends_with(known, TEXT("_")) ? text_starts_with(name, known)
                                             : text_equal(name, known))
            return true;
    }
    return false;
}

static bool check_requirements(struct text root, struct error *error)
{
    if (!text_starts_with(MEMBER(MEMBER(root, "asset"), "version"), TEXT("\"2.")))
        return error_set(error, "asset.version is not 2.x, so it is not glTF 2");
    for (struct json_cursor name = json_enter(MEMBER(root, "extensionsRequired"));
         json_step(&name);)
        if (!is_json_string(name.value) || !is_understood(json_unquote(name.value)))
            return error_set(
                error, "it requires the extension %.*s, which is not supported; export it without",
                TEXT_SHOWN(name.value));
    return true;
}

bool gltf_parse(struct gltf *gltf, struct decoding *decoding)
{
    struct text json = decoding->bytes;
    *gltf = (struct gltf){ decoding, .is_binary = text_starts_with(json, TEXT("glTF")) };
    if ((gltf->is_binary && !split_glb(gltf, &json)) || !decode_json(gltf, json))
        return false;
    struct text root = blob_text(gltf->document.json);
    for (struct json_cursor member = json_enter(root); json_step(&member);)
        for (size_t list = 0; list < GLTF_LIST_COUNT; list++)
            if (text_equal(member.name, text_of(list_names[list])) && is_json_array(member.value))
                for (struct json_cursor element = json_enter(member.value); json_step(&element);)
                    list_add(&gltf->lists[list], element.value);
    if (gltf->lists[GLTF_MESHES].count + gltf->lists[GLTF_MATERIALS].count +
            gltf->lists[GLTF_IMAGES].count >=
        MAX_PARTS)
        return error_set(decoding->error, "limit: it has %d meshes, materials and images, or more",
                         MAX_PARTS);
    return check_requirements(root, decoding->error);
}

void gltf_clear(struct gltf *gltf)
{
    for (size_t i = 0; gltf->buffers && i < gltf->lists[GLTF_BUFFERS].count; i++)
        buffer_clear(&gltf->buffers[i]);
    for (size_t list = 0; list < GLTF_LIST_COUNT; list++)
        list_clear(&gltf->lists[list]);
    free(gltf->buffers);
    free(gltf->contents);
    string_list_clear(&gltf->image_paths);
    json_document_clear(&gltf->document);
}

bool gltf_fail_in(const struct gltf *gltf, enum gltf_list list, size_t number)
{
    struct error *error = gltf->decoding->error;
    return error_set(error, "%s[%zu]: %s", list_names[list], number, error->message);
}

static bool read_size(const struct gltf *gltf, struct text value, const char *name, size_t *out)
{
    int64_t size;
    /* Some exporters write every number as a real. */
    value.length -= text_ends_with(value, TEXT(".0")) ? 2 : 0;
    if (!text_to_integer(value, &size) || size < 0 || size > UINT32_MAX)
        return error_set(gltf->decoding->error, "%s %s", name,
                         value.data ? "must be a whole number from 0 to 2^32" : "is missing");
    *out = (size_t)size;
    return true;
}

bool gltf_size(const struct gltf *gltf, struct text object, const char *name, size_t *out)
{
    struct text value = json_member(object, text_of(name));
    return (!value.data && *out != GLTF_NONE) || read_size(gltf, value, name, out);
}

bool gltf_read_index(const struct gltf *gltf, struct text value, const char *name,
                     enum gltf_list list, size_t *out)
{
    *out = GLTF_NONE;
    return read_size(gltf, value, name, out) &&
           (*out < gltf->lists[list].count ||
            error_set(gltf->decoding->error, "%s is %zu, but there are %zu %s", name, *out,
                      gltf->lists[list].count, list_names[list]));
}

bool gltf_index(const struct gltf *gltf, struct text object, const char *name, enum gltf_list list,
                size_t *out)
{
    return gltf_read_index(gltf, json_member(object, text_of(name)), name, list, out);
}

bool gltf_optional_index(const struct gltf *gltf, struct text object, const char *name,
                         enum gltf_list list, size_t *out)
{
    struct text value = json_member(object, text_of(name));
    *out = GLTF_NONE;
    return !value.data || gltf_read_index(gltf, value, name, list, out);
}

struct text gltf_extension(struct text object, const char *name, const char *older_name)
{
    struct text extensions = MEMBER(object, "extensions");
    struct text found = json_member(extensions, text_of(name));
    return found.data ? found : json_member(extensions, text_of(older_name));
}

void gltf_put_member(struct buffer *facts, const char *name, struct text value,
                     const char *fallback)
{
    json_put_json(facts, name, value.data ? value : text_of(fallback));
}
