/* Keeps the state folder's snapshot in step with what is served. Writing one costs as much as there
 * is content, so that waits until commits have paused. Readers get a delta meanwhile:
 *
 *     commit -> (someone follows) a delta from the file's generation
 *            -> (a pause, a large delta, or a stop) a new file -> its seal
 *
 * It belongs to the loop, and works on the thread pool. */
#pragma once

#include "server/reload/reloader.h"
#include "server/snapshot/file.h"
#include "server/snapshot/seal.h"

struct keeper;

/* One generation, as a reader gets it. */
struct edition {
    struct shared shared;
    const struct snapshot_file *file;
    const struct blob *delta; /* NULL if the file has that generation. */
    uint64_t generation;
};

/* What it points to must outlast the keeper. */
struct keeper_options {
    struct seal_inputs inputs;
    /* There is a new edition, a failure, or a new generation to ask for. */
    void (*on_progress)(void *context);
    void *context;
};

struct keeper *keeper_new(uv_loop_t *loop, const struct keeper_options *options);
/* A file that has been read and checked, which may turn out to hold the first generation. */
void keeper_offer(struct keeper *keeper, const struct snapshot_file *file);
void keeper_follow(struct keeper *keeper, const struct commit *commit);
void keeper_stop(struct keeper *keeper);
/* Once the loop has ended and the history is closed. It brings the file and its seal up to date.
 * Accepts NULL. */
void keeper_finish(struct keeper *keeper);

struct edition_wish {
    uint64_t least_generation;
    bool is_whole; /* Without a delta. */
};

/* Before anyone is sent to the file. If it has been removed or written to, it is made again. */
void keeper_check_file(struct keeper *keeper);
/* Borrowed. Without one, either the error is set, or work on it has begun. */
const struct edition *keeper_ask(struct keeper *keeper, struct edition_wish wish,
                                 struct error *error);
/* The present file, or NULL. The next one is put off a little, so that this can be read to its end.
 */
const struct snapshot_file *keeper_lend_file(struct keeper *keeper);

struct keeper_status {
    bool is_busy;         /* The file or its seal is yet to be renewed. */
    const char *error;    /* Of the last attempt to write it, or NULL. */
    const char *unsealed; /* Why a start could not answer from it, or NULL. */
};

struct keeper_status keeper_status(const struct keeper *keeper);
