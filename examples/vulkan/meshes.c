#include "meshes.h"

#include "pipelines.h"

#include <stdlib.h>

void meshes_put(struct meshes *meshes, const struct assetd_mesh *mesh, const struct buffer *staging)
{
    meshes->buffers = grow(meshes->buffers, &meshes->count, mesh->number, sizeof *meshes->buffers);
    struct buffer *buffer = &meshes->buffers[mesh->number];
    buffer_clear(meshes->gpu, buffer);
    *buffer = buffer_new(meshes->gpu, mesh->size,
                         VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                             VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                         false);
    vkCmdCopyBuffer(gpu_begin(meshes->gpu), staging->handle, buffer->handle, 1,
                    &(VkBufferCopy){ .size = mesh->size });
    gpu_submit(meshes->gpu);
}

void meshes_keep_only(struct meshes *meshes, const struct assetd_model *model)
{
    while (meshes->count > model->mesh_count)
        buffer_clear(meshes->gpu, &meshes->buffers[--meshes->count]);
}

void meshes_clear(struct meshes *meshes)
{
    meshes_keep_only(meshes, &(struct assetd_model){ 0 });
    free(meshes->buffers);
}

void meshes_bind(const struct meshes *meshes, VkCommandBuffer commands,
                 const struct assetd_mesh *mesh, const struct assetd_primitive *primitive)
{
    VkBuffer buffer = meshes->buffers[mesh->number].handle;
    bool uses_uv1 =
        primitive->material->slots[ASSETD_SLOT_BASE_COLOR].uv_set == 1 && primitive->uv1.length;
    size_t first = primitive->vertices.offset;
    VkDeviceSize offsets[STREAM_COUNT] = {
        [STREAM_VERTICES] = first,
        [STREAM_UVS] =
            uses_uv1 ? primitive->uv1.offset : first + offsetof(struct assetd_vertex, uv),
        /* Something must be bound, even if the shader is told to ignore it. */
        [STREAM_COLORS] = primitive->colors.length ? primitive->colors.offset : first,
    };
    VkDeviceSize strides[STREAM_COUNT] = {
        [STREAM_VERTICES] = sizeof(struct assetd_vertex),
        [STREAM_UVS] = uses_uv1 ? sizeof(float[2]) : sizeof(struct assetd_vertex),
        [STREAM_COLORS] = sizeof(float[4]),
    };
    vkCmdBindVertexBuffers2(commands, 0, STREAM_COUNT, (VkBuffer[]){ buffer, buffer, buffer },
                            offsets, NULL, strides);
    vkCmdBindIndexBuffer(commands, buffer, primitive->indices.offset, VK_INDEX_TYPE_UINT32);
}
