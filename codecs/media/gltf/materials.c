/* Images and materials. An image in the file becomes a sub-asset; one beside it stays a path. */
#include "codecs/json/write.h"
#include "codecs/media/gltf/gltf.h"
#include "codecs/media/mesh/material.h"
#include "codecs/media/picture/picture.h"

static bool add_picture(const struct gltf *gltf, const char *name, struct text bytes,
                        media_product *product)
{
    struct decoding *decoding = gltf->decoding;
    struct decoding inner = *decoding;
    struct picture picture = { 0 };
    struct buffer facts = { 0 };
    inner.bytes = bytes;
    bool ok = picture_read(&inner, &picture);
    decoding->bytes_left = inner.bytes_left;
    if (ok && (ok = decoding_spend(decoding, 1, bytes.length))) {
        buffer_add_char(&facts, '{');
        picture_add(product, name, &picture, &facts)->encoded = blob_new(bytes);
    }
    free(picture.pixels);
    return ok;
}

/* For each image, whether a texture uses it without the help of an extension. */
static bool *find_needed_images(const struct gltf *gltf)
{
    size_t count = gltf->lists[GLTF_IMAGES].count;
    bool *is_needed = xcalloc(count, sizeof *is_needed);
    list_each (texture, &gltf->lists[GLTF_TEXTURES]) {
        int64_t source;
        struct text value = MEMBER(*texture, "source");
        if (text_to_integer(text_cut(&value, '.'), &source) && (uint64_t)source < count)
            is_needed[source] = true;
    }
    return is_needed;
}

/* Its path, for the caller to free. */
static char *add_image(const struct gltf *gltf, size_t number, bool is_needed,
                       media_product *product)
{
    struct text image = gltf->lists[GLTF_IMAGES].items[number];
    struct text uri = MEMBER(image, "uri");
    if (uri.data && !gltf_uri_is_data(uri))
        return gltf_resolve(gltf, uri);
    struct buffer decoded = { 0 };
    struct text bytes = NO_TEXT;
    size_t view;
    char *name = sub_asset_name("Texture", number);
    bool ok = uri.data ? gltf_read_uri(gltf, uri, &decoded)
                       : gltf_index(gltf, image, "bufferView", GLTF_BUFFER_VIEWS, &view) &&
                             gltf_view(gltf, view, &bytes, &(size_t){ 0 });
    bytes = uri.data ? buffer_text(&decoded) : bytes;
    /* One that only an optional extension can use, such as WebP, is left out. */
    struct text kind = MEMBER(image, "mimeType");
    bool is_optional =
        !is_needed || text_is(kind, "\"image/webp\"") || text_is(kind, "\"image/ktx2\"");
    if (ok && (!is_optional || picture_is_supported(bytes)))
        ok = add_picture(gltf, name, bytes, product);
    char *path = ok ? xformat(SUB_ASSET_MARK "%s", name) : NULL;
    buffer_clear(&decoded);
    free(name);
    return path;
}

static bool put_texture(const struct gltf *gltf, struct buffer *facts, const char *slot,
                        struct text use)
{
    size_t texture;
    size_t image;
    size_t sampler;
    if (!use.data)
        return true;
    if (!gltf_index(gltf, use, "index", GLTF_TEXTURES, &texture))
        return false;
    struct text json = gltf->lists[GLTF_TEXTURES].items[texture];
    if (!gltf_optional_index(gltf, json, "source", GLTF_IMAGES, &image) ||
        !gltf_optional_index(gltf, json, "sampler", GLTF_SAMPLERS, &sampler))
        return gltf_fail_in(gltf, GLTF_TEXTURES, texture);
    if (image == GLTF_NONE)
        return true;
    json_open(facts, slot, '{');
    json_put_string(facts, "path", gltf->image_paths.items[image]);
    gltf_put_member(facts, "uv_set", MEMBER(use, "texCoord"), "0");
    gltf_put_member(facts, "sampler",
                    sampler == GLTF_NONE ? NO_TEXT : gltf->lists[GLTF_SAMPLERS].items[sampler],
                    "{}");
    gltf_put_member(facts, "extensions", MEMBER(use, "extensions"), "{}");
    buffer_add_char(facts, '}');
    return true;
}

static bool put_textures(const struct gltf *gltf, struct buffer *facts, struct text material)
{
    struct text pbr = MEMBER(material, "pbrMetallicRoughness");
    const struct text uses[MATERIAL_SLOT_COUNT] = { MEMBER(pbr, "baseColorTexture"),
                                                    MEMBER(material, "normalTexture"),
                                                    MEMBER(pbr, "metallicRoughnessTexture"),
                                                    MEMBER(material, "emissiveTexture") };
    json_open(facts, "textures", '{');
    bool ok = true;
    for (size_t i = 0; ok && i < MATERIAL_SLOT_COUNT; i++)
        ok = put_texture(gltf, facts, material_slots[i], uses[i]);
    ok = ok && put_texture(gltf, facts, "occlusion", MEMBER(material, "occlusionTexture"));
    buffer_add_char(facts, '}');
    return ok;
}

static void put_parameters(struct buffer *facts, struct text material)
{
    struct text pbr = MEMBER(material, "pbrMetallicRoughness");
    struct material_factors factors = DEFAULT_FACTORS;
    json_read_floats(MEMBER(pbr, "baseColorFactor"), factors.base_color, 4);
    json_read_floats(MEMBER(pbr, "metallicFactor"), &factors.metallic, 1);
    json_read_floats(MEMBER(pbr, "roughnessFactor"), &factors.roughness, 1);
    json_read_floats(MEMBER(material, "emissiveFactor"), factors.emissive, 3);
    json_open(facts, "parameters", '{');
    material_put_factors(facts, &factors);
    gltf_put_member(facts, "normal_scale", MEMBER(MEMBER(material, "normalTexture"), "scale"),
                    "1.0");
    gltf_put_member(facts, "occlusion_strength",
                    MEMBER(MEMBER(material, "occlusionTexture"), "strength"), "1.0");
    gltf_put_member(facts, "alpha_mode", MEMBER(material, "alphaMode"), "\"OPAQUE\"");
    gltf_put_member(facts, "alpha_cutoff", MEMBER(material, "alphaCutoff"), "0.5");
    gltf_put_member(facts, "double_sided", MEMBER(material, "doubleSided"), "false");
    buffer_add_char(facts, '}');
}

/* The engine's own names for these members are not published, so the likely ones are tried. */
static void put_shader(struct buffer *facts, struct text material)
{
    static const char *const names[] = { "shaderType", "shader", "materialName" };
    struct text schnee =
        gltf_extension(material, "VULKAN_SCHNEE_materials", "VulkanSchneeMaterial");
    struct text shader = NO_TEXT;
    for (size_t i = 0; i < COUNT_OF(names) && !is_json_string(shader); i++)
        shader = json_member(schnee, text_of(names[i]));
    if (is_json_string(shader))
        json_put_json(facts, "shader", shader);
    else
        json_put_string(facts, "shader",
                        MEMBER(MEMBER(material, "extensions"), "KHR_materials_unlit").data
                            ? "unlit"
                            : DEFAULT_SHADER);
    gltf_put_member(facts, "shader_parameters", MEMBER(schnee, "shaderParameters"), "{}");
}

static bool add_material(const struct gltf *gltf, size_t number, media_product *product)
{
    struct text material = gltf->lists[GLTF_MATERIALS].items[number];
    struct buffer facts = { 0 };
    char *name = sub_asset_name("Material", number);
    buffer_add_char(&facts, '{');
    gltf_put_member(&facts, "name", MEMBER(material, "name"), "null");
    put_shader(&facts, material);
    put_parameters(&facts, material);
    gltf_put_member(&facts, "extensions", MEMBER(material, "extensions"), "{}");
    bool ok =
        put_textures(gltf, &facts, material) && decoding_spend(gltf->decoding, 1, facts.length);
    if (ok)
        product_add(product, name, MEDIA_MATERIAL, &facts, NO_TEXT);
    buffer_clear(&facts);
    free(name);
    return ok;
}

static bool add_images(struct gltf *gltf, media_product *product)
{
    bool *is_needed = find_needed_images(gltf);
    bool ok = true;
    for (size_t i = 0; ok && i < gltf->lists[GLTF_IMAGES].count; i++) {
        char *path = add_image(gltf, i, is_needed[i], product);
        if (path)
            list_add(&gltf->image_paths, path);
        ok = path || gltf_fail_in(gltf, GLTF_IMAGES, i);
    }
    free(is_needed);
    return ok;
}

bool gltf_add_materials(struct gltf *gltf, media_product *product)
{
    if (!add_images(gltf, product))
        return false;
    for (size_t i = 0; i < gltf->lists[GLTF_MATERIALS].count; i++)
        if (!add_material(gltf, i, product))
            return gltf_fail_in(gltf, GLTF_MATERIALS, i);
    return true;
}
