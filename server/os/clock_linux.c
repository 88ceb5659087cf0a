#include "server/os/clock.h"

#include <time.h>

enum {
    MAX_TIME_BYTES = 64
};

uint64_t clock_tick(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (uint64_t)time.tv_sec * 1000 + (uint64_t)time.tv_nsec / 1000000;
}

int64_t clock_file_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double clock_thread_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

int clock_add_utc(struct buffer *out, const char *format)
{
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    out->length += strftime(buffer_reserve(out, MAX_TIME_BYTES), MAX_TIME_BYTES, format, &parts);
    return (int)(now.tv_nsec / 1000000);
}
