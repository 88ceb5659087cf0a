/* Payloads as the engine's importers make them. Of a model, that keeps the triangles of all meshes
 * as one, without their nodes' transforms, and the first material that they use. */
#include "codecs/json/scan.h"
#include "codecs/media/binary.h"
#include "codecs/media/hlasset.h"
#include "codecs/media/import/importers.h"
#include "codecs/media/media_path.h"
#include "codecs/media/mesh/material.h"
#include "codecs/media/mesh/mesh.h"
#include "codecs/media/picture/picture.h"

struct merged {
    struct buffer vertices;
    struct buffer indices;
    struct text material; /* Its path, as JSON. */
};

static size_t size_of(struct text object, const char *name)
{
    int64_t size = 0;
    text_to_integer(json_member(object, text_of(name)), &size);
    return (size_t)size;
}

static struct text view_of(const struct media_part *mesh, struct text primitive, const char *name)
{
    struct text view = json_member(json_member(primitive, TEXT("views")), text_of(name));
    return (struct text){ mesh->data->data + size_of(view, "offset"), size_of(view, "length") };
}

static void merge_mesh(struct merged *merged, const struct media_part *mesh)
{
    for (struct json_cursor primitive =
             json_enter(json_member(blob_text(mesh->facts), TEXT("primitives")));
         json_step(&primitive);) {
        if (!text_is(json_member(primitive.value, TEXT("mode")), "\"triangles\""))
            continue;
        size_t base = merged->vertices.length / sizeof(struct vertex);
        buffer_add(&merged->vertices, view_of(mesh, primitive.value, "vertices"));
        for (struct text indices = view_of(mesh, primitive.value, "indices"); indices.length;)
            binary_add_u32(&merged->indices, base + binary_take_u32(&indices));
        if (!is_json_string(merged->material))
            merged->material = json_member(primitive.value, TEXT("material"));
    }
}

/* NULL unless `path` names a sub-asset that is there. */
static const struct media_part *find_part(const media_product *product, struct text path)
{
    struct text name = media_path_cut_sub_asset(&path);
    list_each (part, product)
        if (name.data && text_equal((*part)->item.name, name))
            return *part;
    return NULL;
}

static bool is_float(const struct media_part *texture)
{
    return text_is(json_member(blob_text(texture->facts), TEXT("layout")), "\"rgba32f\"");
}

static void add_image(struct buffer *out, const struct media_part *texture, size_t third)
{
    binary_add_u32(out, texture ? size_of(blob_text(texture->facts), "width") : 0);
    binary_add_u32(out, texture ? size_of(blob_text(texture->facts), "height") : 0);
    binary_add_u32(out, third);
    buffer_add(out, texture ? blob_text(texture->data) : NO_TEXT);
}

static bool decode_beside(struct decoding *decoding, const char *path, media_product *product)
{
    struct buffer bytes = { 0 };
    struct decoding inner = *decoding;
    bool ok = decoding->fetch(decoding->context, text_of(path), &bytes, decoding->error);
    inner.bytes = buffer_text(&bytes);
    ok = ok && (decode_texture(&inner, product) ||
                error_set(decoding->error, "%s: %s", path, decoding->error->message));
    decoding->bytes_left = inner.bytes_left;
    buffer_clear(&bytes);
    return ok;
}

static bool add_slot(struct decoding *decoding, const media_product *product, struct text use,
                     struct buffer *out)
{
    char *path = json_string_copy(json_member(use, TEXT("path")));
    const struct media_part *texture = find_part(product, text_of(path));
    media_product beside = { 0 };
    bool ok = !path || text_starts_with(text_of(path), TEXT(SUB_ASSET_MARK)) ||
              decode_beside(decoding, path, &beside);
    texture = beside.count ? beside.items[0] : texture;
    if (texture && is_float(texture))
        ok = error_set(decoding->error, "%s: the textures of a .hlasset mesh have 8 bits", path);
    add_image(out, texture, texture ? texture->data->length : 0);
    shared_list_clear(&beside);
    free(path);
    return ok;
}

static bool add_material(struct decoding *decoding, const media_product *product,
                         const struct media_part *material, struct buffer *out)
{
    struct material_factors factors = material_read_factors(blob_text(material->facts));
    struct text textures = json_member(blob_text(material->facts), TEXT("textures"));
    binary_add(out, factors.base_color, 3 * sizeof(float));
    binary_add(out, &factors.metallic, sizeof(float));
    binary_add(out, &factors.roughness, sizeof(float));
    bool ok = true;
    for (size_t i = 0; ok && i < MATERIAL_SLOT_COUNT; i++)
        ok = add_slot(decoding, product, json_member(textures, text_of(material_slots[i])), out);
    return ok;
}

static bool add_model(struct decoding *decoding, const media_product *product, struct buffer *out)
{
    struct merged merged = { 0 };
    list_each (part, product)
        if ((*part)->type == MEDIA_MESH)
            merge_mesh(&merged, *part);
    binary_add_u32(out, merged.vertices.length / sizeof(struct vertex));
    binary_add_u32(out, merged.indices.length / sizeof(uint32_t));
    buffer_add(out, buffer_text(&merged.vertices));
    buffer_add(out, buffer_text(&merged.indices));
    const struct media_part *material =
        is_json_string(merged.material) ? find_part(product, json_unquote(merged.material)) : NULL;
    bool ok = (merged.indices.length || error_set(decoding->error, "the model has no triangles")) &&
              (!material || add_material(decoding, product, material, out));
    buffer_clear(&merged.vertices);
    buffer_clear(&merged.indices);
    return ok;
}

bool hlasset_make_payload(struct decoding *decoding, const media_product *product,
                          struct buffer *out)
{
    const struct media_part *own = product->items[0];
    if (own->type == MEDIA_MODEL) {
        binary_add_u32(out, HLASSET_MESH);
        return add_model(decoding, product, out);
    }
    if (own->type == MEDIA_TEXTURE) {
        binary_add_u32(out, is_float(own) ? HLASSET_CUBE_MAP : HLASSET_TEXTURE);
        add_image(out, own, 4);
        return true;
    }
    binary_add_u32(out, own->type == MEDIA_AUDIO    ? HLASSET_AUDIO
                        : own->type == MEDIA_SHADER ? HLASSET_SHADER
                        : own->type == MEDIA_SCENE  ? HLASSET_SCENE
                                                    : HLASSET_CUSTOM);
    buffer_add(out, blob_text(own->data));
    return true;
}
