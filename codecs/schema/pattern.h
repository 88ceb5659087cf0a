/* A schema's patterns are ECMAScript's. They are respelled for PCRE2, which runs them. */
#pragma once

#include "codecs/schema/nodes.h"

/* `escaped` is the content of a JSON string. */
pcre2_code *pattern_compile(struct text escaped, struct error *error);

pcre2_match_context *pattern_limits_new(void);

enum pattern_result {
    PATTERN_MATCHES,
    PATTERN_MISSES,
    PATTERN_GAVE_UP,
};

/* The branch has the pattern, and its text as a name. */
enum pattern_result pattern_search(const struct branch *branch, pcre2_match_context *limits,
                                   struct text escaped);
