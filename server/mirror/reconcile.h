/* Plans what takes a mirror in any state to a generation. It reads every key, so that only what
 * differs is written, and so that what someone else has changed or deleted is put right. */
#pragma once

#include "server/mirror/plan.h"

struct reconciling {
    redisContext *link;
    const struct registry *registry;
    /* For a mirror that another run has written: each of its numbers must mean what it does here.
     */
    bool checks_numbers;
    bool numbers_differ; /* Set, with the error, if that is why it failed. */
};

bool reconcile_plan(struct plan *plan, struct reconciling *reconciling, struct error *error);
