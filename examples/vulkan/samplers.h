/* A descriptor set for each way of sampling that a material has asked for. */
#pragma once

#include "gpu.h"

#include <assetd.h>

struct sampler {
    struct assetd_sampler way;
    VkSampler handle;
    VkDescriptorPool pool;
    VkDescriptorSet set;
};

struct samplers {
    const struct gpu *gpu;
    VkDescriptorSetLayout layout;
    struct sampler *made;
    size_t count;
};

void samplers_init(struct samplers *samplers, const struct gpu *gpu);
void samplers_clear(struct samplers *samplers);
VkDescriptorSet samplers_get(struct samplers *samplers, struct assetd_sampler way);
