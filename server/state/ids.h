/* The ids of entities and queries, which are never given out twice. They start from the clock in
 * microseconds, so that even a lost state folder repeats none. A file there says how far a run may
 * have come, for a clock that goes back or a run that was faster than it. */
#pragma once

#include <stdint.h>
#include <uv.h>

struct ids {
    const char *state_folder;
    uv_work_t work;
    uv_mutex_t lock; /* For the rest. */
    uint64_t next;
    uint64_t ceiling;
};

/* Reserves the first ones off the loop, since that waits for the disk. */
void ids_start(struct ids *ids, uv_loop_t *loop, const char *state_folder);
/* The first of `count` in a row. Once in some millions, this waits for the disk. */
uint64_t ids_take(struct ids *ids, size_t count);
