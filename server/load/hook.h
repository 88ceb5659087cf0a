/* A generator's mailbox, between the thread of a load and the commands of a plugin. The load posts
 * a batch and waits, the plugin takes it and answers.
 *
 * A hook that misses a batch is behind. Loads do not wait for it again until its plugin asks for a
 * batch, and that one then has the whole store. A new hook starts so. */
#pragma once

#include "codecs/base/table.h"

#include <uv.h>

struct batch {
    struct shared shared;
    uint64_t id;
    const struct blob *json;
    struct table keys; /* Folded. */
};

struct hook {
    struct item item; /* By the name of its pack. */
    char *store;
    size_t timeout_ms;
    /* Called on the load's thread when there is a batch to take. */
    void (*on_batch)(void *context);
    void *context;

    uv_mutex_t lock; /* For the rest. */
    uv_cond_t changed;
    bool is_closed;
    bool is_behind;
    bool is_listening;
    const struct batch *batch;
    bool is_taken;
    const struct blob *answer;
};

typedef LIST(struct hook *) hook_list;

/* For the caller to fill. */
struct batch *batch_new(void);

/* For the caller to describe. */
struct hook *hook_new(struct text pack);

/* For loads. */

enum hook_need {
    HOOK_NEEDS_NOTHING,
    HOOK_NEEDS_CHANGES,
    HOOK_NEEDS_ALL,
};

/* From here on the hook counts as up to date, unless it misses something. */
enum hook_need hook_begin(struct hook *hook);
/* A reference to the answer. NULL if none came in time. */
const struct blob *hook_exchange(struct hook *hook, const struct batch *batch);
/* Also ends a wait. With `may_retry`, its plugin is not at fault, and the next load asks it again.
 */
void hook_fall_behind(struct hook *hook, bool may_retry);

/* For commands. */

/* The plugin wants a batch. Returns whether that takes a new load, for a hook that is behind. */
bool hook_listen(struct hook *hook);
/* A reference to the batch that a load waits for, or NULL. With `takes`, each is given out once. */
const struct batch *hook_batch(struct hook *hook, bool takes);
/* False if no load waits for this batch any more. */
bool hook_answer(struct hook *hook, const struct batch *batch, const struct blob *answer);
void hook_close(struct hook *hook);
