/* Where each name and value of a JSON file stood before it was minified, so that a problem found
 * long after the file was read still has its line and column.
 *
 * A layout has two varints for each name, scalar and opening bracket, in order: the lines since the
 * one before, and the column. */
#pragma once

#include "codecs/base/problem.h"

struct json_document {
    struct blob *json; /* Canonical. */
    struct blob *layout;
};

void json_document_clear(struct json_document *document);

/* `line` is that of the previous call, 0 at first. */
void json_layout_add(struct buffer *layout, uint32_t *line, struct position position);

/* A point in both the JSON and its layout. A zeroed mark is their start. */
struct json_mark {
    uint32_t json_offset;
    uint32_t layout_offset;
    uint32_t line;
};

/* The position of the token of `document` that starts at `at`. Moves the mark there, so a series of
 * calls in document order reads the layout once. */
struct position json_locate(const struct json_document *document, struct json_mark *mark,
                            const char *at);

/* Whether a token that starts with this character has a position in the layout. */
static inline bool json_layout_covers(char first)
{
    return first != ',' && first != ':' && first != '}' && first != ']';
}
