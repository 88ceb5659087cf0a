#include "codecs/base/hash.h"

#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static uint64_t secret[2];

__attribute__((constructor)) static void draw_secret(void)
{
    int failure = uv_random(NULL, NULL, secret, sizeof secret, 0, NULL);
    if (failure) {
        fprintf(stderr, "assetd: cannot get random bytes: %s\n", uv_strerror(failure));
        abort();
    }
}

static inline uint64_t rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

static inline void mix(uint64_t v[4])
{
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate(v[1], 13) ^ v[0];
    v[3] = rotate(v[3], 16) ^ v[2];
    v[0] = rotate(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotate(v[1], 17) ^ v[2];
    v[3] = rotate(v[3], 21) ^ v[0];
    v[2] = rotate(v[2], 32);
}

static inline void absorb(uint64_t v[4], uint64_t word)
{
    v[3] ^= word;
    mix(v);
    v[0] ^= word;
}

uint64_t hash_text(struct text text, uint64_t variant)
{
    uint64_t first = secret[0] + variant;
    uint64_t v[4] = { first ^ 0x736f6d6570736575U, secret[1] ^ 0x646f72616e646f6dU,
                      first ^ 0x6c7967656e657261U, secret[1] ^ 0x7465646279746573U };
    uint64_t word;
    size_t at = 0;
    for (; text.length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        absorb(v, word);
    }
    word = (uint64_t)text.length << 56;
    for (unsigned shift = 0; at < text.length; at++, shift += 8)
        word |= (uint64_t)(uint8_t)text.data[at] << shift;
    absorb(v, word);
    v[2] ^= 0xff;
    mix(v);
    mix(v);
    mix(v);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

uint64_t hash_fnv(uint64_t state, struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        state = (state ^ (uint8_t)text.data[i]) * 0x100000001b3U;
    return state;
}

struct content_hash hash_content(struct text text)
{
    struct sha256_ctx state;
    struct content_hash hash;
    sha256_init(&state);
    if (text.length)
        sha256_update(&state, text.length, (const uint8_t *)text.data);
    sha256_digest(&state, sizeof hash.bytes, (uint8_t *)hash.bytes);
    return hash;
}
