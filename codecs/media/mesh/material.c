#include "codecs/media/mesh/material.h"

#include "codecs/json/scan.h"
#include "codecs/json/write.h"

const char *const material_slots[MATERIAL_SLOT_COUNT] = { "base_color", "normal",
                                                          "metallic_roughness", "emissive" };

void material_put_factors(struct buffer *parameters, const struct material_factors *factors)
{
    json_put_floats(parameters, "base_color", factors->base_color, 4);
    json_put_float(parameters, "metallic", factors->metallic);
    json_put_float(parameters, "roughness", factors->roughness);
    json_put_floats(parameters, "emissive", factors->emissive, 3);
}

struct material_factors material_read_factors(struct text facts)
{
    struct material_factors factors = DEFAULT_FACTORS;
    struct text parameters = json_member(facts, TEXT("parameters"));
    json_read_floats(json_member(parameters, TEXT("base_color")), factors.base_color, 4);
    json_read_floats(json_member(parameters, TEXT("metallic")), &factors.metallic, 1);
    json_read_floats(json_member(parameters, TEXT("roughness")), &factors.roughness, 1);
    json_read_floats(json_member(parameters, TEXT("emissive")), factors.emissive, 3);
    return factors;
}
