#pragma once

#include "codecs/base/buffer.h"

#include <uv.h>

/* Monotonic, and never 0. */
static inline uint64_t clock_ms(void)
{
    return uv_hrtime() / 1000000 + 1;
}

/* Waits as uv_cond_wait does. False once clock_ms has reached the deadline. */
static inline bool condition_wait_until(uv_cond_t *condition, uv_mutex_t *lock,
                                        uint64_t deadline_ms)
{
    uint64_t now = clock_ms();
    return now < deadline_ms &&
           uv_cond_timedwait(condition, lock, (deadline_ms - now) * 1000000) == 0;
}

/* A number that changes every few milliseconds, and is cheap enough to read after each request. */
uint64_t clock_tick(void);

/* The time that the system would give a file that changed now. It lags behind the true time. */
int64_t clock_file_ns(void);

/* The processor time that this thread has used. */
double clock_thread_ms(void);

/* Adds the time now in UTC, by a format of strftime. Returns the milliseconds past that second. */
int clock_add_utc(struct buffer *out, const char *format);
