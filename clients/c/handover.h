/* What passes between a reader's thread and the game. The thread offers editions, of which only the
 * newest is kept. The game takes one, and gives back its old one for the thread to free. Neither
 * waits for the other to do so. */
#pragma once

#include "edition.h"

#include <pthread.h>
#include <stdatomic.h>

struct handover {
    _Atomic(struct client_edition *) offered;
    _Atomic(struct client_edition *) given_back;

    /* The thread counts each piece of news before it adds one to the descriptor. So while the game
     * has read as many, it knows without a system call that the descriptor is not readable. */
    int news;
    _Atomic uint64_t told;
    uint64_t heard;

    int bell; /* Wakes the thread. */
    atomic_bool is_hurried;
    atomic_bool is_closing;

    _Atomic enum contact {
        CONTACT_UNTRIED,
        CONTACT_LIVE,
        CONTACT_LOST
    } contact;
    pthread_mutex_t lock; /* Of the next. */
    struct assetd_error last_error;
};

/* It is to be cleared after a failure too. */
bool handover_init(struct handover *handover, struct assetd_error *error);
void handover_clear(struct handover *handover);

/* For the thread. An edition that is offered shows that the daemon is live. */
void handover_offer(struct handover *handover, struct client_edition *edition);
void handover_set_contact(struct handover *handover, enum contact contact);
void handover_set_error(struct handover *handover, const struct assetd_error *error);
/* Waits for the descriptor or for the bell, and frees what has been given back. */
void handover_sleep(struct handover *handover, int descriptor);

/* For the game. */
static inline bool handover_has_news(const struct handover *handover)
{
    return handover->told != handover->heard;
}

/* Reads the news. NULL if no edition is among it. */
struct client_edition *handover_take(struct handover *handover);
void handover_give_back(struct handover *handover, struct client_edition *edition);
void handover_ring(struct handover *handover);
struct assetd_error handover_last_error(struct handover *handover);
