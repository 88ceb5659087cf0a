#include "samplers.h"

#include "descriptors.h"

#include <stdlib.h>
#include <string.h>

void samplers_init(struct samplers *samplers, const struct gpu *gpu)
{
    *samplers = (struct samplers){
        .gpu = gpu,
        .layout = descriptors_new_layout(gpu, VK_DESCRIPTOR_TYPE_SAMPLER, 1),
    };
}

void samplers_clear(struct samplers *samplers)
{
    for (size_t i = 0; i < samplers->count; i++) {
        vkDestroyDescriptorPool(samplers->gpu->device, samplers->made[i].pool, NULL);
        vkDestroySampler(samplers->gpu->device, samplers->made[i].handle, NULL);
    }
    free(samplers->made);
    vkDestroyDescriptorSetLayout(samplers->gpu->device, samplers->layout, NULL);
}

static struct sampler make(const struct samplers *samplers, struct assetd_sampler way)
{
    static const VkSamplerAddressMode wraps[] = {
        [ASSETD_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [ASSETD_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
        [ASSETD_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = way.magnify == ASSETD_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = way.minify == ASSETD_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = way.mip == ASSETD_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                      : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = wraps[way.wrap_u],
        .addressModeV = wraps[way.wrap_v],
        /* With 0, it would never count as minifying. */
        .maxLod = way.mip == ASSETD_FILTER_NONE ? 0.25F : VK_LOD_CLAMP_NONE,
    };
    struct sampler sampler = { .way = way };
    CHECK(vkCreateSampler(samplers->gpu->device, &info, NULL, &sampler.handle));
    sampler.set = descriptors_new_set(samplers->gpu, samplers->layout, VK_DESCRIPTOR_TYPE_SAMPLER,
                                      1, &sampler.pool);
    descriptors_write(samplers->gpu, sampler.set, VK_DESCRIPTOR_TYPE_SAMPLER, 0,
                      (VkDescriptorImageInfo){ .sampler = sampler.handle });
    return sampler;
}

VkDescriptorSet samplers_get(struct samplers *samplers, struct assetd_sampler way)
{
    size_t at = 0;
    while (at < samplers->count && memcmp(&samplers->made[at].way, &way, sizeof way) != 0)
        at++;
    samplers->made = grow(samplers->made, &samplers->count, at, sizeof *samplers->made);
    if (!samplers->made[at].set)
        samplers->made[at] = make(samplers, way);
    return samplers->made[at].set;
}
