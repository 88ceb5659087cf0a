/* The `fields` of a store. A rule for a path that already has one changes only what it names. */
#pragma once

#include "config/setting.h"

extern const struct setting field_settings[];
extern const struct setting generator_settings[];

/* The owner is the store's type. */
bool read_fields(const struct given *given);

/* Looks up the store that `node` names. */
bool given_store(const struct given *given, const yaml_node_t *node, struct store_type **out);
