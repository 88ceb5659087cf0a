#include "config/profile.h"

/* The build makes these from hytale.yaml. */
extern const unsigned char hytale_yaml[];
extern const size_t hytale_yaml_size;

struct text profile_find(struct text name)
{
    if (!text_is(name, DEFAULT_PROFILE))
        return NO_TEXT;
    return (struct text){ (const char *)hytale_yaml, hytale_yaml_size };
}
