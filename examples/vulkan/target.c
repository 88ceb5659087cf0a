#include "target.h"

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

static const VkExtent2D SIZE = { TARGET_SIDE, TARGET_SIDE };

static VkRenderPass new_pass(const struct gpu *gpu)
{
    VkAttachmentDescription attachments[] = {
        { .format = COLOR_FORMAT,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
          .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
          .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL },
        { .format = DEPTH_FORMAT,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
          .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
          .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL },
    };
    VkAttachmentReference color = { 0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL };
    VkAttachmentReference depth = { 1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
    VkSubpassDescription subpass = { .colorAttachmentCount = 1,
                                     .pColorAttachments = &color,
                                     .pDepthStencilAttachment = &depth };
    VkSubpassDependency before_copy = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
    };
    VkRenderPassCreateInfo info = { .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 2,
                                    .pAttachments = attachments,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = 1,
                                    .pDependencies = &before_copy };
    VkRenderPass pass;
    CHECK(vkCreateRenderPass(gpu->device, &info, NULL, &pass));
    return pass;
}

void target_init(struct target *target, const struct gpu *gpu)
{
    *target = (struct target){
        .gpu = gpu,
        .color = image_new(gpu, COLOR_FORMAT, SIZE, 1,
                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
        .depth = image_new(gpu, DEPTH_FORMAT, SIZE, 1, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
        .copy = buffer_new(gpu, (size_t)4 * TARGET_SIDE * TARGET_SIDE,
                           VK_BUFFER_USAGE_TRANSFER_DST_BIT, true),
        .pass = new_pass(gpu),
    };
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = target->pass,
        .attachmentCount = 2,
        .pAttachments = (VkImageView[]){ target->color.view, target->depth.view },
        .width = TARGET_SIDE,
        .height = TARGET_SIDE,
        .layers = 1,
    };
    CHECK(vkCreateFramebuffer(gpu->device, &info, NULL, &target->framebuffer));
}

void target_clear(struct target *target)
{
    vkDestroyFramebuffer(target->gpu->device, target->framebuffer, NULL);
    vkDestroyRenderPass(target->gpu->device, target->pass, NULL);
    buffer_clear(target->gpu, &target->copy);
    image_clear(target->gpu, &target->depth);
    image_clear(target->gpu, &target->color);
}

VkCommandBuffer target_begin(const struct target *target)
{
    VkClearValue background[] = { { .color.float32 = { 0.02F, 0.025F, 0.04F, 1 } },
                                  { .depthStencil.depth = 1 } };
    VkRenderPassBeginInfo info = { .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = target->pass,
                                   .framebuffer = target->framebuffer,
                                   .renderArea.extent = SIZE,
                                   .clearValueCount = 2,
                                   .pClearValues = background };
    VkViewport viewport = { .width = TARGET_SIDE, .height = TARGET_SIDE, .maxDepth = 1 };
    VkCommandBuffer commands = gpu_begin(target->gpu);
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
    return commands;
}

const void *target_finish(const struct target *target, VkCommandBuffer commands)
{
    VkBufferImageCopy all = {
        .imageSubresource = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1 },
        .imageExtent = { TARGET_SIDE, TARGET_SIDE, 1 },
    };
    vkCmdEndRenderPass(commands);
    vkCmdCopyImageToBuffer(commands, target->color.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           target->copy.handle, 1, &all);
    gpu_submit(target->gpu);
    return target->copy.mapped;
}
