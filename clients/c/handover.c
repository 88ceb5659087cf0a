#include "handover.h"

#include "failure.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

void parcel_free(struct parcel *parcel)
{
    for (struct parcel *next; parcel; parcel = next) {
        next = parcel->next;
        parcel->free(parcel);
    }
}

bool handover_init(struct handover *handover, struct assetd_error *error)
{
    *handover = (struct handover){ .process = getpid(),
                                   .news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                                   .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                                   .lock = PTHREAD_MUTEX_INITIALIZER };
    return (handover->news >= 0 && handover->bell >= 0) ||
           error_set(error, "NOMEM", "cannot make a descriptor: %s", strerror(errno));
}

void handover_clear(struct handover *handover)
{
    parcel_free(handover->offered);
    parcel_free(handover->given_back);
    if (handover->news >= 0)
        close(handover->news);
    if (handover->bell >= 0)
        close(handover->bell);
    pthread_mutex_destroy(&handover->lock);
}

bool handover_start(struct handover *handover, void *(*run)(void *), void *argument,
                    const char *name, struct assetd_error *error)
{
    /* The thread inherits this mask, so that the host's signals go to the host's threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&handover->thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        return error_set(error, "NOMEM", "cannot start a thread: %s", strerror(failure));
    pthread_setname_np(handover->thread, name);
    handover->is_started = true;
    return true;
}

void handover_stop(struct handover *handover)
{
    if (!handover->is_started)
        return;
    handover->is_closing = true;
    handover_ring(handover);
    pthread_join(handover->thread, NULL);
}

bool handover_is_forked(const struct handover *handover, struct assetd_error *error)
{
    return handover->process != getpid() &&
           !error_set(error, "USAGE", "it does not follow the daemon after a fork");
}

void handover_tell(struct handover *handover)
{
    handover->told++;
    eventfd_write(handover->news, 1);
}

void handover_offer(struct handover *handover, struct parcel *parcel)
{
    struct parcel *untaken = atomic_exchange(&handover->offered, parcel);
    handover->contact = CONTACT_LIVE;
    handover_tell(handover);
    parcel_free(untaken);
}

bool handover_offer_instead(struct handover *handover, struct parcel *untaken,
                            struct parcel *parcel)
{
    if (!atomic_compare_exchange_strong(&handover->offered, &untaken, parcel))
        return false;
    handover_tell(handover);
    parcel_free(untaken);
    return true;
}

void handover_set_contact(struct handover *handover, enum contact contact)
{
    if (atomic_exchange(&handover->contact, contact) != contact)
        handover_tell(handover);
}

void handover_copy_error(struct handover *handover, struct assetd_error *to,
                         const struct assetd_error *from)
{
    pthread_mutex_lock(&handover->lock);
    *to = *from;
    pthread_mutex_unlock(&handover->lock);
}

void handover_set_error(struct handover *handover, const struct assetd_error *error)
{
    handover_copy_error(handover, &handover->last_error, error);
}

struct assetd_error handover_last_error(struct handover *handover)
{
    struct assetd_error error;
    handover_copy_error(handover, &error, &handover->last_error);
    return error;
}

void handover_sleep(struct handover *handover, int descriptor, int timeout_ms)
{
    struct pollfd watched[] = { { .fd = handover->bell, .events = POLLIN },
                                { .fd = descriptor, .events = POLLIN } };
    eventfd_t count;
    if (poll(watched, 2, timeout_ms) > 0 && watched[0].revents)
        eventfd_read(handover->bell, &count);
    parcel_free(atomic_exchange(&handover->given_back, NULL));
}

void handover_await_news(const struct handover *handover, int timeout_ms)
{
    poll(&(struct pollfd){ .fd = handover->news, .events = POLLIN }, 1, timeout_ms);
}

void handover_read_news(struct handover *handover)
{
    eventfd_t count;
    if (eventfd_read(handover->news, &count) == 0)
        handover->heard += count;
}

struct parcel *handover_take(struct handover *handover)
{
    handover_read_news(handover);
    return atomic_exchange(&handover->offered, NULL);
}

void handover_give_back(struct handover *handover, struct parcel *parcel)
{
    parcel->next = handover->given_back;
    while (!atomic_compare_exchange_weak(&handover->given_back, &parcel->next, parcel))
        continue;
    handover_ring(handover);
}

void handover_ring(struct handover *handover)
{
    eventfd_write(handover->bell, 1);
}
