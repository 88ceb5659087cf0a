#include "server/media/digest.h"

#include <nettle/base16.h>

void digest_begin(struct digest *digest)
{
    sha256_init(&digest->state);
}

void digest_add_file(struct digest *digest, struct text bytes, char sha256[SHA256_TEXT_BYTES])
{
    struct digest own;
    digest_begin(&own);
    sha256_update(&own.state, bytes.length, (const uint8_t *)bytes.data);
    digest_end(&own, sha256);
    sha256_update(&digest->state, SHA256_TEXT_BYTES - 1, (const uint8_t *)sha256);
}

void digest_end(struct digest *digest, char out[SHA256_TEXT_BYTES])
{
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_digest(&digest->state, sizeof sum, sum);
    base16_encode_update(out, sizeof sum, sum);
    out[SHA256_TEXT_BYTES - 1] = '\0';
}
