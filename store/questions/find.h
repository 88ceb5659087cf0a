/* The assets of a store whose served value passes a JSONPath filter, such as @.Damage > 10. */
#pragma once

#include "store/registry.h"

#include <stdatomic.h>

enum {
    FIND_MAX_FIELDS = 64
};

/* Adds them in order of folded key. Fails, with none, if the filter is wrong or takes too much
 * work, or once another thread sets `is_abandoned`, which may be NULL. */
bool find_assets(const struct store *store, struct text filter, const atomic_bool *is_abandoned,
                 entry_list *out, struct error *error);

/* The same as JSON, with the chosen fields of each. `arguments` are a store, a filter and the
 * fields, each of which is a path that may leave out its start: Damage, .Damage or $.Damage. */
bool find_write_table(struct buffer *json, const struct registry *registry,
                      const struct text *arguments, size_t count, size_t max_bytes,
                      const atomic_bool *is_abandoned, struct error *error);

/* Whether the two above would take this filter and these fields. */
bool find_check(struct text filter, const struct text *fields, size_t count, struct error *error);
