/* Looks at eight bytes at once. A test marks each byte that passes with its top bit. Only the first
 * mark can be trusted, because a borrow may mark the bytes after it. */
#pragma once

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte must be the lowest");

#define WORD_BYTES 8
#define WORD_OF(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

static inline uint64_t word_at(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint32_t half_word_at(const void *bytes)
{
    uint32_t half;
    memcpy(&half, bytes, sizeof half);
    return half;
}

static inline void word_store(char *bytes, uint64_t word)
{
    memcpy(bytes, &word, sizeof word);
}

static inline uint64_t word_marks_beyond_ascii(uint64_t word)
{
    return word & WORD_OF(0x80);
}

/* `bound` is ASCII. */
static inline uint64_t word_marks_below(uint64_t word, char bound)
{
    return word_marks_beyond_ascii((word - WORD_OF(bound)) & ~word);
}

static inline uint64_t word_marks_equal(uint64_t word, char byte)
{
    return word_marks_below(word ^ WORD_OF(byte), 1);
}

static inline size_t word_first_mark(uint64_t marks)
{
    return (size_t)__builtin_ctzll(marks) / 8;
}

static inline uint64_t word_ascii_lower(uint64_t word)
{
    uint64_t low = word & WORD_OF(0x7f);
    uint64_t capitals = (low + WORD_OF(0x80 - 'A')) & ~(low + WORD_OF(0x7f - 'Z')) & ~word;
    return word | word_marks_beyond_ascii(capitals) >> 2;
}
