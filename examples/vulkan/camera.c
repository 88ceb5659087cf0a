#include "camera.h"

#include <string.h>

struct camera camera_fit(const struct assetd_model *model)
{
    vec3 all[2];
    glm_aabb_invalidate(all);
    for (size_t i = 0; i < model->instance_count; i++) {
        const struct assetd_instance *instance = &model->instances[i];
        mat4 world;
        vec3 box[2];
        memcpy(world, instance->world, sizeof world);
        memcpy(box[0], instance->mesh->min, sizeof box[0]);
        memcpy(box[1], instance->mesh->max, sizeof box[1]);
        glm_aabb_transform(box, world, box);
        if (instance->mesh->primitive_count)
            glm_aabb_merge(all, box, all);
    }
    struct camera camera = { GLM_MAT4_IDENTITY_INIT };
    if (!glm_aabb_isvalid(all))
        return camera;
    vec3 center;
    float radius = glm_aabb_radius(all);
    glm_aabb_center(all, center);
    glm_vec3_negate(center);
    glm_scale_uni(camera.view, radius > 0 ? 0.95F / radius : 1);
    glm_rotate_x(camera.view, glm_rad(20), camera.view);
    glm_rotate_y(camera.view, glm_rad(-30), camera.view);
    glm_translate(camera.view, center);
    return camera;
}

bool camera_place(struct camera *camera, const struct assetd_instance *instance,
                  float placement[16])
{
    mat4 world;
    mat4 placed;
    memcpy(world, instance->world, sizeof world);
    glm_mat4_mul(camera->view, world, placed);
    memcpy(placement, placed, sizeof placed);
    return glm_mat4_det(placed) < 0;
}
