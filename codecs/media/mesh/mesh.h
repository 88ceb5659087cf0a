/* A mesh is one buffer, with views into it for each of its primitives.
 * docs/plugins/media-formats.md gives the layout, which is these structs. */
#pragma once

#include "codecs/media/product.h"

struct vertex {
    float position[3];
    float normal[3];
    float uv[2];
    float tangent[4];
};

struct meshlet {
    uint32_t vertex_offset;
    uint32_t triangle_offset;
    uint32_t vertex_count;
    uint32_t triangle_count;
    float sphere[4];
    float cone[4];
};

/* With glTF's numbers. Strips and fans have become lists. */
enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
};

struct primitive {
    enum primitive_mode mode;
    int64_t material; /* -1 for none. */
    size_t vertex_count;
    size_t index_count;
    struct vertex *vertices;
    uint32_t *indices;
    /* NULL if it has none. */
    float *second_uvs;
    float *colors;
    bool has_normals, has_uvs, has_tangents;
};

void primitive_clear(struct primitive *primitive);

/* Starts zeroed. */
struct mesh {
    struct buffer primitives; /* The elements of a JSON array. */
    struct buffer data;
    size_t vertex_count;
    size_t triangle_count;
    float least[3];
    float most[3];
};

/* Checks its indices and positions. */
bool mesh_add(struct mesh *mesh, struct decoding *decoding, const struct primitive *primitive);
/* Adds the part Mesh_N. `facts` is an open object, which this closes and clears. */
void mesh_finish(struct mesh *mesh, size_t number, struct buffer *facts, media_product *product);
void mesh_clear(struct mesh *mesh);

struct meshlets {
    size_t count;
    struct buffer records;
    struct buffer vertices;
    struct buffer triangles;
};

bool meshlets_build(struct decoding *decoding, const struct primitive *primitive,
                    struct meshlets *out);

/* What every model's facts start with. */
struct model_counts {
    size_t meshes, primitives, vertices, triangles, materials, images;
};

void model_put_counts(struct buffer *facts, const char *format, const struct model_counts *counts);

/* "Mesh_3", for the caller to free. */
char *sub_asset_name(const char *kind, size_t number);
/* The member "::Mesh_3". */
void sub_asset_put(struct buffer *facts, const char *name, const char *kind, size_t number);
