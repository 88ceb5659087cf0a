#include "textures.h"

#include "descriptors.h"
#include "mipmaps.h"

#include <stdlib.h>
#include <string.h>

static VkFormat format_of(const struct assetd_texture *texture)
{
    return texture->is_float  ? VK_FORMAT_R32G32B32A32_SFLOAT
           : texture->is_srgb ? VK_FORMAT_R8G8B8A8_SRGB
                              : VK_FORMAT_R8G8B8A8_UNORM;
}

void textures_init(struct textures *textures, const struct gpu *gpu)
{
    *textures = (struct textures){
        .gpu = gpu,
        .layout = descriptors_new_layout(gpu, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, PAGE_LENGTH),
    };
    struct buffer white = buffer_new(gpu, 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true);
    memset(white.mapped, 0xff, 4);
    textures->filler = mipmaps_upload(gpu, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent2D){ 1, 1 }, &white);
    buffer_clear(gpu, &white);
}

void textures_clear(struct textures *textures)
{
    textures_keep_only(textures, &(struct assetd_model){ 0 });
    for (size_t i = 0; i < textures->page_count; i++)
        vkDestroyDescriptorPool(textures->gpu->device, textures->pages[i].pool, NULL);
    free(textures->pages);
    image_clear(textures->gpu, &textures->filler);
    vkDestroyDescriptorSetLayout(textures->gpu->device, textures->layout, NULL);
}

static void point_at(const struct textures *textures, VkDescriptorSet set, uint32_t element,
                     const struct image *image)
{
    descriptors_write(
        textures->gpu, set, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, element,
        (VkDescriptorImageInfo){ .imageView = image->view,
                                 .imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL });
}

VkDescriptorSet textures_page(struct textures *textures, uint32_t descriptor)
{
    size_t number = descriptor / PAGE_LENGTH;
    textures->pages = grow(textures->pages, &textures->page_count, number, sizeof *textures->pages);
    struct page *page = &textures->pages[number];
    if (!page->set) {
        page->set = descriptors_new_set(textures->gpu, textures->layout,
                                        VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, PAGE_LENGTH, &page->pool);
        for (uint32_t element = 0; element < PAGE_LENGTH; element++)
            point_at(textures, page->set, element, &textures->filler);
    }
    return page->set;
}

static struct image *image_at(const struct textures *textures, uint32_t descriptor)
{
    return &textures->pages[descriptor / PAGE_LENGTH].images[descriptor % PAGE_LENGTH];
}

bool textures_have(const struct textures *textures, uint32_t descriptor)
{
    return descriptor / PAGE_LENGTH < textures->page_count &&
           image_at(textures, descriptor)->handle;
}

static void replace(struct textures *textures, uint32_t descriptor, struct image image)
{
    point_at(textures, textures_page(textures, descriptor), descriptor % PAGE_LENGTH,
             image.handle ? &image : &textures->filler);
    image_clear(textures->gpu, image_at(textures, descriptor));
    *image_at(textures, descriptor) = image;
}

bool textures_can_hold(const struct textures *textures, const struct assetd_texture *texture)
{
    return mipmaps_are_possible(textures->gpu, format_of(texture),
                                (VkExtent2D){ texture->width, texture->height });
}

void textures_put(struct textures *textures, const struct assetd_texture *texture,
                  const struct buffer *staging)
{
    replace(textures, texture->descriptor,
            mipmaps_upload(textures->gpu, format_of(texture),
                           (VkExtent2D){ texture->width, texture->height }, staging));
}

void textures_remove(struct textures *textures, uint32_t descriptor)
{
    if (textures_have(textures, descriptor))
        replace(textures, descriptor, (struct image){ 0 });
}

void textures_keep_only(struct textures *textures, const struct assetd_model *model)
{
    size_t length = textures->page_count * PAGE_LENGTH;
    bool *is_listed = grow(NULL, &(size_t){ 0 }, length, sizeof *is_listed);
    for (size_t i = 0; i < model->texture_count; i++)
        if (model->textures[i].descriptor < length)
            is_listed[model->textures[i].descriptor] = true;
    for (uint32_t descriptor = 0; descriptor < length; descriptor++)
        if (!is_listed[descriptor])
            textures_remove(textures, descriptor);
    free(is_listed);
}
