/* Values that plugins write, and their types. A type is the name of a component type, a store's
 * name with a colon after it, or "" for none. */
#pragma once

#include "codecs/model/ruleset.h"

/* From the name of a component type, or else of a store. For the caller to free. */
char *typed_find(const struct ruleset *rules, struct text name, struct error *error);

/* As it is shown. */
static inline struct text typed_name(struct text type)
{
    return (struct text){ type.data, type.length - text_ends_with(type, TEXT(":")) };
}

/* Canonical JSON, for a place so many steps deep. */
struct blob *typed_parse(const struct ruleset *rules, struct text json, size_t depth,
                         struct error *error);
/* The value with its defaults, if it fits the type. It may keep the unknown fields of `before`. */
struct blob *typed_accept(const struct ruleset *rules, struct text type, struct text value,
                          struct text before, struct error *error);
/* Both of those, for a whole value. */
struct blob *typed_read(const struct ruleset *rules, struct text type, struct text json,
                        struct error *error);
