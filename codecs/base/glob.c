#include "codecs/base/glob.h"

static uint8_t take_literal(struct text pattern, size_t *at)
{
    if (pattern.data[*at] == '\\' && *at + 1 < pattern.length)
        ++*at;
    return (uint8_t)pattern.data[(*at)++];
}

static bool take_class(struct text pattern, size_t *at, uint8_t c)
{
    bool negated = *at < pattern.length && pattern.data[*at] == '^';
    bool found = false;
    *at += negated;
    while (*at < pattern.length && pattern.data[*at] != ']') {
        uint8_t low = take_literal(pattern, at);
        uint8_t high = low;
        if (*at + 1 < pattern.length && pattern.data[*at] == '-' && pattern.data[*at + 1] != ']') {
            ++*at;
            high = take_literal(pattern, at);
        }
        found = found || (c >= low && c <= high) || (c >= high && c <= low);
    }
    *at += *at < pattern.length;
    return found != negated;
}

/* Matches one element of the pattern, other than a star, against one byte. */
static bool take_element(struct text pattern, size_t *at, uint8_t c)
{
    char first = pattern.data[*at];
    if (first != '?' && first != '[')
        return take_literal(pattern, at) == c;
    ++*at;
    return first == '?' || take_class(pattern, at, c);
}

bool glob_match(struct text pattern, struct text name)
{
    /* Only the last star ever needs to take more. */
    size_t after_star = 0;
    size_t star_took = 0;
    size_t at = 0;
    for (size_t i = 0; i < name.length;) {
        if (at < pattern.length && pattern.data[at] == '*') {
            after_star = ++at;
            star_took = i;
        } else if (at < pattern.length && take_element(pattern, &at, (uint8_t)name.data[i])) {
            i++;
        } else if (after_star) {
            at = after_star;
            i = ++star_took;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.data[at] == '*')
        at++;
    return at == pattern.length;
}
