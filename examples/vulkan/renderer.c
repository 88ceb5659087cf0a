#include "renderer.h"

#include "camera.h"

#include <string.h>

void renderer_init(struct renderer *renderer, struct validation *validation)
{
    struct gpu *gpu = &renderer->gpu;
    gpu_init(gpu, validation);
    renderer->meshes = (struct meshes){ .gpu = gpu };
    textures_init(&renderer->textures, gpu);
    samplers_init(&renderer->samplers, gpu);
    target_init(&renderer->target, gpu);
    pipelines_init(
        &renderer->pipelines, gpu, renderer->target.pass,
        (VkDescriptorSetLayout[]){ renderer->textures.layout, renderer->samplers.layout });
}

void renderer_clear(struct renderer *renderer)
{
    pipelines_clear(&renderer->pipelines);
    target_clear(&renderer->target);
    samplers_clear(&renderer->samplers);
    textures_clear(&renderer->textures);
    meshes_clear(&renderer->meshes);
    gpu_clear(&renderer->gpu);
}

static struct constants constants_of(const struct assetd_primitive *primitive)
{
    const struct assetd_material *material = primitive->material;
    const struct assetd_texture_use *use = &material->slots[ASSETD_SLOT_BASE_COLOR];
    struct constants constants = {
        .uv_scale = { use->scale[0], use->scale[1] },
        .uv_offset = { use->offset[0], use->offset[1] },
        .uv_rotation = use->rotation,
        .alpha_cutoff = material->alpha == ASSETD_ALPHA_MASK ? material->alpha_cutoff : 0,
        .has_texture = use->texture != NULL,
        .has_colors = primitive->colors.length > 0,
        .has_normals = primitive->has_normals,
        .is_lit = !material->is_unlit &&
                  (primitive->has_normals || primitive->topology == ASSETD_TRIANGLES),
    };
    memcpy(constants.base_color, material->base_color, sizeof constants.base_color);
    return constants;
}

static void bind_material(struct renderer *renderer, VkCommandBuffer commands,
                          const struct assetd_primitive *primitive)
{
    const struct assetd_material *material = primitive->material;
    const struct assetd_texture_use *use = &material->slots[ASSETD_SLOT_BASE_COLOR];
    uint32_t descriptor = use->texture ? use->texture->descriptor : 0;
    VkDescriptorSet sets[] = { textures_page(&renderer->textures, descriptor),
                               samplers_get(&renderer->samplers, use->sampler) };
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pipelines_get(&renderer->pipelines, descriptor % PAGE_LENGTH,
                                    primitive->topology, material->alpha == ASSETD_ALPHA_BLEND));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->pipelines.layout,
                            0, 2, sets, 0, NULL);
    vkCmdSetCullMode(commands,
                     material->is_double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
}

static void draw_instance(struct renderer *renderer, VkCommandBuffer commands,
                          struct camera *camera, const struct assetd_instance *instance,
                          bool blends)
{
    for (size_t i = 0; i < instance->mesh->primitive_count; i++) {
        const struct assetd_primitive *primitive = &instance->mesh->primitives[i];
        uint32_t index_count = (uint32_t)(primitive->indices.length / sizeof(uint32_t));
        if (!index_count || (primitive->material->alpha == ASSETD_ALPHA_BLEND) != blends)
            continue;
        struct constants constants = constants_of(primitive);
        bool is_mirrored = camera_place(camera, instance, constants.placement);
        bind_material(renderer, commands, primitive);
        meshes_bind(&renderer->meshes, commands, instance->mesh, primitive);
        vkCmdSetFrontFace(commands,
                          is_mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        vkCmdPushConstants(commands, renderer->pipelines.layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0,
                           sizeof constants, &constants);
        vkCmdDrawIndexed(commands, index_count, 1, 0, 0, 0);
    }
}

const void *renderer_draw(struct renderer *renderer, const struct assetd_model *model)
{
    struct camera camera = camera_fit(model);
    VkCommandBuffer commands = target_begin(&renderer->target);
    for (int blends = 0; blends < 2; blends++)
        for (size_t i = 0; i < model->instance_count; i++)
            draw_instance(renderer, commands, &camera, &model->instances[i], blends);
    return target_finish(&renderer->target, commands);
}
