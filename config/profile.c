#include "config/profile.h"

/* The build makes these from the YAML files. */
extern const unsigned char components_yaml[];
extern const size_t components_yaml_size;
extern const unsigned char hytale_yaml[];
extern const size_t hytale_yaml_size;

struct text profile_find(struct text name)
{
    if (!text_is(name, DEFAULT_PROFILE))
        return NO_TEXT;
    return (struct text){ (const char *)hytale_yaml, hytale_yaml_size };
}

struct text builtin_components(void)
{
    return (struct text){ (const char *)components_yaml, components_yaml_size };
}
