#include "codecs/base/hash.h"

#include "codecs/base/siphash.h"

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

uint64_t hash_text(struct text text, uint64_t variant)
{
    return siphash(secret[0] + variant, secret[1], text);
}

uint64_t hash_lasting(uint64_t state, struct text text)
{
    return siphash(state, 0, text);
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
