#include "descriptors.h"

VkDescriptorSetLayout descriptors_new_layout(const struct gpu *gpu, VkDescriptorType type,
                                             uint32_t length)
{
    VkDescriptorSetLayoutBinding binding = { .descriptorType = type,
                                             .descriptorCount = length,
                                             .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT };
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding,
    };
    VkDescriptorSetLayout layout;
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &info, NULL, &layout));
    return layout;
}

VkDescriptorSet descriptors_new_set(const struct gpu *gpu, VkDescriptorSetLayout layout,
                                    VkDescriptorType type, uint32_t length, VkDescriptorPool *pool)
{
    VkDescriptorPoolCreateInfo room = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){ .type = type, .descriptorCount = length },
    };
    CHECK(vkCreateDescriptorPool(gpu->device, &room, NULL, pool));
    VkDescriptorSetAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = *pool,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout };
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(gpu->device, &info, &set));
    return set;
}

void descriptors_write(const struct gpu *gpu, VkDescriptorSet set, VkDescriptorType type,
                       uint32_t element, VkDescriptorImageInfo content)
{
    VkWriteDescriptorSet write = { .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstArrayElement = element,
                                   .descriptorCount = 1,
                                   .descriptorType = type,
                                   .pImageInfo = &content };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}
