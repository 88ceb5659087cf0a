/* A schema for a store's files as they are typed, where its own schema is for resolved values. So
 * nothing is required, Parent and inline assets are allowed, and each reference offers the keys
 * that exist. */
#pragma once

#include "store/registry.h"

/* All that is known of one place: its subschemas, of which the first `certain` always apply, and
 * its rules. */
struct shape {
    LIST(const struct schema_node *) schemas;
    size_t certain;
    LIST(const struct field_node *) rules;
};

enum shape_part {
    SHAPE_MEMBER,
    SHAPE_ELEMENTS,
    SHAPE_VALUES, /* Of a map. */
};

/* Either may be NULL. */
struct shape shape_of(const struct schema *schema, const struct field_node *fields);
/* Only a member has a name. */
struct shape shape_inside(const struct shape *outer, enum shape_part part, struct text name);
void shape_clear(struct shape *shape);

/* Adds their names, escaped as in JSON, and sorts the list. */
void shape_list_members(const struct shape *shape, string_list *names);
/* The first such value, or none. Only an annotation may come from a subschema that is not certain.
 */
struct text shape_keyword(const struct shape *shape, const char *name, bool is_annotation);
bool shape_is_closed(const struct shape *shape);

/* The name of its file, for the caller to free. Stores refer to each other's by these. */
char *editor_schema_name(const struct store_type *type);

void editor_schema_write(struct buffer *json, const struct registry *registry,
                         const struct store_type *type);
