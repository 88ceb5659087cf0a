/* The payload of a .hlasset, as the same parts that its source would give. */
#include "codecs/json/write.h"
#include "codecs/media/audio/audio.h"
#include "codecs/media/binary.h"
#include "codecs/media/hlasset.h"
#include "codecs/media/import/importers.h"
#include "codecs/media/mesh/material.h"
#include "codecs/media/mesh/mesh.h"
#include "codecs/media/picture/picture.h"

static bool cut_short(struct decoding *decoding)
{
    return error_set(decoding->error, "the payload of the .hlasset is shorter than its sizes say");
}

static void widen_pixels(struct picture *picture, struct text stored)
{
    size_t size = picture->is_float ? sizeof(float) : 1;
    size_t channels = picture->channels;
    const void *opaque = picture->is_float ? (const void *)&(const float){ 1 } : "\xff";
    char *out = picture->pixels;
    for (const char *in = stored.data; in < text_end(stored); in += channels * size) {
        for (size_t i = 0; i < 3; i++, out += size)
            memcpy(out, in + (channels < 3 ? 0 : i * size), size);
        memcpy(out, channels % 2 ? opaque : in + (channels - 1) * size, size);
        out += size;
    }
}

/* The pixels are there already, so they are always handed over. */
static bool add_pixels(struct decoding *decoding, const char *name, struct picture picture,
                       struct text stored, media_product *product)
{
    if (picture.channels < 1 || picture.channels > 4)
        return error_set(decoding->error, "an image of the .hlasset has %u channels",
                         picture.channels);
    size_t pixel_size = picture.channels * (picture.is_float ? sizeof(float) : 1);
    uint64_t count = (uint64_t)picture.width * picture.height;
    if (count > stored.length / pixel_size)
        return cut_short(decoding);
    decoding->depth = DEPTH_PIXELS;
    picture.format = "hlasset";
    if (!picture_prepare(decoding, &picture))
        return false;
    struct buffer facts = { 0 };
    widen_pixels(&picture, (struct text){ stored.data, count * pixel_size });
    buffer_add_char(&facts, '{');
    picture_add(product, name, &picture, &facts);
    free(picture.pixels);
    return true;
}

static bool add_image(struct decoding *decoding, bool is_float, media_product *product)
{
    struct text rest = decoding->bytes;
    uint32_t sizes[3];
    binary_take_into(&rest, sizes, sizeof sizes);
    return rest.data ? add_pixels(decoding, "",
                                  (struct picture){ NULL, sizes[0], sizes[1], sizes[2], is_float },
                                  rest, product)
                     : cut_short(decoding);
}

static bool add_slot(struct decoding *decoding, struct text *rest, const char *slot,
                     struct model_counts *counts, struct buffer *facts, media_product *product)
{
    uint32_t sizes[2];
    binary_take_into(rest, sizes, sizeof sizes);
    struct text stored = binary_take_sized(rest);
    if (!stored.length)
        return rest->data || cut_short(decoding);
    char *name = sub_asset_name("Texture", counts->images);
    bool ok = add_pixels(decoding, name, (struct picture){ NULL, sizes[0], sizes[1], 4 }, stored,
                         product);
    json_open(facts, slot, '{');
    sub_asset_put(facts, "path", "Texture", counts->images++);
    json_put_integer(facts, "uv_set", 0);
    buffer_add_char(facts, '}');
    free(name);
    return ok;
}

static bool add_material(struct decoding *decoding, struct text rest, struct model_counts *counts,
                         media_product *product)
{
    struct material_factors factors = DEFAULT_FACTORS;
    struct buffer facts = { 0 };
    binary_take_into(&rest, factors.base_color, 3 * sizeof(float));
    binary_take_into(&rest, &factors.metallic, sizeof(float));
    binary_take_into(&rest, &factors.roughness, sizeof(float));
    buffer_add_string(&facts, "{\"name\":null,\"shader\":\"" DEFAULT_SHADER "\",\"parameters\":{");
    material_put_factors(&facts, &factors);
    buffer_add_string(&facts, "},\"textures\":{");
    bool ok = true;
    for (size_t i = 0; ok && i < MATERIAL_SLOT_COUNT; i++)
        ok = add_slot(decoding, &rest, material_slots[i], counts, &facts, product);
    buffer_add_char(&facts, '}');
    product_add(product, "Material_0", MEDIA_MATERIAL, &facts, NO_TEXT);
    return ok;
}

static bool add_mesh(struct decoding *decoding, struct primitive primitive, struct text vertices,
                     struct text indices, media_product *product)
{
    if (!decoding_spend(decoding, 1, vertices.length + indices.length))
        return false;
    struct mesh mesh = { 0 };
    struct buffer facts = { 0 };
    /* Copied, because the payload is not aligned. */
    primitive.vertices = (struct vertex *)text_copy(vertices);
    primitive.indices = (uint32_t *)text_copy(indices);
    bool ok = mesh_add(&mesh, decoding, &primitive);
    if (ok) {
        buffer_add_string(&facts, "{\"name\":null");
        mesh_finish(&mesh, 0, &facts, product);
    }
    mesh_clear(&mesh);
    primitive_clear(&primitive);
    return ok;
}

static bool add_model(struct decoding *decoding, media_product *product)
{
    struct text rest = decoding->bytes;
    uint32_t sizes[2];
    binary_take_into(&rest, sizes, sizeof sizes);
    struct text vertices = binary_take(&rest, sizes[0] * sizeof(struct vertex));
    struct text indices = binary_take(&rest, sizes[1] * sizeof(uint32_t));
    if (!rest.data)
        return cut_short(decoding);
    if (!sizes[1] || sizes[1] % 3)
        return error_set(decoding->error, "the mesh has %u indices, which are no list of triangles",
                         sizes[1]);
    struct model_counts counts = { 1, 1, sizes[0], sizes[1] / 3, rest.length > 0 };
    struct primitive primitive = {
        MODE_TRIANGLES,  rest.length ? 0 : -1, sizes[0], sizes[1], .has_normals = true,
        .has_uvs = true, .has_tangents = true
    };
    bool is_metadata = decoding->depth == DEPTH_METADATA;
    media_product unwanted = { 0 };
    bool ok = (!rest.length ||
               add_material(decoding, rest, &counts, is_metadata ? &unwanted : product)) &&
              (is_metadata || add_mesh(decoding, primitive, vertices, indices, product));
    shared_list_clear(&unwanted);
    struct buffer facts = { 0 };
    buffer_add_char(&facts, '{');
    model_put_counts(&facts, "hlasset", &counts);
    buffer_add_string(&facts, ",\"roots\":[],\"nodes\":[],\"textures\":{}");
    product_add(product, "", MEDIA_MODEL, &facts, NO_TEXT);
    return ok;
}

static bool add_payload(struct decoding *decoding, uint32_t type, media_product *product)
{
    struct buffer facts = { 0 };
    switch (type) {
    case HLASSET_MESH:
        return add_model(decoding, product);
    case HLASSET_TEXTURE:
    case HLASSET_CUBE_MAP:
        return add_image(decoding, type == HLASSET_CUBE_MAP, product);
    case HLASSET_AUDIO:
        return decode_stored_audio(decoding, product);
    case HLASSET_SCENE:
        /* The engine fixes no layout for it, so what is not our YAML is served as bytes. */
        if (decode_scene(decoding, product))
            return true;
        error_clear(decoding->error);
        break;
    case HLASSET_SHADER:
        /* The engine also keeps the source text of shaders. */
        if (text_starts_with(decoding->bytes, TEXT("\x03\x02\x23\x07")))
            return decode_shader(decoding, product);
        break;
    default:
        break;
    }
    buffer_add_string(&facts, "{\"format\":\"hlasset\"");
    product_add(product, "", type == HLASSET_SHADER ? MEDIA_SHADER : MEDIA_CUSTOM, &facts,
                decoding->bytes);
    return true;
}

static void put_container(struct media_part *part, const struct hlasset *asset)
{
    char guid[GUID_TEXT_BYTES];
    struct buffer facts = { 0 };
    struct buffer key = { 0 };
    struct table seen = { 0 };
    guid_write(guid, asset->guid);
    buffer_add(&facts, (struct text){ part->facts->data, part->facts->length - 1 });
    json_open(&facts, "hlasset", '{');
    json_put_string(&facts, "guid", guid);
    json_put_integer(&facts, "type", asset->type);
    json_put_integer(&facts, "version", asset->version);
    json_open(&facts, "metadata", '{');
    list_each (pair, &asset->pairs) {
        key.length = 0;
        json_escape(&key, pair->key);
        if (table_find(&seen, buffer_text(&key)) || memchr(pair->key.data, '\0', pair->key.length))
            continue;
        table_add_name(&seen, buffer_text(&key));
        json_put_escaped(&facts, buffer_text(&key));
        json_write_string(&facts, pair->value);
    }
    buffer_add_string(&facts, "}}}");
    shared_unref(part->facts);
    part->facts = blob_new(buffer_text(&facts));
    table_clear(&seen);
    buffer_clear(&key);
    buffer_clear(&facts);
}

bool decode_hlasset(struct decoding *decoding, media_product *product)
{
    struct hlasset asset;
    struct decoding inner = *decoding;
    bool ok = hlasset_parse(decoding->bytes, &asset, decoding->error);
    inner.bytes = asset.payload;
    if (ok && (ok = add_payload(&inner, asset.type, product)))
        put_container(product->items[0], &asset);
    hlasset_clear(&asset);
    return ok;
}
