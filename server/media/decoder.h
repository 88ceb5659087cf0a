/* Decodes files in a child process, so that a crash, a hang or a hunger for memory fails one file.
 * The child serves one file after another, and is replaced when it has failed in such a way. A
 * decoder belongs to one thread, and blocks it. */
#pragma once

#include "config/config.h"
#include "server/media/task.h"
#include "store/media/library.h"

struct decoder {
    struct child child;
    struct wire wire;
};

/* `cancel` ends its waits, or is -1. The decoder must not move after this. */
void decoder_init(struct decoder *decoder, int cancel);
/* Ends the child. The next file starts another. */
void decoder_rest(struct decoder *decoder);

/* Returns as common_read does. `pack` may be left alone. */
typedef int file_reader(void *context, struct text path, size_t max_bytes, struct buffer *out,
                        const char **pack, struct error *error);

struct decode_request {
    const struct config *config;
    struct text path;
    struct text importer;     /* None for the one that its extension has. */
    const struct blob *bytes; /* If given, no file is read. */
    enum media_depth depth;
    bool wants_payload;
    file_reader *read;
    void *context;
    atomic_int *stage; /* If given, follows the work. */
};

/* Fills in `origin` as far as it gets, even on failure. */
bool decoder_run(struct decoder *decoder, const struct decode_request *request,
                 media_product *product, struct media_origin *origin, struct error *error);

/* worker.c. The child's main function. */
int worker_main(void);
