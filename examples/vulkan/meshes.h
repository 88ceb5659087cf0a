/* A buffer on the device for each mesh. It holds the daemon's data as they come, so the ranges of a
 * primitive are offsets into it. */
#pragma once

#include "allocations.h"

#include <assetd.h>

struct meshes {
    const struct gpu *gpu;
    struct buffer *buffers; /* By the mesh's number. */
    size_t count;
};

void meshes_put(struct meshes *meshes, const struct assetd_mesh *mesh,
                const struct buffer *staging);
void meshes_keep_only(struct meshes *meshes, const struct assetd_model *model);
void meshes_clear(struct meshes *meshes);

/* Binds the indices, and the streams of pipelines.h. */
void meshes_bind(const struct meshes *meshes, VkCommandBuffer commands,
                 const struct assetd_mesh *mesh, const struct assetd_primitive *primitive);
