#pragma once

#include <stddef.h>

/* Calls `work` for each number below `count`, on as many threads as there are cores, and returns
 * when all calls have. */
void parallel_for(size_t count, void (*work)(void *context, size_t number), void *context);
