#include "codecs/base/glob.h"

#include "codecs/base/heap.h"

enum {
    STATES_PER_WORD = 64,
    BYTE_VALUES = 256,
};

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

/* A state is a number of elements that have matched. Sets the bit of each state that `c` leads to
 * from the one before, and of each that a star follows. Returns the last state. */
static size_t mark_states(struct text pattern, uint8_t c, uint64_t *entered, uint64_t *starred)
{
    size_t state = 0;
    for (size_t at = 0; at < pattern.length;) {
        bool is_star = pattern.data[at] == '*';
        at += is_star;
        state += !is_star;
        if (is_star || take_element(pattern, &at, c))
            (is_star ? starred : entered)[state / STATES_PER_WORD] |= (uint64_t)1
                                                                      << state % STATES_PER_WORD;
    }
    return state;
}

/* Follows every way to match at once, with a bit for each state. The name is not empty. */
static bool match_all_ways(struct text pattern, struct text name)
{
    size_t words = pattern.length / STATES_PER_WORD + 1;
    uint64_t *states = xcalloc((2 + BYTE_VALUES) * words, sizeof *states);
    uint64_t *starred = states + words;
    bool is_marked[BYTE_VALUES] = { false };
    size_t last = 0;
    states[0] = 1;
    for (size_t i = 0; i < name.length; i++) {
        uint8_t c = (uint8_t)name.data[i];
        uint64_t *entered = starred + (1 + (size_t)c) * words;
        if (!is_marked[c])
            last = mark_states(pattern, c, entered, starred);
        is_marked[c] = true;
        for (size_t word = last / STATES_PER_WORD + 1; word--;) {
            uint64_t carry = word ? states[word - 1] >> (STATES_PER_WORD - 1) : 0;
            states[word] =
                ((states[word] << 1 | carry) & entered[word]) | (states[word] & starred[word]);
        }
    }
    bool matches = states[last / STATES_PER_WORD] >> last % STATES_PER_WORD & 1;
    free(states);
    return matches;
}

bool glob_match(struct text pattern, struct text name)
{
    /* Only the last star ever needs to take more. */
    size_t after_star = 0;
    size_t star_took = 0;
    size_t at = 0;
    size_t reread = 0;
    for (size_t i = 0; i < name.length;) {
        if (at < pattern.length && pattern.data[at] == '*') {
            after_star = ++at;
            star_took = i;
        } else if (at < pattern.length && take_element(pattern, &at, (uint8_t)name.data[i])) {
            i++;
        } else if (after_star) {
            /* Going back is quickest, unless it goes far and often. */
            reread += at - after_star;
            if (reread > 4 * (pattern.length + name.length))
                return match_all_ways(pattern, name);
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
