/* The digest of several files is the SHA-256 of their SHA-256s, each in lower-case hex. */
#pragma once

#include "codecs/base/text.h"

#include <nettle/sha2.h>

#define SHA256_TEXT_BYTES (2 * SHA256_DIGEST_SIZE + 1)

struct digest {
    struct sha256_ctx state;
};

void digest_begin(struct digest *digest);
void digest_add_file(struct digest *digest, struct text bytes, char sha256[SHA256_TEXT_BYTES]);
void digest_end(struct digest *digest, char out[SHA256_TEXT_BYTES]);
