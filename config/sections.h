/* The parts of assetd.yaml that have a file of their own: each one's table of settings, and the
 * function by which an outer table reads it. */
#pragma once

#include "config/setting.h"

/* Naming a store of the profile extends it. */
extern const struct setting store_settings[];
bool read_stores(const struct given *given);
/* A store that is new, from its settings alone. */
bool read_one_store(const struct given *given, struct text name);
/* Sets rules->load_order: again and again, the first declared store that waits for no other. On a
 * cycle, the error names every store that is left and what it waits for. */
bool load_order_sort(struct ruleset *rules, struct error *error);

/* A rule for a path that already has one changes only what it names. */
extern const struct setting field_settings[];
extern const struct setting generator_settings[];
/* The owner is the store's type. */
bool read_fields(const struct given *given);
/* Looks up the store that `node` names. */
bool given_store(const struct given *given, const yaml_node_t *node, struct store_type **out);

/* Compiles a `schema`, and records each file that went into it. */
bool read_schema(const struct given *given);
/* For a store that will use them. An error is put at the given value. */
bool prepare_schema_defaults(const struct given *given, const struct schema *schema);

/* Naming a built-in type replaces it. */
extern const struct setting component_settings[];
bool read_components(const struct given *given);

/* Passwords that reach only what they declare. */
extern const struct setting token_settings[];
extern const struct setting grant_settings[];
bool read_tokens(const struct given *given);

extern const struct setting media_settings[];
extern const struct setting importer_settings[];
bool read_media(const struct given *given);

bool read_publish(const struct given *given);

bool read_ignored_problems(const struct given *given);
/* CODE, or CODE:PATH. */
bool config_ignore(struct config *config, struct text rule, struct error *error);
/* Once all other settings are known. */
bool config_read_outlines(struct config *config, struct error *error);
/* Before the outlines, which may name the stores that they add. */
bool config_read_game_schemas(struct config *config, const struct config_request *request,
                              struct error *error);
