/* One revision of a model, put together from the facts of its meshes, materials and textures. Each
 * is a question to the daemon. A lone texture makes a model that has nothing else. */
#pragma once

#include "client.h"

struct model_texture {
    json_t *facts;
    bool is_color;
    bool is_outdated; /* Its facts must be asked for again. */
};

struct model {
    struct assetd_model shown; /* It points into the rest. */
    json_t *kept;              /* The facts of all but the textures. */
    json_t *texture_places;    /* By path. */

    struct assetd_mesh *meshes;
    struct assetd_material *materials; /* The default one comes last. */
    size_t material_count;
    struct assetd_instance *instances;
    struct assetd_texture *textures;
    struct model_texture *sources; /* One for each of those. */
};

/* `model` is to be cleared either way. Unless the asset has loaded, it gets only `path` and
 * `facts`. The error is CONFLICT if the model was saved meanwhile. */
bool model_read(struct model *model, struct assetd *client, uint64_t handle,
                struct assetd_error *error);
void model_clear(struct model *model);

/* NULL if the model has none at that path. */
struct model_texture *model_find_texture(const struct model *model, const char *path);
/* Asks for the facts of those that are outdated. */
bool model_update_textures(struct model *model, struct assetd *client, struct assetd_error *error);
