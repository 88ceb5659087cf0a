/* The `stores` setting. Naming a store of the profile extends it. */
#pragma once

#include "config/setting.h"

extern const struct setting store_settings[];

bool read_stores(const struct given *given);
