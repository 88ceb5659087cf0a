/* In a store with `typed`, an asset has two values. The written one is what its authors' files come
 * to, and is all that inheritance, patches and writes see. The typed one is served.
 *
 *     written  {"Hard":12.0,"Drops":[{"Item":"Rock"}]}
 *     typed    {"Hard":12,"Drops":[{"Item":"Rock","Count":1}],"Solid":true}
 */
#pragma once

#include "codecs/model/ruleset.h"
#include "codecs/schema/fill.h"

/* Leaves `out` empty if it fails, or if the typed value is the written one, as it always is in a
 * store without the option. Without `is_whole`, a parent is missing that may have set any member,
 * so no default is filled in. */
struct fill_result typing_run(const struct store_type *type, struct text written, bool is_whole,
                              size_t max_bytes, struct buffer *out);

/* What is served, given the `out` of typing_run. */
static inline struct text typed_or_written(const struct buffer *typed, struct text written)
{
    return typed->length ? buffer_text(typed) : written;
}

/* What a failure says, after the name of the value. For the caller to free. */
char *typing_explain_failure(enum fill_status status, size_t max_bytes);

typedef LIST(struct text) stretch_list;

/* The stretches of `typed` that are defaults, in order. Each is the last members of an object, or
 * the last elements of an array. */
void typing_list_defaults(stretch_list *stretches, struct text written, struct text typed);
