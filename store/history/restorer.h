/* What the steps of restoring share. */
#pragma once

#include "store/history/restore.h"

struct restorer {
    struct restoration *request;
    const struct ruleset *rules;
    struct edits edits;
    struct table pack_names; /* Of the packs that are restored. */
    struct buffer content;
    struct error *error;
};

/* The start of a part's name. */
struct stored_file {
    const struct blob *pack; /* Borrowed. NULL if the pack is not restored. */
    char *file;              /* As it is shown now. */
};

struct stored_file restorer_take_file(const struct restorer *restorer, struct record *name);
/* For the caller to free. May be NULL. */
char *restorer_take_path(struct record *detail, const char *file);

/* Unless an error is set already. Returns false. */
bool restorer_fail(struct restorer *restorer, const char *what);
/* Into `content`. */
bool restorer_read(struct restorer *restorer, const struct part *part);
/* The content as JSON, with its layout if that follows. Zeroed after a failure. */
struct json_document restorer_read_json(struct restorer *restorer, const struct part *part);

/* NULL after a failure, and for one whose pack or store is not there. A result is that of patching
 * `good`, or of a put if that is NULL. */
struct source *restorer_make_source(struct restorer *restorer, const struct part *part,
                                    bool is_result, const struct source *good);

/* A registry with nothing but the last good values, which a build of the edits then takes over. */
struct registry *restorer_make_seed(struct restorer *restorer);
