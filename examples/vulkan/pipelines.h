/* The pipelines of model.vert and model.frag, each made when it is first needed.
 *
 * Which element of a page of textures is sampled is a specialization constant. An index that varies
 * would need shaderSampledImageArrayDynamicIndexing, which Debian 12's lavapipe lacks. */
#pragma once

#include "textures.h"

enum stream {
    STREAM_VERTICES,
    STREAM_UVS,
    STREAM_COLORS,
    STREAM_COUNT,
};

/* The push constants, as constants.glsl has them. */
struct constants {
    float placement[16]; /* From the mesh into the camera's cube. */
    float base_color[4];
    float uv_scale[2], uv_offset[2], uv_rotation;
    float alpha_cutoff;
    VkBool32 has_texture, has_colors, has_normals, is_lit;
};

struct pipelines {
    const struct gpu *gpu;
    VkRenderPass pass;
    VkPipelineLayout layout;
    VkShaderModule vertex, fragment;
    VkPipeline made[PAGE_LENGTH][ASSETD_TRIANGLES + 1][2];
};

/* `sets` are the layouts of a page of textures and of a sampler. */
void pipelines_init(struct pipelines *pipelines, const struct gpu *gpu, VkRenderPass pass,
                    const VkDescriptorSetLayout sets[2]);
void pipelines_clear(struct pipelines *pipelines);

/* The viewport, the scissor, the culling, the front face and the strides are left to the caller. */
VkPipeline pipelines_get(struct pipelines *pipelines, uint32_t element,
                         enum assetd_topology topology, bool blends);
