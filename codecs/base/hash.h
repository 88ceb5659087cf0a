/* SipHash-1-3 under a key drawn at start-up, so that no pack or client can choose keys that
 * collide. Hashes differ between runs: nothing stored or served may depend on their order. */
#pragma once

#include "codecs/base/text.h"

/* Each `variant` is an independent function. */
uint64_t hash_text(struct text text, uint64_t variant);
