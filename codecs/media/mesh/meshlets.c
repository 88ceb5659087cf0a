#include "codecs/media/binary.h"
#include "codecs/media/mesh/mesh.h"

#include <meshoptimizer.h>

enum {
    MAX_VERTICES = 64,
    MAX_TRIANGLES = 124,
};

bool meshlets_build(struct decoding *decoding, const struct primitive *primitive,
                    struct meshlets *out)
{
    size_t most = meshopt_buildMeshletsBound(primitive->index_count, MAX_VERTICES, MAX_TRIANGLES);
    if (!decoding_spend(decoding, most,
                        sizeof(struct meshlet) + MAX_VERTICES * sizeof(uint32_t) +
                            MAX_TRIANGLES * 3UL))
        return false;
    struct meshopt_Meshlet *built = xcalloc(most, sizeof *built);
    uint32_t *vertices =
        (uint32_t *)buffer_reserve(&out->vertices, most * MAX_VERTICES * sizeof *vertices);
    uint8_t *triangles = (uint8_t *)buffer_reserve(&out->triangles, most * MAX_TRIANGLES * 3);
    const float *positions = primitive->vertices->position;
    out->count = meshopt_buildMeshlets(built, vertices, triangles, primitive->indices,
                                       primitive->index_count, positions, primitive->vertex_count,
                                       sizeof(struct vertex), MAX_VERTICES, MAX_TRIANGLES, 0.25F);
    for (const struct meshopt_Meshlet *one = built; one < built + out->count; one++) {
        struct meshopt_Bounds bounds = meshopt_computeMeshletBounds(
            vertices + one->vertex_offset, triangles + one->triangle_offset, one->triangle_count,
            positions, primitive->vertex_count, sizeof(struct vertex));
        struct meshlet meshlet = {
            one->vertex_offset,
            one->triangle_offset,
            one->vertex_count,
            one->triangle_count,
            { bounds.center[0], bounds.center[1], bounds.center[2], bounds.radius },
            { bounds.cone_axis[0], bounds.cone_axis[1], bounds.cone_axis[2], bounds.cone_cutoff }
        };
        binary_add(&out->records, &meshlet, sizeof meshlet);
        out->vertices.length = (one->vertex_offset + one->vertex_count) * sizeof *vertices;
        out->triangles.length = one->triangle_offset + ((one->triangle_count * 3 + 3) & ~3U);
    }
    free(built);
    return true;
}
