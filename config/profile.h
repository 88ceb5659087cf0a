/* Configurations that are compiled in. */
#pragma once

#include "codecs/base/text.h"

#define DEFAULT_PROFILE "hytale"

/* Its YAML, or none for an unknown name. */
struct text profile_find(struct text name);
