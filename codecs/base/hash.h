/* SipHash-1-3 under a key drawn at start-up, so that no pack or client can choose keys that
 * collide. Hashes differ between runs: nothing stored or served may depend on their order. */
#pragma once

#include "codecs/base/text.h"

/* Each `variant` is an independent function. */
uint64_t hash_text(struct text text, uint64_t variant);

/* The SHA-256 of some bytes, which stands for them. */
struct content_hash {
    char bytes[32];
};

struct content_hash hash_content(struct text text);

static inline struct text content_hash_text(const struct content_hash *hash)
{
    return (struct text){ hash->bytes, sizeof hash->bytes };
}

/* A digest that goes on from `state`, and is the same in every run. It is not for tables. */
uint64_t hash_lasting(uint64_t state, struct text text);

#define HASH_FNV_START UINT64_C(0xcbf29ce484222325)

/* FNV-1a, going on from `state`. It is the same in every run, and easy to collide. */
uint64_t hash_fnv(uint64_t state, struct text text);
