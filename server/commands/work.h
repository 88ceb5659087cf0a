/* A call that is quick for most inputs stays on the loop for those, and leaves it for the rest. Its
 * step is the same either way, and so must not use the services or the session. */
#pragma once

#include "server/commands/claims.h"

struct work {
    void *subject; /* The work takes over this reference. The step may replace it. */
    bool is_slow;  /* Long arguments make it so in any case. */
    struct claim_name claim;
    command_handler *step;
    command_handler *conclude; /* If given, it goes on, on the loop, unless the step has replied. */
};

/* A world that the call has entered is left at the end. */
void call_work(struct call *call, struct work work);

struct listing {
    struct shared shared;
    struct table table;
};

/* The step's subject is a listing of the table as it is now. */
void call_list(struct call *call, const struct table *table, command_handler *step);
