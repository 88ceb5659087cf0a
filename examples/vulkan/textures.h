/* The textures on the device, in a table that is indexed by the daemon's `descriptor`.
 *
 * The daemon numbers the textures of all its clients together, so a descriptor may be higher than a
 * device allows an array to be long. The table therefore has pages, each a descriptor set with one
 * array: descriptor 35 is element 3 of page 2. */
#pragma once

#include "allocations.h"

#include <assetd.h>

enum {
    PAGE_LENGTH = 16 /* Every device allows that many. model.frag has it too. */
};

struct page {
    VkDescriptorPool pool;
    VkDescriptorSet set; /* Made when it is first needed. */
    struct image images[PAGE_LENGTH];
};

struct textures {
    const struct gpu *gpu;
    VkDescriptorSetLayout layout;
    struct image filler; /* For the elements without a texture, which must still be valid. */
    struct page *pages;
    size_t page_count;
};

void textures_init(struct textures *textures, const struct gpu *gpu);
void textures_clear(struct textures *textures);

bool textures_can_hold(const struct textures *textures, const struct assetd_texture *texture);
/* It makes the mip levels, which the daemon does not. */
void textures_put(struct textures *textures, const struct assetd_texture *texture,
                  const struct buffer *staging);
void textures_remove(struct textures *textures, uint32_t descriptor);
void textures_keep_only(struct textures *textures, const struct assetd_model *model);

bool textures_have(const struct textures *textures, uint32_t descriptor);
VkDescriptorSet textures_page(struct textures *textures, uint32_t descriptor);
