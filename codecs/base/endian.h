/* Numbers that are stored with their lowest byte first, at any alignment. */
#pragma once

#include <stdint.h>

static inline uint32_t little_endian_32(const void *at)
{
    const uint8_t *b = at;
    return (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline uint64_t little_endian_64(const void *at)
{
    return little_endian_32(at) | (uint64_t)little_endian_32((const uint8_t *)at + 4) << 32;
}
