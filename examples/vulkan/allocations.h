/* Buffers and images, each with an allocation of its own. Clearing accepts a zeroed one. */
#pragma once

#include "gpu.h"

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped; /* NULL unless it is on the host. */
};

struct buffer buffer_new(const struct gpu *gpu, size_t size, VkBufferUsageFlags usage,
                         bool is_on_host);
void buffer_clear(const struct gpu *gpu, struct buffer *buffer);

struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
};

struct image image_new(const struct gpu *gpu, VkFormat format, VkExtent2D size, uint32_t levels,
                       VkImageUsageFlags usage);
void image_clear(const struct gpu *gpu, struct image *image);
