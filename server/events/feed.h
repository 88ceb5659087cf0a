/* The last messages of the main channel, for a plugin that was away. A cursor is the id of this run
 * and a generation, such as 9f2c41d07be3-12. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/shared.h"

#define RUN_ID_BYTES 13

struct feed {
    char run_id[RUN_ID_BYTES];
    LIST(const struct blob *) messages; /* Of consecutive generations, up to the present one. */
    size_t bytes;
};

void feed_init(struct feed *feed);
void feed_clear(struct feed *feed);

/* Forgets the oldest messages beyond either bound. */
void feed_add(struct feed *feed, const struct blob *message, size_t max_count, size_t max_bytes);

/* What lies between a cursor and a generation. It is shared, and any thread may read it. */
struct missed {
    struct shared shared;
    char run_id[RUN_ID_BYTES];
    uint64_t generation;
    const char *loss; /* Why the messages are lost, or NULL. */
    LIST(const struct blob *) messages;
    size_t bytes;
    char *store; /* Folded. If it is set, the answer leaves out all other stores. */
};

/* Whether an item of a message's "stores" belongs in the answer. */
bool missed_includes(const struct missed *missed, struct text item);

/* NULL if the cursor is not one. With none, nothing was missed. `generation` is the reader's, which
 * in a transaction may be older than `newest`, that of the feed's last message. */
struct missed *feed_since(const struct feed *feed, uint64_t newest, uint64_t generation,
                          struct text cursor);
/* The answer to CHANGES.SINCE. */
void missed_write(struct buffer *json, const struct missed *missed);

struct registry;

/* The answer to CHANGES.WAIT, which has values if `registry` is given. Returns false, with part of
 * it written, if it cannot be whole within `max_bytes`. */
bool missed_write_within(struct buffer *json, const struct missed *missed,
                         const struct registry *registry, size_t max_bytes);
/* What is answered in its place. */
void missed_write_too_large(struct buffer *json, const struct missed *missed, bool has_values);
