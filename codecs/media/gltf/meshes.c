#include "codecs/json/write.h"
#include "codecs/media/gltf/gltf.h"

/* What can be known of a primitive without a buffer. */
struct outline {
    struct text attributes;
    size_t mode;
    size_t material;
    size_t indices;
    size_t vertex_count; /* 0 without positions, and then it is not drawn. */
    size_t index_count;
};

static bool read_outline(const struct gltf *gltf, struct text primitive, struct outline *outline)
{
    size_t positions;
    *outline = (struct outline){ MEMBER(primitive, "attributes"), MODE_TRIANGLES };
    if (!gltf_size(gltf, primitive, "mode", &outline->mode) ||
        !gltf_optional_index(gltf, primitive, "material", GLTF_MATERIALS, &outline->material) ||
        !gltf_optional_index(gltf, primitive, "indices", GLTF_ACCESSORS, &outline->indices) ||
        !gltf_optional_index(gltf, outline->attributes, "POSITION", GLTF_ACCESSORS, &positions))
        return false;
    if (outline->mode > MODE_TRIANGLE_FAN)
        return error_set(gltf->decoding->error, "mode is %zu, but modes go from 0 to 6",
                         outline->mode);
    return positions == GLTF_NONE ||
           (gltf_accessor_count(gltf, positions, &outline->vertex_count) &&
            gltf_accessor_count(gltf, outline->indices == GLTF_NONE ? positions : outline->indices,
                                &outline->index_count));
}

static size_t count_triangles(const struct outline *outline)
{
    if (outline->mode < MODE_TRIANGLES || outline->index_count < 3)
        return 0;
    return outline->mode == MODE_TRIANGLES ? outline->index_count / 3 : outline->index_count - 2;
}

static bool fail_in_primitive(const struct gltf *gltf, size_t mesh, size_t primitive)
{
    struct error *error = gltf->decoding->error;
    error_set(error, "primitives[%zu]: %s", primitive, error->message);
    return gltf_fail_in(gltf, GLTF_MESHES, mesh);
}

static struct json_cursor enter_primitives(const struct gltf *gltf, size_t mesh)
{
    return json_enter(MEMBER(gltf->lists[GLTF_MESHES].items[mesh], "primitives"));
}

bool gltf_count(const struct gltf *gltf, struct model_counts *counts)
{
    *counts = (struct model_counts){ .meshes = gltf->lists[GLTF_MESHES].count,
                                     .materials = gltf->lists[GLTF_MATERIALS].count,
                                     .images = gltf->lists[GLTF_IMAGES].count };
    for (size_t mesh = 0; mesh < counts->meshes; mesh++) {
        struct json_cursor primitive = enter_primitives(gltf, mesh);
        for (size_t i = 0; json_step(&primitive); i++) {
            struct outline outline;
            if (!read_outline(gltf, primitive.value, &outline))
                return fail_in_primitive(gltf, mesh, i);
            counts->primitives += outline.vertex_count > 0;
            counts->vertices += outline.vertex_count;
            counts->triangles += count_triangles(&outline);
        }
    }
    return true;
}

static bool has(const struct outline *outline, const char *attribute)
{
    return json_member(outline->attributes, text_of(attribute)).data != NULL;
}

static bool read_attribute(const struct gltf *gltf, const struct outline *outline, const char *name,
                           struct accessor_target target)
{
    size_t accessor;
    target.count = outline->vertex_count;
    return gltf_optional_index(gltf, outline->attributes, name, GLTF_ACCESSORS, &accessor) &&
           (accessor == GLTF_NONE || gltf_read_accessor(gltf, accessor, &target));
}

static bool read_vertices(const struct gltf *gltf, const struct outline *outline,
                          struct primitive *out)
{
    size_t count = out->vertex_count = outline->vertex_count;
    size_t second_uv_size = has(outline, "TEXCOORD_1") ? 2 * sizeof(float) : 0;
    size_t color_size = has(outline, "COLOR_0") ? 4 * sizeof(float) : 0;
    size_t size = sizeof(struct vertex);
    if (!decoding_spend(gltf->decoding, count, size + second_uv_size + color_size))
        return false;
    struct vertex *first = out->vertices = xcalloc(count, size);
    out->second_uvs = second_uv_size ? xcalloc(count, second_uv_size) : NULL;
    out->colors = color_size ? xcalloc(count, color_size) : NULL;
    out->has_normals = has(outline, "NORMAL");
    out->has_uvs = has(outline, "TEXCOORD_0");
    out->has_tangents = has(outline, "TANGENT");
    for (size_t i = 0; i < count; i++) {
        first[i] = (struct vertex){ .normal = { 0, 1, 0 }, .tangent = { 1, 0, 0, 1 } };
        if (out->colors)
            out->colors[4 * i + 3] = 1;
    }
    return read_attribute(gltf, outline, "POSITION",
                          (struct accessor_target){ first->position, size, 0, 3, 3 }) &&
           read_attribute(gltf, outline, "NORMAL",
                          (struct accessor_target){ first->normal, size, 0, 3, 3 }) &&
           read_attribute(gltf, outline, "TEXCOORD_0",
                          (struct accessor_target){ first->uv, size, 0, 2, 2 }) &&
           read_attribute(gltf, outline, "TANGENT",
                          (struct accessor_target){ first->tangent, size, 0, 4, 4 }) &&
           read_attribute(gltf, outline, "TEXCOORD_1",
                          (struct accessor_target){ out->second_uvs, second_uv_size, 0, 2, 2 }) &&
           read_attribute(gltf, outline, "COLOR_0",
                          (struct accessor_target){ out->colors, color_size, 0, 3, 4 });
}

/* With the winding that the glTF specification gives each. */
static void list_triangles(struct primitive *primitive, size_t count)
{
    const uint32_t *in = primitive->indices;
    uint32_t *out = xcalloc(count, 3 * sizeof *out);
    bool is_strip = primitive->mode == MODE_TRIANGLE_STRIP;
    for (size_t i = 0; i < count; i++) {
        out[3 * i] = in[is_strip ? i : i + 1];
        out[3 * i + 1] = in[is_strip ? i + 1 + i % 2 : i + 2];
        out[3 * i + 2] = in[is_strip ? i + 2 - i % 2 : 0];
    }
    free(primitive->indices);
    primitive->indices = out;
    primitive->mode = MODE_TRIANGLES;
}

static bool read_indices(const struct gltf *gltf, const struct outline *outline,
                         struct primitive *out)
{
    size_t count = outline->index_count;
    if (!decoding_spend(gltf->decoding, count,
                        (outline->mode > MODE_TRIANGLES ? 3 : 1) * sizeof(uint32_t)))
        return false;
    out->indices = xcalloc(count, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        out->indices[i] = (uint32_t)i;
    if (outline->indices != GLTF_NONE &&
        !gltf_read_accessor(
            gltf, outline->indices,
            &(struct accessor_target){ out->indices, sizeof(uint32_t), count, 1, 1, true }))
        return false;
    if (out->mode > MODE_TRIANGLES)
        list_triangles(out, count_triangles(outline));
    out->index_count = out->mode == MODE_TRIANGLES ? 3 * count_triangles(outline) : count;
    return true;
}

static bool add_primitive(const struct gltf *gltf, struct text json, struct mesh *mesh)
{
    struct outline outline;
    if (!read_outline(gltf, json, &outline))
        return false;
    struct primitive primitive = { (enum primitive_mode)outline.mode,
                                   outline.material == GLTF_NONE ? -1 : (int64_t)outline.material };
    bool ok = !outline.vertex_count || (read_vertices(gltf, &outline, &primitive) &&
                                        read_indices(gltf, &outline, &primitive) &&
                                        mesh_add(mesh, gltf->decoding, &primitive));
    primitive_clear(&primitive);
    return ok;
}

bool gltf_add_meshes(const struct gltf *gltf, media_product *product)
{
    bool ok = true;
    for (size_t number = 0; ok && number < gltf->lists[GLTF_MESHES].count; number++) {
        struct mesh mesh = { 0 };
        struct buffer facts = { 0 };
        struct json_cursor primitive = enter_primitives(gltf, number);
        for (size_t i = 0; ok && json_step(&primitive); i++)
            ok = add_primitive(gltf, primitive.value, &mesh) || fail_in_primitive(gltf, number, i);
        if (ok) {
            buffer_add_char(&facts, '{');
            gltf_put_member(&facts, "name", MEMBER(gltf->lists[GLTF_MESHES].items[number], "name"),
                            "null");
            mesh_finish(&mesh, number, &facts, product);
        }
        mesh_clear(&mesh);
    }
    return ok;
}
