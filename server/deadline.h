#pragma once

#include <stddef.h>
#include <time.h>

/* For the timed waits of pthreads, which take a moment and not a duration. */
static inline struct timespec deadline_after(clockid_t clock, size_t milliseconds)
{
    struct timespec time;
    clock_gettime(clock, &time);
    long nanoseconds = time.tv_nsec + (long)(milliseconds % 1000) * 1000000;
    time.tv_sec += (time_t)(milliseconds / 1000) + nanoseconds / 1000000000;
    time.tv_nsec = nanoseconds % 1000000000;
    return time;
}
