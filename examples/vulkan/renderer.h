/* Draws a model whose meshes and textures have been uploaded: its base colours, under one light. */
#pragma once

#include "meshes.h"
#include "pipelines.h"
#include "samplers.h"
#include "target.h"

struct renderer {
    struct gpu gpu;
    struct meshes meshes;
    struct textures textures;
    struct samplers samplers;
    struct target target;
    struct pipelines pipelines;
};

void renderer_init(struct renderer *renderer, struct validation *validation);
void renderer_clear(struct renderer *renderer);

/* The target's pixels. */
const void *renderer_draw(struct renderer *renderer, const struct assetd_model *model);
