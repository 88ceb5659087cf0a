/* The hash of a file under Common/ as it is on the disk now, which may be ahead of the last scan.
 */
#pragma once

#include "packs/common.h"
#include "server/media/digest.h"

/* Zeroed, nothing is known. Otherwise it has either a hash or an error. */
struct file_hash {
    char sha256[SHA256_TEXT_BYTES];
    uint64_t size;
    char *error;
    struct stamp proof; /* While the file gives the same, it need not be read again. */
};

struct file_hasher {
    struct common_reader reader;
    size_t max_bytes;
    atomic_bool is_cancelled; /* Any thread may set it. Hashing then fails. */
};

static inline bool file_hash_is_known(const struct file_hash *hash)
{
    return *hash->sha256 || hash->error;
}

void file_hash_fail(struct file_hash *hash, const char *reason);
/* Brings it up to date. `status` is what common_status said beforehand, zeroed if that failed. */
void file_hash_renew(struct file_hash *hash, struct file_hasher *hasher,
                     const struct common_place *place, struct file_status *status);
