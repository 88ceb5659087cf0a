#include "codecs/json/write.h"
#include "codecs/media/gltf/gltf.h"

static bool enter(struct decoding *decoding, enum media_stage stage)
{
    decoding->enter_stage(decoding->context, stage);
    return true;
}

bool decode_gltf(struct decoding *decoding, media_product *product)
{
    struct gltf gltf;
    struct model_counts counts;
    struct buffer facts = { 0 };
    bool ok = gltf_parse(&gltf, decoding) && gltf_count(&gltf, &counts);
    if (ok) {
        buffer_add_char(&facts, '{');
        model_put_counts(&facts, gltf.is_binary ? "glb" : "gltf", &counts);
        ok = gltf_put_nodes(&gltf, &facts);
    }
    if (ok && decoding->depth != DEPTH_METADATA) {
        ok = enter(decoding, STAGE_EXTRACT) && gltf_extract_buffers(&gltf) &&
             enter(decoding, STAGE_MATERIALS) && gltf_add_materials(&gltf, product) &&
             enter(decoding, STAGE_MESH_DATA) && gltf_add_meshes(&gltf, product);
        json_put_strings(&facts, "image_paths", &gltf.image_paths);
    }
    if (ok)
        product_add(product, "", MEDIA_MODEL, &facts, NO_TEXT);
    buffer_clear(&facts);
    gltf_clear(&gltf);
    return ok;
}
