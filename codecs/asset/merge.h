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
#include "codecs/fields/trail.h"
#include "codecs/json/members.h"
#include "codecs/json/outline.h"

/* A value of the definition itself that a rule wants checked. */
struct mention {
    const struct field_rule *rule; /* NULL for a complaint, or a malformed part of Tags. */
    struct text token;             /* A string, unless the value is of the wrong kind. */
    size_t field;                  /* Where its terminated path starts in `fields`. */
    /* What is wrong with this part of a patch. */
    const char *complaint;
    enum severity severity;
};

/* Starts zeroed, and can be used for one merge after another. */
struct merge {
    struct buffer value;
    LIST(struct mention) mentions; /* In document order. */
    struct buffer fields;
    LIST(bool) real_children; /* For each child of the definition, whether it is an asset. */

    const struct definition *definition;
    const json_outline *own_outline;
    const json_outline *parent_outline;
    struct text container_tags;
    field_stack stack;
    json_entry_list entries;
};

/* What a definition is laid over. Any part may be left out. */
struct inheritance {
    struct text parent; /* A resolved value. */
    const json_outline *parent_outline;
    struct text container_tags; /* For a definition that takes them. */
};

void merge_run(struct merge *merge, const struct definition *definition,
               struct inheritance inheritance);
/* Finds the mentions of a whole resolved value, where a layer has only those of its own text. */
void merge_scan_value(struct merge *merge, const struct store_type *type, struct text value);
void merge_clear(struct merge *merge);

static inline struct text merge_real_children(const struct merge *merge)
{
    return (struct text){ (const char *)merge->real_children.items, merge->real_children.count };
}

/* The parts that applying a patch shares. */
void merge_begin(struct merge *merge, const struct definition *definition);
void merge_end(struct merge *merge);
/* Writes a value of the definition that inherits nothing, and notes what it mentions. */
void merge_write_own(struct merge *merge, struct buffer *out, struct field_match match,
                     struct text own, const struct trail *trail);
void merge_note(struct merge *merge, struct mention mention, const struct trail *trail);
/* The child that `rule` makes of the object at `body`, or NULL. */
const struct definition *merge_find_child(const struct merge *merge, const struct field_rule *rule,
                                          bool is_generated, const char *body);
/* Marks it as real, if there is one. */
void merge_claim_child(struct merge *merge, const struct definition *child);
