#include "server/os/clock.h"

#include <time.h>

enum {
    TICK_MS = 4,
    MAX_TIME_BYTES = 64,
};

/* Windows' coarse clock ticks only every 16 ms. */
uint64_t clock_tick(void)
{
    return clock_ms() / TICK_MS * TICK_MS;
}

int64_t clock_file_ns(void)
{
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * 1000000000 + (int64_t)now.tv_usec * 1000;
}

static double milliseconds(FILETIME time)
{
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 1e4;
}

double clock_thread_ms(void)
{
    FILETIME unused;
    FILETIME kernel = { 0 };
    FILETIME user = { 0 };
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
    return milliseconds(kernel) + milliseconds(user);
}

int clock_add_utc(struct buffer *out, const char *format)
{
    uv_timeval64_t now;
    struct tm parts;
    uv_gettimeofday(&now);
    gmtime_s(&parts, &(time_t){ now.tv_sec });
    out->length += strftime(buffer_reserve(out, MAX_TIME_BYTES), MAX_TIME_BYTES, format, &parts);
    return now.tv_usec / 1000;
}
