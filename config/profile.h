/* Configurations that are compiled in. */
#pragma once

#include "codecs/base/text.h"

#define DEFAULT_PROFILE "hytale"

/* Its YAML, or none for an unknown name. */
struct text profile_find(struct text name);
/* The YAML that declares the built-in component types. */
struct text builtin_components(void);
