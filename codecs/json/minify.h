/* Turns JSON as people and the game write it into what jansson accepts, and notes where each token
 * stood. It drops white space, comments, trailing commas and whatever follows the top value, and
 * respells `True`, `+1`, `007` and `1.`. It does not check the grammar. */
#pragma once

#include "codecs/base/problem.h"

struct json_token {
    struct text text;
    struct position position;
};

struct minified {
    struct buffer json;
    struct buffer layout;
    /* The first of each kind. */
    struct position comment;
    struct position trailing_comma;
    struct position trailing_text;
    struct position huge_integer;
    struct position too_deep;
    /* The last two tokens read. */
    struct json_token last;
    struct json_token before_last;
    size_t last_offset; /* Where `last` starts in `json`. */
};

/* `text` is well-formed UTF-8. Reading ends early at `max_depth` levels of nesting, or once the
 * output has `max_length` bytes: a second run to a parser's error leaves its token in `last`. */
void json_minify(struct text text, size_t max_depth, size_t max_length, struct minified *out);
void minified_clear(struct minified *minified);
