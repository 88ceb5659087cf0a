#include "codecs/media/mesh/mesh.h"

#include "codecs/json/write.h"
#include "codecs/media/binary.h"

#include <math.h>

enum {
    VIEW_ALIGNMENT = 16,
    /* About what the facts of a primitive take. */
    PRIMITIVE_BYTES = 1024,
};

/* Beyond this, the squares of distances are no floats. */
#define FARTHEST 1e18F

void primitive_clear(struct primitive *primitive)
{
    free(primitive->vertices);
    free(primitive->indices);
    free(primitive->second_uvs);
    free(primitive->colors);
}

static bool check_primitive(const struct primitive *primitive, struct error *error)
{
    if (!primitive->vertex_count)
        return error_set(error, "it has no vertices");
    for (size_t i = 0; i < primitive->index_count; i++)
        if (primitive->indices[i] >= primitive->vertex_count)
            return error_set(error, "index %zu is %u, but there are %zu vertices", i,
                             primitive->indices[i], primitive->vertex_count);
    for (size_t i = 0; i < primitive->vertex_count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            if (!islessequal(fabsf(primitive->vertices[i].position[axis]), FARTHEST))
                return error_set(error, "the position of vertex %zu is no number, or absurdly far",
                                 i);
    return true;
}

static void widen(float least[3], float most[3], const float point[3], bool is_first)
{
    for (size_t axis = 0; axis < 3; axis++) {
        least[axis] = is_first || point[axis] < least[axis] ? point[axis] : least[axis];
        most[axis] = is_first || point[axis] > most[axis] ? point[axis] : most[axis];
    }
}

static void put_bounds(struct buffer *json, const float least[3], const float most[3])
{
    json_open(json, "bounds", '{');
    json_put_floats(json, "min", least, 3);
    json_put_floats(json, "max", most, 3);
    buffer_add_char(json, '}');
}

static void put_extent(struct mesh *mesh, const struct primitive *primitive)
{
    float least[3] = { 0 };
    float most[3] = { 0 };
    float sphere[4];
    double farthest = 0;
    for (size_t i = 0; i < primitive->vertex_count; i++)
        widen(least, most, primitive->vertices[i].position, i == 0);
    for (size_t axis = 0; axis < 3; axis++)
        sphere[axis] = (least[axis] + most[axis]) / 2;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        double square = 0;
        for (size_t axis = 0; axis < 3; axis++)
            square += pow((double)primitive->vertices[i].position[axis] - sphere[axis], 2);
        farthest = fmax(farthest, square);
    }
    sphere[3] = nextafterf((float)sqrt(farthest), INFINITY);
    put_bounds(&mesh->primitives, least, most);
    json_put_floats(&mesh->primitives, "sphere", sphere, 4);
    widen(mesh->least, mesh->most, least, !mesh->vertex_count);
    widen(mesh->least, mesh->most, most, false);
}

static void put_range(struct mesh *mesh, const char *name, size_t offset, size_t length)
{
    json_open(&mesh->primitives, name, '{');
    json_put_integer(&mesh->primitives, "offset", (int64_t)offset);
    json_put_integer(&mesh->primitives, "length", (int64_t)length);
    buffer_add_char(&mesh->primitives, '}');
}

static void put_view(struct mesh *mesh, const char *name, const void *bytes, size_t length)
{
    if (!bytes)
        return;
    while (mesh->data.length % VIEW_ALIGNMENT)
        buffer_add_char(&mesh->data, '\0');
    put_range(mesh, name, mesh->data.length, length);
    binary_add(&mesh->data, bytes, length);
}

/* Only OpenGL draws loops. With its first index once more at the end, a loop is a strip. */
static void put_indices(struct mesh *mesh, const struct primitive *primitive)
{
    size_t length = primitive->index_count * sizeof(uint32_t);
    put_view(mesh, "indices", primitive->indices, length);
    if (primitive->mode != MODE_LINE_LOOP || !length)
        return;
    put_range(mesh, "strip_indices", mesh->data.length - length, length + sizeof(uint32_t));
    binary_add_u32(&mesh->data, primitive->indices[0]);
}

static void put_views(struct mesh *mesh, const struct primitive *primitive,
                      const struct meshlets *meshlets)
{
    size_t count = primitive->vertex_count;
    json_open(&mesh->primitives, "views", '{');
    put_view(mesh, "vertices", primitive->vertices, count * sizeof *primitive->vertices);
    put_indices(mesh, primitive);
    put_view(mesh, "uv1", primitive->second_uvs, count * 2 * sizeof(float));
    put_view(mesh, "colors", primitive->colors, count * 4 * sizeof(float));
    put_view(mesh, "meshlets", meshlets->records.data, meshlets->records.length);
    put_view(mesh, "meshlet_vertices", meshlets->vertices.data, meshlets->vertices.length);
    put_view(mesh, "meshlet_triangles", meshlets->triangles.data, meshlets->triangles.length);
    buffer_add_char(&mesh->primitives, '}');
}

bool mesh_add(struct mesh *mesh, struct decoding *decoding, const struct primitive *primitive)
{
    static const char *const modes[] = { "points", "lines", "line-loop", "line-strip",
                                         "triangles" };
    struct buffer *json = &mesh->primitives;
    struct meshlets meshlets = { 0 };
    size_t triangles = primitive->mode == MODE_TRIANGLES ? primitive->index_count / 3 : 0;
    if (!check_primitive(primitive, decoding->error) ||
        !decoding_spend(decoding, 1, PRIMITIVE_BYTES) ||
        (triangles && !meshlets_build(decoding, primitive, &meshlets)))
        return false;
    json_open(json, NULL, '{');
    json_put_string(json, "mode", modes[primitive->mode]);
    if (primitive->material >= 0)
        sub_asset_put(json, "material", "Material", (size_t)primitive->material);
    else
        json_put_string(json, "material", NULL);
    json_put_integer(json, "vertices", (int64_t)primitive->vertex_count);
    json_put_integer(json, "indices", (int64_t)primitive->index_count);
    json_put_integer(json, "meshlets", (int64_t)meshlets.count);
    json_put_bool(json, "has_normals", primitive->has_normals);
    json_put_bool(json, "has_uvs", primitive->has_uvs);
    json_put_bool(json, "has_tangents", primitive->has_tangents);
    put_extent(mesh, primitive);
    put_views(mesh, primitive, &meshlets);
    buffer_add_char(json, '}');
    mesh->vertex_count += primitive->vertex_count;
    mesh->triangle_count += triangles;
    buffer_clear(&meshlets.records);
    buffer_clear(&meshlets.vertices);
    buffer_clear(&meshlets.triangles);
    return true;
}

void mesh_finish(struct mesh *mesh, size_t number, struct buffer *facts, media_product *product)
{
    char *name = sub_asset_name("Mesh", number);
    json_put_integer(facts, "vertices", (int64_t)mesh->vertex_count);
    json_put_integer(facts, "triangles", (int64_t)mesh->triangle_count);
    put_bounds(facts, mesh->least, mesh->most);
    json_open(facts, "primitives", '[');
    buffer_add(facts, buffer_text(&mesh->primitives));
    buffer_add_char(facts, ']');
    product_add(product, name, MEDIA_MESH, facts, buffer_text(&mesh->data));
    free(name);
}

void mesh_clear(struct mesh *mesh)
{
    buffer_clear(&mesh->primitives);
    buffer_clear(&mesh->data);
}

void model_put_counts(struct buffer *facts, const char *format, const struct model_counts *counts)
{
    json_put_string(facts, "format", format);
    json_put_integer(facts, "meshes", (int64_t)counts->meshes);
    json_put_integer(facts, "primitives", (int64_t)counts->primitives);
    json_put_integer(facts, "vertices", (int64_t)counts->vertices);
    json_put_integer(facts, "triangles", (int64_t)counts->triangles);
    json_put_integer(facts, "materials", (int64_t)counts->materials);
    json_put_integer(facts, "images", (int64_t)counts->images);
}

char *sub_asset_name(const char *kind, size_t number)
{
    return xformat("%s_%zu", kind, number);
}

void sub_asset_put(struct buffer *facts, const char *name, const char *kind, size_t number)
{
    json_put(facts, name);
    buffer_format(facts, "\"" SUB_ASSET_MARK "%s_%zu\"", kind, number);
}
