/* Where each name and value of a JSON file stood before it was minified, so that a problem found
 * long after the file was read still has its line and column.
 *
 * A layout has a step for each name, scalar and opening bracket, in order. Most steps are one byte:
 * so many columns on, or to a column of the next line or the one after. */
#pragma once

#include "codecs/base/problem.h"

/* The layout follows the JSON's terminator, in the same blob. */
struct json_document {
    struct blob *json; /* Canonical. */
    size_t layout_length;
};

struct json_document json_document_new(struct text json, struct text layout);
void json_document_clear(struct json_document *document);
/* Positions included. */
bool json_documents_equal(const struct json_document *a, const struct json_document *b);

/* The JSON, its terminator and its layout. None for a zeroed document. */
struct text json_document_bytes(const struct json_document *document);
/* Whether the layout has a step for each token of the JSON, which must be canonical. */
bool json_layout_fits(struct text json, struct text layout);

enum {
    LAYOUT_NEXT_LINE = 0x80,
    LAYOUT_COLUMNS = 0x3f,
};

void json_layout_add_leap(struct buffer *layout, uint32_t lines, uint32_t column);

/* `last` is the position of the previous call, zeroed at first. */
static inline void json_layout_add(struct buffer *layout, struct position *last,
                                   struct position position)
{
    uint32_t lines = position.line - last->line;
    if (!lines && position.column - last->column < LAYOUT_NEXT_LINE)
        buffer_add_char(layout, (char)(position.column - last->column));
    else if (lines - 1 < 2 && position.column < LAYOUT_COLUMNS)
        buffer_add_char(layout, (char)(LAYOUT_NEXT_LINE | (lines - 1) << 6 | position.column));
    else
        json_layout_add_leap(layout, lines, position.column);
    *last = position;
}

/* A point in both the JSON and its layout. A zeroed mark is their start. */
struct json_mark {
    uint32_t json_offset;
    uint32_t layout_offset;
    struct position last;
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
