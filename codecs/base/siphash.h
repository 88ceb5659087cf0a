/* SipHash-1-3. Whoever does not know the key beforehand cannot choose texts that collide. */
#pragma once

#include "codecs/base/text.h"
#include "codecs/base/word.h"

static inline uint64_t sip_rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

static inline void sip_round(uint64_t v[4])
{
    v[0] += v[1];
    v[2] += v[3];
    v[1] = sip_rotate(v[1], 13) ^ v[0];
    v[3] = sip_rotate(v[3], 16) ^ v[2];
    v[0] = sip_rotate(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = sip_rotate(v[1], 17) ^ v[2];
    v[3] = sip_rotate(v[3], 21) ^ v[0];
    v[2] = sip_rotate(v[2], 32);
}

static inline void sip_absorb(uint64_t v[4], uint64_t word)
{
    v[3] ^= word;
    sip_round(v);
    v[0] ^= word;
}

static inline uint64_t siphash(uint64_t key_low, uint64_t key_high, struct text text)
{
    uint64_t v[4] = { key_low ^ 0x736f6d6570736575U, key_high ^ 0x646f72616e646f6dU,
                      key_low ^ 0x6c7967656e657261U, key_high ^ 0x7465646279746573U };
    size_t at = 0;
    for (; text.length - at >= 8; at += 8)
        sip_absorb(v, word_at(text.data + at));
    uint64_t word = (uint64_t)text.length << 56;
    for (unsigned shift = 0; at < text.length; at++, shift += 8)
        word |= (uint64_t)(uint8_t)text.data[at] << shift;
    sip_absorb(v, word);
    v[2] ^= 0xff;
    sip_round(v);
    sip_round(v);
    sip_round(v);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}
