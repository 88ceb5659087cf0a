/* What clients are told of one commit. It is put together off the loop, which then only hands it
 * out. */
#pragma once

#include "store/build/change_set.h"

#define MAIN_CHANNEL "assets"

struct message {
    char *channel;
    char *folded_channel;
    const struct blob *json;
};

/* Shared, for all who have yet to be told. */
struct news {
    struct shared shared;
    LIST(struct message) messages; /* A commit's first is for the main channel. */
    size_t bytes;
};

struct news *news_new(void);
void news_add(struct news *news, const char *channel, struct text json);

struct announcement {
    const struct news *news;       /* NULL for a commit that shows no change. */
    const struct touched *touched; /* NULL stands for everything. */
};

struct announcement_options {
    const char *run_id;
    size_t max_bytes;
};

/* `before` is the registry that was live. */
void announcement_make(struct announcement *announcement, const struct registry *before,
                       const struct change_set *changes,
                       const struct announcement_options *options);
void announcement_clear(struct announcement *announcement);

/* Names a generation of one run. */
char *cursor_format(const char *run_id, uint64_t generation);
/* The same, as the member "cursor". */
void cursor_put(struct buffer *json, const char *run_id, uint64_t generation);
/* The message for one who has missed something that cannot be told again. */
void resync_write(struct buffer *json, const char *run_id, uint64_t generation);
