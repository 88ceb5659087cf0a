/* Descriptor sets of one binding: an array of `length` images or samplers, for a fragment shader.
 */
#pragma once

#include "gpu.h"

VkDescriptorSetLayout descriptors_new_layout(const struct gpu *gpu, VkDescriptorType type,
                                             uint32_t length);
/* It lives until the caller destroys `pool`. */
VkDescriptorSet descriptors_new_set(const struct gpu *gpu, VkDescriptorSetLayout layout,
                                    VkDescriptorType type, uint32_t length, VkDescriptorPool *pool);
void descriptors_write(const struct gpu *gpu, VkDescriptorSet set, VkDescriptorType type,
                       uint32_t element, VkDescriptorImageInfo content);
