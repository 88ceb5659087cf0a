/* From pixels in a staging buffer to an image with all its mip levels, ready to be sampled. */
#pragma once

#include "allocations.h"

bool mipmaps_are_possible(const struct gpu *gpu, VkFormat format, VkExtent2D size);
struct image mipmaps_upload(const struct gpu *gpu, VkFormat format, VkExtent2D size,
                            const struct buffer *staging);
