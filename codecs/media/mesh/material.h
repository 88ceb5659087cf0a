/* The part of a material's facts that every model format has. */
#pragma once

#include "codecs/media/product.h"

struct material_factors {
    float base_color[4];
    float metallic;
    float roughness;
    float emissive[3];
};

#define DEFAULT_SHADER "pbr"
#define DEFAULT_FACTORS ((struct material_factors){ { 1, 1, 1, 1 }, 1, 1, { 0 } })

/* In the order of a .hlasset. */
#define MATERIAL_SLOT_COUNT 4
extern const char *const material_slots[MATERIAL_SLOT_COUNT];

void material_put_factors(struct buffer *parameters, const struct material_factors *factors);
struct material_factors material_read_factors(struct text facts);
