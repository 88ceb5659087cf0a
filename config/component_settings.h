/* The `components` setting. Naming a built-in type replaces it. */
#pragma once

#include "config/setting.h"

extern const struct setting component_settings[];

bool read_components(const struct given *given);
