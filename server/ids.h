/* The ids of entities and queries, which are never given out twice. They start from the clock in
 * microseconds, so that even a lost state folder repeats none. A file there says how far a run may
 * have come, for a clock that goes back or a run that was faster than it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct ids {
    uint64_t next;
    uint64_t ceiling;
};

/* The first of `count` in a row. Once in some millions, this writes to the disk. */
uint64_t ids_take(struct ids *ids, const char *state_folder, size_t count);
