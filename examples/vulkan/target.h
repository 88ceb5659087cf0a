/* What is drawn into: a square of sRGB pixels with a depth buffer, and its copy on the host. */
#pragma once

#include "allocations.h"

enum {
    TARGET_SIDE = 512
};

struct target {
    const struct gpu *gpu;
    struct image color, depth;
    struct buffer copy;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
};

void target_init(struct target *target, const struct gpu *gpu);
void target_clear(struct target *target);

VkCommandBuffer target_begin(const struct target *target);
/* Its pixels as RGBA, until the next target_begin. */
const void *target_finish(const struct target *target, VkCommandBuffer commands);
