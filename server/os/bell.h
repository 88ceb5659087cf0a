/* Wakes a loop from any thread, as uv_async_t does, but it can wait a moment so that news gathers.
 */
#pragma once

#include <uv.h>

struct bell;

struct bell *bell_new(uv_loop_t *loop, void (*on_ring)(void *context), void *context);
/* Replaces the delay of a ring that is still to come. It must be under a second. */
void bell_ring(struct bell *bell, long delay_ns);
/* On the loop, once no thread can ring it. */
void bell_close(struct bell *bell);
