#include "mipmaps.h"

/* What is done to a level, in the order in which it is done. */
struct use {
    VkImageLayout layout;
    VkPipelineStageFlags stage;
    VkAccessFlags access;
};

static const struct use UNUSED = { VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                   0 };
static const struct use WRITTEN = { VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT };
static const struct use HALVED = { VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                   VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT };
static const struct use SAMPLED = { VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                    VK_ACCESS_SHADER_READ_BIT };

static void change_use(VkCommandBuffer commands, VkImage image, uint32_t level, struct use from,
                       struct use to)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = from.access,
        .dstAccessMask = to.access,
        .oldLayout = from.layout,
        .newLayout = to.layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                              .baseMipLevel = level,
                              .levelCount = 1,
                              .layerCount = 1 },
    };
    vkCmdPipelineBarrier(commands, from.stage, to.stage, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkImageSubresourceLayers level_at(uint32_t level)
{
    return (VkImageSubresourceLayers){ .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                       .mipLevel = level,
                                       .layerCount = 1 };
}

static VkOffset3D far_corner(VkExtent2D size, uint32_t level)
{
    int32_t width = (int32_t)(size.width >> level);
    int32_t height = (int32_t)(size.height >> level);
    return (VkOffset3D){ width ? width : 1, height ? height : 1, 1 };
}

static void fill_level(VkCommandBuffer commands, VkImage image, VkExtent2D size, uint32_t level,
                       const struct buffer *staging)
{
    if (level == 0) {
        VkBufferImageCopy copy = { .imageSubresource = level_at(0),
                                   .imageExtent = { size.width, size.height, 1 } };
        vkCmdCopyBufferToImage(commands, staging->handle, image, WRITTEN.layout, 1, &copy);
        return;
    }
    VkImageBlit blit = { .srcSubresource = level_at(level - 1),
                         .srcOffsets[1] = far_corner(size, level - 1),
                         .dstSubresource = level_at(level),
                         .dstOffsets[1] = far_corner(size, level) };
    vkCmdBlitImage(commands, image, HALVED.layout, image, WRITTEN.layout, 1, &blit,
                   VK_FILTER_LINEAR);
}

bool mipmaps_are_possible(const struct gpu *gpu, VkFormat format, VkExtent2D size)
{
    VkPhysicalDeviceProperties device;
    VkFormatProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &device);
    vkGetPhysicalDeviceFormatProperties(gpu->physical, format, &properties);
    return size.width <= device.limits.maxImageDimension2D &&
           size.height <= device.limits.maxImageDimension2D &&
           (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
}

struct image mipmaps_upload(const struct gpu *gpu, VkFormat format, VkExtent2D size,
                            const struct buffer *staging)
{
    uint32_t levels = 1;
    while ((size.width | size.height) >> levels)
        levels++;
    struct image image =
        image_new(gpu, format, size, levels,
                  VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                      VK_IMAGE_USAGE_SAMPLED_BIT);
    VkCommandBuffer commands = gpu_begin(gpu);
    for (uint32_t level = 0; level < levels; level++) {
        change_use(commands, image.handle, level, UNUSED, WRITTEN);
        fill_level(commands, image.handle, size, level, staging);
        change_use(commands, image.handle, level, WRITTEN, HALVED);
    }
    for (uint32_t level = 0; level < levels; level++)
        change_use(commands, image.handle, level, HALVED, SAMPLED);
    gpu_submit(gpu);
    return image;
}
