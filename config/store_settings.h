/* The `stores` setting. Naming a store of the profile extends it. */
#pragma once

#include "config/setting.h"

extern const struct setting store_settings[];

bool read_stores(const struct given *given);

/* A store that is new, from its settings alone. */
bool read_one_store(const struct given *given, struct text name);
