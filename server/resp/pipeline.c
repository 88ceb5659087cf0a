#include "server/resp/pipeline.h"

#include "server/resp/request.h"

/* A request that leaves the loop ends the turn, and what was read behind it is read again. */
enum {
    LOOK_AHEAD_BYTES = 4 << 10
};

static bool is_lookup(const struct command *command)
{
    return command && (command->flags & (COMMAND_READS_FIRST | COMMAND_READS_ALL));
}

static const struct command *find_command(const struct pipelined *request,
                                          const struct pipelined *previous)
{
    /* Only after a lookup, since another name may have subcommands. */
    if (previous && is_lookup(previous->command) &&
        text_equal(request->arguments[0], previous->arguments[0]))
        return previous->command;
    size_t words;
    const struct command *command = command_find(request->arguments, request->count, &words);
    return command && words == 1 ? command : NULL;
}

void pipeline_fill(struct pipeline *pipeline, struct text input, const struct registry *registry)
{
    struct prefetch_batch *batch = &pipeline->batch;
    input.length = input.length < LOOK_AHEAD_BYTES ? input.length : LOOK_AHEAD_BYTES;
    pipeline->taken = 0;
    prefetch_begin(batch, registry);
    for (const struct pipelined *previous = NULL; batch->count < PREFETCH_BATCH_SIZE;) {
        struct pipelined *request = &pipeline->requests[batch->count];
        request->length =
            request_parse_whole(input, request->arguments, PIPELINED_ARGUMENTS, &request->count);
        if (!request->length)
            break;
        input = text_from(input, request->length);
        request->command = find_command(request, previous);
        prefetch_add(batch, request->count > 1 ? request->arguments[1] : NO_TEXT,
                     request->count > 2 ? request->arguments[2] : NO_TEXT);
        previous = request;
    }
    prefetch_search(batch);
}

void pipeline_clear(struct pipeline *pipeline)
{
    prefetch_clear(&pipeline->batch);
}
