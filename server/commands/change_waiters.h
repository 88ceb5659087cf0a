/* The calls of CHANGES.WAIT that have no answer yet. When a commit wakes a thousand of them, the
 * answer is written once, off the loop if it is large, and handed out a millisecond at a time. */
#pragma once

#include "codecs/base/table.h"

#include <uv.h>

struct call;
struct missed;
struct services;
struct session;

typedef LIST(struct change_waiter *) change_waiter_list;

struct change_waiters {
    change_waiter_list asleep; /* Until the next commit. In no order. */
    change_waiter_list due;    /* Their answers are written. Holds references. */
    uv_idle_t idle;
    struct table answers; /* Those that are being written, and the latest. */
    /* Without values and with them, for those who come a moment late. */
    struct change_answer *latest[2];
    uv_timer_t expiry; /* Of those, which may be large. */
};

void change_waiters_init(struct change_waiters *waiters, uv_loop_t *loop);
/* After the clients have been closed. */
void change_waiters_close(struct change_waiters *waiters);

/* Answers the call with what it has missed, now or once that is written. */
void change_waiters_answer(struct call *call, const struct missed *missed, bool wants_values);
/* For a call that has missed nothing. A `wait_ms` of 0 is no limit. */
void change_waiters_add(struct call *call, const struct missed *missed, bool wants_values,
                        uint64_t wait_ms);
/* After a commit's message has been added to the feed. */
void change_waiters_wake(struct services *services);
/* For a connection that has closed. */
void change_waiters_leave(struct session *session);
