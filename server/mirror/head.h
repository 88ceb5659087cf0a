/* The hash that says whose mirror it is, and of which generation. Each transaction watches it and
 * writes it, so two publishers can never mix their work.
 *
 * Of two runs with one ledger, the one that came later takes over: its term is one more than the
 * term that it found. */
#pragma once

#include "server/mirror/plan.h"

#define MIRROR_FORMAT 1

/* Both last as long as the daemon. */
struct publisher_identity {
    const char *ledger_id;
    const char *run_id;
};

struct ownership {
    struct publisher_identity identity;
    int64_t term; /* 0 until it has seen the mirror. */
};

enum head_verdict {
    HEAD_UNREADABLE,
    HEAD_REFUSES,       /* Both of these set the error. */
    HEAD_IS_OTHER_RUNS, /* Or nobody's. */
    HEAD_IS_OURS,
};

/* Reads it and watches it. For HEAD_IS_OURS, `generation` gets the one that the mirror has. */
enum head_verdict head_read(redisContext *link, struct plan *plan, struct ownership *ownership,
                            uint64_t *generation, struct error *error);
/* Takes its generation and cursor out, for a mirror that is about to be between two generations. */
bool head_retract(redisContext *link, struct plan *plan, struct error *error);
void head_plan(struct plan *plan, const struct ownership *ownership,
               const struct registry *registry);
