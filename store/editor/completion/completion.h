/* What could be written at an offset of a file, and the edit that writes it.
 *
 *     {"Sound": "Cr|     offers Crack, which replaces Cr with Crack"
 */
#pragma once

#include "store/editor/completion/offers.h"
#include "store/editor/focus.h"
#include "store/editor/workspace.h"

struct completion {
    const struct workspace *workspace;
    const char *file;
    struct focus *focus;
    struct offers offers;

    /* What each offer replaces: the token, but not its opening quote, so that an editor matches the
     * typed letters against the bare label. */
    struct span span;
    /* A comma or colon to insert as well, at an earlier offset. 0 if none is needed. */
    char mend;
    size_t mend_offset;

    struct text tail; /* The end of the token that stays, such as a patch's operator. */
};

/* The file's name and the text are borrowed. */
struct completion completion_new(const struct workspace *workspace, const char *file,
                                 struct text text, size_t offset);
void completion_clear(struct completion *completion);

/* Writes what replaces the span. Returns the part of that which is only a placeholder for a new
 * member's value, perhaps an empty one, or else the empty span at 0. */
struct span completion_write(struct buffer *out, const struct completion *completion,
                             const struct offer *offer);

/* The offers for a client that cannot count bytes: texts stand where positions would. `text` and
 * `offset` are those that it was made for. */
void completion_write_json(struct buffer *json, const struct completion *completion,
                           struct text text, size_t offset);
