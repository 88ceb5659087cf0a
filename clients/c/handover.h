/* What passes between the game and the thread of a reader or a live view. The thread offers
 * parcels, of which only the newest is kept. The game takes one, and gives back its old one for the
 * thread to free. Neither waits for the other to do so. */
#pragma once

#include "assetd.h"

#include <pthread.h>
#include <stdatomic.h>

/* The first member of whatever is handed over. */
struct parcel {
    void (*free)(struct parcel *parcel);
    struct parcel *next; /* Among those that are to be freed. */
};

/* And all that follow it. */
void parcel_free(struct parcel *parcel);

struct handover {
    pthread_t thread;
    bool is_started;
    pid_t process;

    _Atomic(struct parcel *) offered;
    _Atomic(struct parcel *) given_back;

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
    pthread_mutex_t lock; /* Of errors. */
    struct assetd_error last_error;
};

/* It is to be cleared after a failure too. */
bool handover_init(struct handover *handover, struct assetd_error *error);
void handover_clear(struct handover *handover);

bool handover_start(struct handover *handover, void *(*run)(void *), void *argument,
                    const char *name, struct assetd_error *error);
/* Sets `is_closing`, and waits for the thread, if there is one. */
void handover_stop(struct handover *handover);
/* The child of a fork has no thread, and its descriptors are still the parent's. */
bool handover_is_forked(const struct handover *handover, struct assetd_error *error);

/* For either side. */
void handover_tell(struct handover *handover);
void handover_copy_error(struct handover *handover, struct assetd_error *to,
                         const struct assetd_error *from);

/* For the thread. This one also shows that the daemon is live. */
void handover_offer(struct handover *handover, struct parcel *parcel);
/* Offers nothing, and returns false, if the game has taken `untaken` meanwhile. */
bool handover_offer_instead(struct handover *handover, struct parcel *untaken,
                            struct parcel *parcel);
void handover_set_contact(struct handover *handover, enum contact contact);
void handover_set_error(struct handover *handover, const struct assetd_error *error);
/* Waits for the descriptor or for the bell, as poll does, and frees what has been given back. */
void handover_sleep(struct handover *handover, int descriptor, int timeout_ms);

/* For the game. */
static inline bool handover_has_news(const struct handover *handover)
{
    return handover->told != handover->heard;
}

void handover_await_news(const struct handover *handover, int timeout_ms);
void handover_read_news(struct handover *handover);
/* Reads the news. NULL if no parcel is among it. */
struct parcel *handover_take(struct handover *handover);
void handover_give_back(struct handover *handover, struct parcel *parcel);
void handover_ring(struct handover *handover);
struct assetd_error handover_last_error(struct handover *handover);
