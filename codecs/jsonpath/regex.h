/* Regular expressions whose work is counted, run by PCRE2. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"

struct regex;

struct regex_options {
    bool is_whole; /* It must match all of a subject, and not just a part. */
    bool ignores_case;
    bool is_multiline;
    bool dot_matches_all;
    bool has_comments;
};

/* `pattern` is in PCRE2's syntax, which Java's nearly is. The error is ERROR_INVALID for a range
 * that runs backward, as {2,1} and [z-a] do. */
struct regex *regex_compile(struct text pattern, struct regex_options options, struct error *error);
void regex_free(struct regex *regex);

/* Takes its work off `steps`, and leaves them below zero if it gave up. */
bool regex_matches(const struct regex *regex, struct text subject, int64_t *steps);

/* Respells an I-Regexp (RFC 9485) for PCRE2, to be compiled with that `is_whole`. False if the
 * pattern, which is UTF-8, is none. */
bool iregexp_translate(struct buffer *out, struct text pattern, bool is_whole);
