/* Lays a definition over its parent's value, by the field rules of its store.
 *
 *     parent  {"Hard":1,"Drop":{"Item":"Rock","N":1}}
 *     own     {"Parent":"Stone","Drop":{"N":2},"States":{"Wet":{}}}
 *     value   {"Hard":1,"Drop":{"Item":"Rock","N":2},"States":{"Wet":"*Slate_States_Wet"}}
 *
 * It works on canonical text, so inherited parts are copied and not parsed. */
#pragma once

#include "codecs/asset/source.h"
#include "codecs/fields/match.h"
#include "codecs/json/members.h"

/* A value of the definition itself that a rule wants checked. */
struct mention {
    const struct field_rule *rule; /* NULL for a malformed part of Tags. */
    struct text token;             /* A string, unless the value is of the wrong kind. */
    size_t field;                  /* Where its terminated path starts in `fields`. */
};

/* Starts zeroed, and can be used for one merge after another. */
struct merge {
    struct buffer value;
    LIST(struct mention) mentions; /* In document order. */
    struct buffer fields;
    LIST(bool) real_children; /* For each child of the definition, whether it is an asset. */

    const struct definition *definition;
    struct text container_tags;
    field_stack stack;
    json_entry_list entries;
};

/* `parent` and `container` are resolved values, or none. */
void merge_run(struct merge *merge, const struct definition *definition, struct text parent,
               struct text container);
void merge_clear(struct merge *merge);
