#include "mapping.h"

#include "failure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* `file` is -1 for a private copy. */
static struct mapping *map(int file, size_t length, struct assetd_error *error)
{
    bool is_shared = file >= 0;
    char *bytes = mmap(NULL, length, is_shared ? PROT_READ : PROT_READ | PROT_WRITE,
                       is_shared ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, file, 0);
    if (bytes == MAP_FAILED) {
        error_set(error, errno == ENOMEM ? "NOMEM" : "FILE", "cannot map %zu bytes: %s", length,
                  strerror(errno));
        return NULL;
    }
    /* Lookups land anywhere, so with small pages most of them miss the TLB. */
    madvise(bytes, length, MADV_HUGEPAGE);
    struct mapping *mapping = allocated(malloc(sizeof *mapping), error);
    if (mapping)
        *mapping = (struct mapping){
            .users = 1, .bytes = bytes, .length = length, .is_shared = is_shared
        };
    else
        munmap(bytes, length);
    return mapping;
}

static const char *fault_of(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return "it is not a regular file";
    return status->st_size ? NULL : "the file is empty";
}

struct mapping *mapping_of_file(const char *path, struct assetd_error *error)
{
    struct stat status;
    struct mapping *mapping = NULL;
    int file = -1;
    /* It looks before it opens, since merely opening a device can set that going. */
    const char *fault = stat(path, &status) == 0 ? fault_of(&status) : strerror(errno);
    if (!fault) {
        file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        fault = file >= 0 && fstat(file, &status) == 0 ? fault_of(&status) : strerror(errno);
    }
    if (fault)
        error_set(error, "FILE", "%s: %s", path, fault);
    else
        mapping = map(file, (size_t)status.st_size, error);
    if (file >= 0)
        close(file);
    return mapping;
}

struct mapping *mapping_new(size_t length, struct assetd_error *error)
{
    return map(-1, length, error);
}

struct mapping *mapping_ref(struct mapping *mapping)
{
    mapping->users++;
    return mapping;
}

void mapping_unref(struct mapping *mapping)
{
    if (!mapping || --mapping->users)
        return;
    munmap(mapping->bytes, mapping->length);
    free(mapping);
}

struct snapshot_id mapping_id(const struct mapping *mapping)
{
    return mapping && mapping->length >= TRAILER_BYTES
               ? snapshot_id_show(mapping->bytes + mapping->length - TRAILER_BYTES)
               : (struct snapshot_id){ 0 };
}

bool mapping_check(struct mapping *mapping, const char *origin, struct assetd_error *error)
{
    const char *fault =
        snapshot_open(&mapping->snapshot, (struct text){ mapping->bytes, mapping->length });
    return !fault || error_set(error, "FILE", "%s: %s", origin, fault);
}
