#include "handover.h"

#include "failure.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

bool handover_init(struct handover *handover, struct assetd_error *error)
{
    *handover = (struct handover){ .news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                                   .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                                   .lock = PTHREAD_MUTEX_INITIALIZER };
    return (handover->news >= 0 && handover->bell >= 0) ||
           error_set(error, "NOMEM", "cannot make a descriptor: %s", strerror(errno));
}

void handover_clear(struct handover *handover)
{
    client_edition_free(handover->offered);
    client_edition_free(handover->given_back);
    if (handover->news >= 0)
        close(handover->news);
    if (handover->bell >= 0)
        close(handover->bell);
    pthread_mutex_destroy(&handover->lock);
}

static void tell(struct handover *handover)
{
    handover->told++;
    eventfd_write(handover->news, 1);
}

void handover_offer(struct handover *handover, struct client_edition *edition)
{
    struct client_edition *untaken = atomic_exchange(&handover->offered, edition);
    handover->contact = CONTACT_LIVE;
    tell(handover);
    client_edition_free(untaken);
}

void handover_set_contact(struct handover *handover, enum contact contact)
{
    if (atomic_exchange(&handover->contact, contact) != contact)
        tell(handover);
}

void handover_set_error(struct handover *handover, const struct assetd_error *error)
{
    pthread_mutex_lock(&handover->lock);
    handover->last_error = *error;
    pthread_mutex_unlock(&handover->lock);
}

struct assetd_error handover_last_error(struct handover *handover)
{
    pthread_mutex_lock(&handover->lock);
    struct assetd_error error = handover->last_error;
    pthread_mutex_unlock(&handover->lock);
    return error;
}

void handover_sleep(struct handover *handover, int descriptor)
{
    struct pollfd watched[] = { { .fd = handover->bell, .events = POLLIN },
                                { .fd = descriptor, .events = POLLIN } };
    eventfd_t count;
    if (poll(watched, 2, -1) > 0 && watched[0].revents)
        eventfd_read(handover->bell, &count);
    client_edition_free(atomic_exchange(&handover->given_back, NULL));
}

struct client_edition *handover_take(struct handover *handover)
{
    eventfd_t count;
    if (eventfd_read(handover->news, &count) == 0)
        handover->heard += count;
    return atomic_exchange(&handover->offered, NULL);
}

void handover_give_back(struct handover *handover, struct client_edition *edition)
{
    edition->next = handover->given_back;
    while (!atomic_compare_exchange_weak(&handover->given_back, &edition->next, edition))
        continue;
    handover_ring(handover);
}

void handover_ring(struct handover *handover)
{
    eventfd_write(handover->bell, 1);
}
