/* cmocka, with the headers that it needs first, and assertions for our types. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "codecs/base/buffer.h"

/* Clears the buffer. */
#define assert_buffer(buffer, expected)                       \
    do {                                                      \
        assert_string_equal(buffer_string(buffer), expected); \
        buffer_clear(buffer);                                 \
    } while (0)

#define assert_contains(string, part)                          \
    do {                                                       \
        if (!text_contains(text_of(string), text_of(part)))    \
            fail_msg("\"%s\" lacks \"%s\"", (string), (part)); \
    } while (0)

/* Most tests need no fixture. */
#define TEST(name) static void name(void **unused __attribute__((unused)))

/* A seeded generator, so that a failure can be repeated. */
static inline uint64_t random_next(uint64_t *state)
{
    uint64_t value = *state += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

static inline size_t random_below(uint64_t *state, size_t bound)
{
    return (size_t)(random_next(state) % bound);
}
