/* Brings the mirror to one generation, in one transaction that also announces it. */
#pragma once

#include "server/events/announcement.h"
#include "server/mirror/head.h"

struct publication {
    struct shared shared;
    const struct registry *registry;
    /* Those of the commit that made it. Without them, readers are told to start over. */
    const struct change_set *changes;
    const struct news *news;
    uint64_t since_ms;
};

/* `changes` and `news` may be NULL. */
struct publication *publication_new(const struct registry *registry,
                                    const struct change_set *changes, const struct news *news);

enum publish_outcome {
    PUBLISH_DONE,
    PUBLISH_FAILED,
    PUBLISH_FULL, /* It failed because the engine is over its maxmemory. */
    PUBLISH_REFUSED,
};

struct publisher {
    redisContext *link;
    struct text prefix;
    struct ownership ownership;
    /* Since this connection last wrote it, the head can be trusted to speak for the rest. */
    bool has_reconciled;
    /* Called before the long way is taken, and when the head has shown which generation of this run
     * the mirror has. That is 0 for none. */
    void (*on_reconcile)(void *context);
    void (*on_found)(void *context, uint64_t generation);
    void *context;
};

/* It writes nothing if the mirror has that generation, so it also serves to look after it. */
enum publish_outcome publish_generation(struct publisher *publisher,
                                        const struct publication *publication, struct error *error);

/* After PUBLISH_FULL, and on a new connection. A full engine refuses every transaction, even one
 * that would shrink it. So this deletes, with no transaction, what the generation no longer needs.
 * PUBLISH_DONE means that another try is worthwhile, and PUBLISH_FULL that it is not. */
enum publish_outcome publish_make_room(struct publisher *publisher, const struct registry *registry,
                                       struct error *error);
