/* Brings the mirror to one generation, in one transaction that also announces it. */
#pragma once

#include "server/events/announcement.h"
#include "server/mirror/head.h"

struct publication {
    struct shared shared;
    const struct registry *registry;
    /* Those of the commit that made it. Without them, readers are told to start over. */
    const struct change_set *changes;
    struct announcement announcement; /* Only its messages. */
    uint64_t since_ms;
};

/* `changes` and `announcement` may be NULL. */
struct publication *publication_new(const struct registry *registry,
                                    const struct change_set *changes,
                                    const struct announcement *announcement);

enum publish_outcome {
    PUBLISH_DONE,
    PUBLISH_FAILED,
    PUBLISH_REFUSED,
};

struct publisher {
    redisContext *link;
    struct text prefix;
    struct ownership ownership;
    /* Since this connection last wrote it, the head can be trusted to speak for the rest. */
    bool has_reconciled;
    /* Called before the long way is taken. */
    void (*on_reconcile)(void *context);
    void *context;
};

/* It writes nothing if the mirror has that generation, so it also serves to look after it. */
enum publish_outcome publish_generation(struct publisher *publisher,
                                        const struct publication *publication, struct error *error);
