#include "packs/disk/status.h"

#include "codecs/base/hash.h"

#include <uv.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

int64_t file_age_ms(const struct file_status *status)
{
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    uint64_t now_ns = (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_usec * 1000;
    return (int64_t)(now_ns - (uint64_t)status->changed_ns) / MILLISECOND;
}

struct stamp stamp_from(const uint64_t facts[4])
{
    struct text bytes = { (const char *)facts, 4 * sizeof *facts };
    return (struct stamp){ hash_text(bytes, 0) | 1 };
}

bool file_is_young(const struct file_status *status)
{
    /* Times move with the kernel's tick, or in steps of up to two seconds on some file systems. */
    int64_t step_ms = status->changed_ns % SECOND ? 20 : 2000;
    int64_t age_ms = file_age_ms(status);
    return age_ms < step_ms && age_ms > -step_ms;
}

struct stamp stamp_of(const struct file_status *status)
{
    struct stamp stamp =
        stamp_from((uint64_t[]){ status->identity.number, status->size,
                                 (uint64_t)status->modified_ns, (uint64_t)status->changed_ns });
    if (file_is_young(status))
        stamp.digest &= ~(uint64_t)1;
    return stamp;
}

bool stamps_equal(struct stamp a, struct stamp b)
{
    return stamp_is_trusted(a) && a.digest == b.digest;
}

bool stamps_differ(struct stamp a, struct stamp b)
{
    return a.digest && b.digest && (a.digest | 1) != (b.digest | 1);
}
