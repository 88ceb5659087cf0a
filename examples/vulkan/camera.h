/* An orthographic camera that sees the whole model from its front, a little from the right and from
 * above. Its cube goes from -1 to 1, with y up and z towards the viewer. */
#pragma once

#include <assetd.h>
#include <cglm/cglm.h>

struct camera {
    mat4 view;
};

struct camera camera_fit(const struct assetd_model *model);
/* From the instance's mesh into the cube. Returns whether that mirrors it. */
bool camera_place(struct camera *camera, const struct assetd_instance *instance,
                  float placement[16]);
