#include "server/media/file_hash.h"

#include "codecs/base/hash.h"
#include "packs/pack.h"

#include <errno.h>

/* For a file that is written to while it is read. */
enum {
    MAX_ATTEMPTS = 3
};

struct hashing {
    const struct file_hasher *hasher;
    struct digest digest;
    uint64_t size;
};

static bool take_piece(void *context, struct text piece)
{
    struct hashing *hashing = context;
    sha256_update(&hashing->digest.state, piece.length, (const uint8_t *)piece.data);
    hashing->size += piece.length;
    return hashing->size <= hashing->hasher->max_bytes &&
           !atomic_load(&hashing->hasher->is_cancelled);
}

/* An archive's stamp is that of all its entries, so the path counts too. */
static struct stamp proof_of(const struct common_place *place, const struct file_status *status)
{
    struct stamp stamp = stamp_of(status);
    return stamp_is_trusted(stamp)
               ? stamp_from((uint64_t[]){ stamp.digest, status->identity.device,
                                          hash_text(buffer_text(&place->inner), 0), 0 })
               : stamp;
}

static bool is_still(const struct common_place *place, const struct file_status *before)
{
    struct file_status now;
    return common_status(place, &now) == 0 &&
           file_identities_equal(now.identity, before->identity) && now.size == before->size &&
           now.changed_ns == before->changed_ns;
}

/* Returns 0 or an errno value: EAGAIN if the file changed meanwhile. */
static int attempt(struct file_hash *hash, struct file_hasher *hasher,
                   const struct common_place *place, struct file_status *status,
                   struct error *error)
{
    int failure = common_status(place, status);
    if (failure)
        return failure;
    if (!place->pack->is_archive && status->size > hasher->max_bytes)
        return EFBIG;
    struct stamp proof = proof_of(place, status);
    if (stamps_equal(hash->proof, proof))
        return hash->size > hasher->max_bytes ? EFBIG : 0;
    struct hashing hashing = { .hasher = hasher };
    digest_begin(&hashing.digest);
    failure = common_stream(&hasher->reader, place, hasher->max_bytes, take_piece, &hashing, error);
    if (hashing.size > hasher->max_bytes)
        return EFBIG;
    if (!is_still(place, status))
        return EAGAIN;
    if (failure)
        return failure;
    free(hash->error);
    *hash = (struct file_hash){ .size = hashing.size, .proof = proof };
    digest_end(&hashing.digest, hash->sha256);
    return 0;
}

void file_hash_fail(struct file_hash *hash, const char *reason)
{
    free(hash->error);
    *hash = (struct file_hash){ .error = xstrdup(reason) };
}

void file_hash_renew(struct file_hash *hash, struct file_hasher *hasher,
                     const struct common_place *place, struct file_status *status)
{
    struct error error = { 0 };
    int failure = EAGAIN;
    *status = (struct file_status){ 0 };
    for (int i = 0; failure == EAGAIN && i < MAX_ATTEMPTS; i++) {
        error_clear(&error);
        failure = attempt(hash, hasher, place, status, &error);
    }
    if (failure == EFBIG)
        error_set(&error, "limit: it is larger than %zu bytes (media.file_bytes)",
                  hasher->max_bytes);
    else if (failure == EAGAIN)
        error_set(&error, "it kept changing while it was read");
    else if (failure == ENOENT)
        error_set(&error, "it has gone since the last scan");
    else if (failure)
        error_set(&error, "cannot read it: %s",
                  error.message ? error.message : errno_text(failure));
    if (failure)
        file_hash_fail(hash, error.message);
    error_clear(&error);
}
