/* Writes a value as its schema types it: with defaults for what it lacks, and with a whole number
 * spelled as an integer where only integers are allowed.
 *
 *     schema  {"properties":{"Hard":{"type":"integer"},"Solid":{"default":true}}}
 *     value   {"Hard":12.0}
 *     filled  {"Hard":12,"Solid":true}
 *
 * Defaults go at the end of their object or tuple, so all else keeps its order. The result is not
 * validated. */
#pragma once

#include "codecs/schema/schema.h"

/* For all the defaults of one schema, each with the defaults inside it. */
#define MAX_DEFAULT_BYTES ((size_t)16 << 20)

struct fill_options {
    size_t max_bytes;
    bool without_defaults;
    /* Whether a member of this name never takes a default. May be NULL. */
    bool (*leaves_out)(struct text name, bool is_at_top);
};

enum fill_status {
    FILL_DONE,
    FILL_TOO_LARGE,
    FILL_GAVE_UP, /* A pattern backtracks, branches multiply, or the schema loops. */
};

struct fill_result {
    enum fill_status status;
    /* The value's first number that should be an integer, but may have been rounded when it was
     * read, and so is left as it is. NULL if there is none. */
    const char *inexact;
};

/* `out` must be empty. Any number of threads may use one schema. */
struct fill_result schema_fill(const struct schema *schema, struct text value,
                               const struct fill_options *options, struct buffer *out);

/* Comes before schema_fill, while no other thread has the schema. It holds each default against the
 * subschema that it stands for. One of the wrong type is an error. Any other misfit is never filled
 * in, and the first few dozen go into `misfits`. Each message starts with file, line and column. */
bool schema_prepare_defaults(const struct schema *schema, string_list *misfits,
                             struct error *error);
