/* Looks at sixteen bytes at once, where the processor can. A test gives a bit for each byte that
 * passes, the lowest for the first. */
#pragma once

#ifdef __SSE2__

#include <emmintrin.h>

#define BLOCK_BYTES 16

static inline __m128i block_at(const char *bytes)
{
    return _mm_loadu_si128((const void *)bytes);
}

static inline unsigned block_marks_equal(const char *bytes, char byte)
{
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(block_at(bytes), _mm_set1_epi8(byte)));
}

/* Control characters, and bytes beyond ASCII, which count as negative. */
static inline unsigned block_marks_unprintable(const char *bytes)
{
    return (unsigned)_mm_movemask_epi8(_mm_cmplt_epi8(block_at(bytes), _mm_set1_epi8(' ')));
}

#endif
