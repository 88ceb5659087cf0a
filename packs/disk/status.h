/* What the system says of a file without reading it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum path_kind {
    PATH_MISSING,
    PATH_FILE, /* A plain one. */
    PATH_FOLDER,
    PATH_LINK,
    PATH_SOCKET,
    PATH_OTHER,   /* A pipe or a device. */
    PATH_UNKNOWN, /* Only in a listing, on a file system that does not tell. */
};

/* Whether a path that ends in a link means the link's target, or the link. */
enum links {
    LINKS_FOLLOWED,
    LINKS_NOT_FOLLOWED,
};

/* Equal for two names of one file. No file has a zeroed one. */
struct file_identity {
    uint64_t device;
    uint64_t number;
};

struct file_status {
    enum path_kind kind;
    struct file_identity identity;
    uint64_t size;
    /* Both count from 1970. A program can set the first, but not the second. */
    int64_t modified_ns;
    int64_t changed_ns;
};

static inline bool file_identities_equal(struct file_identity a, struct file_identity b)
{
    return a.device == b.device && a.number == b.number;
}

/* Since the file changed. Negative if the clock has gone back. */
int64_t file_age_ms(const struct file_status *status);

/* What tells that a file has not changed: a hash of four facts about it, under this run's secret.
 * One that is zeroed, or otherwise not trusted, equals none, not even itself. */
struct stamp {
    uint64_t digest;
};

struct stamp stamp_from(const uint64_t facts[4]);
/* Not trusted for a file that changed so recently that another write could leave the same times. */
struct stamp stamp_of(const struct file_status *status);

/* Whether another write could still leave it the same times. */
bool file_is_young(const struct file_status *status);

static inline bool stamp_is_trusted(struct stamp stamp)
{
    return stamp.digest & 1;
}

/* Each is true only if that is certain, so both can be false. */
bool stamps_equal(struct stamp a, struct stamp b);
bool stamps_differ(struct stamp a, struct stamp b);
