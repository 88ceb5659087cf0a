/* The last messages of the main channel, for a plugin that was away. A cursor is the id of this run
 * and a generation, such as 9f2c41d07be3-12. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/shared.h"

struct feed {
    char run_id[13];
    LIST(const struct blob *) messages; /* Of consecutive generations, up to the present one. */
    size_t bytes;
};

void feed_init(struct feed *feed);
void feed_clear(struct feed *feed);

/* Forgets the oldest messages beyond either bound. */
void feed_add(struct feed *feed, const struct blob *message, size_t max_count, size_t max_bytes);

/* Writes the answer to CHANGES.SINCE. False if the cursor is not one. With none, nothing was
 * missed. */
bool feed_write_since(const struct feed *feed, uint64_t generation, struct text cursor,
                      struct buffer *json);
