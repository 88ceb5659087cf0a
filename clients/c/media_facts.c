#include "media_facts.h"

#include <string.h>

/* A glTF sampler has OpenGL's numbers. */
enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,
};

const char *text_in(const json_t *facts, const char *member)
{
    const char *text = json_string_value(json_object_get(facts, member));
    return text ? text : "";
}

bool text_in_is(const json_t *facts, const char *member, const char *text)
{
    return strcmp(text_in(facts, member), text) == 0;
}

/* A file may write 9728 as 9728.0, and every handle fits in a double. */
uint64_t number_in(const json_t *facts, const char *member)
{
    double number = json_number_value(json_object_get(facts, member));
    return number > 0 && number < 0x1p53 ? (uint64_t)number : 0;
}

static bool flag_in(const json_t *facts, const char *member)
{
    return json_is_true(json_object_get(facts, member));
}

static float float_or(const json_t *value, float fallback)
{
    return json_is_number(value) ? (float)json_number_value(value) : fallback;
}

static float float_in(const json_t *facts, const char *member, float fallback)
{
    return float_or(json_object_get(facts, member), fallback);
}

static void floats_in(const json_t *facts, const char *member, float *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = float_or(json_array_get(json_object_get(facts, member), i), out[i]);
}

struct assetd_texture facts_texture(const json_t *facts, bool is_color)
{
    struct assetd_texture texture = { .path = text_in(facts, "path"),
                                      .facts = facts,
                                      .descriptor = ASSETD_NO_INDEX };
    /* The header of a broken image can be good, and it then counts as loaded. */
    if (!text_in_is(facts, "state", "loaded") ||
        (*text_in(facts, "error") && !number_in(facts, "bytes")))
        return texture;
    texture.descriptor = (uint32_t)number_in(facts, "descriptor");
    texture.width = (uint32_t)number_in(facts, "width");
    texture.height = (uint32_t)number_in(facts, "height");
    texture.is_float = text_in_is(facts, "layout", "rgba32f");
    texture.is_srgb = is_color && !texture.is_float;
    texture.size =
        (size_t)texture.width * texture.height * 4 * (texture.is_float ? sizeof(float) : 1);
    return texture;
}

static enum assetd_wrap wrap_in(const json_t *sampler, const char *member)
{
    uint64_t code = number_in(sampler, member);
    return code == GL_CLAMP_TO_EDGE     ? ASSETD_WRAP_CLAMP
           : code == GL_MIRRORED_REPEAT ? ASSETD_WRAP_MIRROR
                                        : ASSETD_WRAP_REPEAT;
}

static struct assetd_sampler read_sampler(const json_t *facts)
{
    uint64_t minify = number_in(facts, "minFilter");
    struct assetd_sampler sampler = { .wrap_u = wrap_in(facts, "wrapS"),
                                      .wrap_v = wrap_in(facts, "wrapT") };
    if (number_in(facts, "magFilter") == GL_NEAREST)
        sampler.magnify = ASSETD_FILTER_NEAREST;
    if (minify == GL_NEAREST || minify == GL_NEAREST_MIPMAP_NEAREST ||
        minify == GL_NEAREST_MIPMAP_LINEAR)
        sampler.minify = ASSETD_FILTER_NEAREST;
    if (minify == GL_NEAREST || minify == GL_LINEAR)
        sampler.mip = ASSETD_FILTER_NONE;
    if (minify == GL_NEAREST_MIPMAP_NEAREST || minify == GL_LINEAR_MIPMAP_NEAREST)
        sampler.mip = ASSETD_FILTER_NEAREST;
    return sampler;
}

static struct assetd_texture_use read_use(const json_t *slot)
{
    const json_t *transform =
        json_object_get(json_object_get(slot, "extensions"), "KHR_texture_transform");
    struct assetd_texture_use use = {
        .sampler = read_sampler(json_object_get(slot, "sampler")),
        .uv_set =
            (unsigned)(json_object_get(transform, "texCoord") ? number_in(transform, "texCoord")
                                                              : number_in(slot, "uv_set")),
        .scale = { 1, 1 },
        .rotation = float_in(transform, "rotation", 0),
    };
    floats_in(transform, "scale", use.scale, 2);
    floats_in(transform, "offset", use.offset, 2);
    return use;
}

const json_t *facts_slot(const json_t *material, enum assetd_slot slot)
{
    static const char *const names[ASSETD_SLOT_COUNT] = {
        [ASSETD_SLOT_BASE_COLOR] = "base_color",
        [ASSETD_SLOT_NORMAL] = "normal",
        [ASSETD_SLOT_METALLIC_ROUGHNESS] = "metallic_roughness",
        [ASSETD_SLOT_EMISSIVE] = "emissive",
        [ASSETD_SLOT_OCCLUSION] = "occlusion",
    };
    return json_object_get(json_object_get(material, "textures"), names[slot]);
}

struct assetd_material facts_material(const json_t *facts)
{
    const json_t *parameters = json_object_get(facts, "parameters");
    struct assetd_material material = {
        .facts = facts,
        .base_color = { 1, 1, 1, 1 },
        .metallic = float_in(parameters, "metallic", 1),
        .roughness = float_in(parameters, "roughness", 1),
        .normal_scale = float_in(parameters, "normal_scale", 1),
        .occlusion_strength = float_in(parameters, "occlusion_strength", 1),
        .alpha_cutoff = float_in(parameters, "alpha_cutoff", 0.5F),
        .alpha = text_in_is(parameters, "alpha_mode", "BLEND")  ? ASSETD_ALPHA_BLEND
                 : text_in_is(parameters, "alpha_mode", "MASK") ? ASSETD_ALPHA_MASK
                                                                : ASSETD_ALPHA_OPAQUE,
        .is_double_sided = flag_in(parameters, "double_sided"),
        .is_unlit = text_in_is(facts, "shader", "unlit"),
    };
    floats_in(parameters, "base_color", material.base_color, 4);
    floats_in(parameters, "emissive", material.emissive, 3);
    for (enum assetd_slot slot = 0; slot < ASSETD_SLOT_COUNT; slot++)
        material.slots[slot] = read_use(facts_slot(facts, slot));
    return material;
}

struct assetd_mesh facts_mesh(const json_t *facts)
{
    struct assetd_mesh mesh = {
        .path = text_in(facts, "path"),
        .facts = facts,
        .size = number_in(facts, "bytes"),
        .primitive_count = json_array_size(json_object_get(facts, "primitives")),
    };
    floats_in(json_object_get(facts, "bounds"), "min", mesh.min, 3);
    floats_in(json_object_get(facts, "bounds"), "max", mesh.max, 3);
    return mesh;
}

static struct assetd_range view_in(const json_t *primitive, const char *name)
{
    const json_t *view = json_object_get(json_object_get(primitive, "views"), name);
    return (struct assetd_range){ number_in(view, "offset"), number_in(view, "length") };
}

struct assetd_primitive facts_primitive(const json_t *facts)
{
    return (struct assetd_primitive){
        .facts = facts,
        .topology = text_in_is(facts, "mode", "triangles") ? ASSETD_TRIANGLES
                    : text_in_is(facts, "mode", "points")  ? ASSETD_POINTS
                    : text_in_is(facts, "mode", "lines")   ? ASSETD_LINES
                                                           : ASSETD_LINE_STRIP,
        .vertices = view_in(facts, "vertices"),
        .indices =
            view_in(facts, text_in_is(facts, "mode", "line-loop") ? "strip_indices" : "indices"),
        .uv1 = view_in(facts, "uv1"),
        .colors = view_in(facts, "colors"),
        .has_normals = flag_in(facts, "has_normals"),
        .has_uvs = flag_in(facts, "has_uvs"),
        .has_tangents = flag_in(facts, "has_tangents"),
    };
}

struct assetd_instance facts_instance(const json_t *node)
{
    struct assetd_instance instance = { .facts = node,
                                        .world = { [0] = 1, [5] = 1, [10] = 1, [15] = 1 } };
    floats_in(node, "world", instance.world, 16);
    return instance;
}
