/* The next requests of a connection, read together so that their lookups can be prefetched. They
 * point into its input and into the registry, so they last for one turn, in which neither changes.
 */
#pragma once

#include "server/commands/command.h"
#include "server/commands/prefetch.h"

#define PIPELINED_ARGUMENTS 8

struct pipelined {
    size_t length; /* In the input. */
    size_t count;
    const struct command *command; /* NULL for an unknown one, or a subcommand. */
    struct text arguments[PIPELINED_ARGUMENTS];
};

/* A zeroed pipeline is empty. */
struct pipeline {
    struct pipelined requests[PREFETCH_BATCH_SIZE];
    struct prefetch_batch batch; /* Has a lookup for each request. */
    size_t taken;
};

/* Reads up to the first request that is unusual or has not arrived whole. The registry may be NULL.
 */
void pipeline_fill(struct pipeline *pipeline, struct text input, const struct registry *registry);

/* NULL if none is left. */
static inline const struct pipelined *pipeline_peek(const struct pipeline *pipeline)
{
    return pipeline->taken < pipeline->batch.count ? &pipeline->requests[pipeline->taken] : NULL;
}

/* Moves past that request. */
static inline struct prefetched pipeline_take(struct pipeline *pipeline)
{
    size_t at = pipeline->taken++;
    return (struct prefetched){ .command = pipeline->requests[at].command,
                                .lookup = &pipeline->batch.lookups[at] };
}

static inline void pipeline_forget(struct pipeline *pipeline)
{
    pipeline->taken = pipeline->batch.count;
}

void pipeline_clear(struct pipeline *pipeline);
