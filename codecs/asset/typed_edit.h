/* A client edits the typed value that it has read. This finds the edit of the written value that
 * gives the same, and has as few defaults in it as it can.
 *
 *     written  {"Hard":1}
 *     typed    {"Hard":1,"Light":{"Radius":0,"Color":"White"}}
 *     edit     .Light = {"Radius":5,"Color":"White"}
 *     result   {"Hard":1,"Light":{"Radius":5}}, if Color has a default of its own
 */
#pragma once

#include "codecs/json/steps.h"
#include "codecs/model/ruleset.h"

struct typed_edit {
    const struct store_type *type;
    bool is_whole; /* No ancestor is missing. */
    size_t max_bytes;
    struct text written;
    struct text typed;
    struct text wanted; /* `typed`, with the edit. */
};

/* Writes the whole written value as it is to be. `steps` lead to the place of the edit. If that is
 * inside a default, they are cut short at the part that has to be written in its stead. Returns
 * what to compare that part with, for a patch that sets only what differs. */
struct text typed_edit_translate(const struct typed_edit *edit, path_steps *steps,
                                 struct buffer *out);
