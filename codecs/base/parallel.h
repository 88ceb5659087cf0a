/* Work on as many threads as there are cores. Each function returns when all of it is done. */
#pragma once

#include <stddef.h>

size_t parallel_core_count(void);

/* Calls `work` for ranges of `batch` numbers, which together are those below `count`. */
void parallel_for_batches(size_t count, size_t batch,
                          void (*work)(void *context, size_t first, size_t end), void *context);

typedef void parallel_task(void *context);

/* They start in order, so the longest should come first. `size` is the number of assets that they
 * work on, since a few are not worth a thread. */
void parallel_run(parallel_task *const *tasks, size_t count, size_t size, void *context);
