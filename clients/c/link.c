#include "link.h"

#include "client.h"
#include "failure.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    SHORTEST_REST_MS = 20,
    LONGEST_REST_MS = 500,
    LONGEST_WAIT_MS = 60000,
    READ_BYTES = 16 << 10,
};

static bool watch(const struct link *link, int operation, int descriptor, uint32_t events)
{
    return epoll_ctl(link->descriptor, operation, descriptor,
                     &(struct epoll_event){ .events = events }) == 0;
}

bool link_look_up(struct link *link, struct assetd_error *error)
{
    const struct endpoint *endpoint = &link->endpoint;
    if (!endpoint->host || link->places)
        return true;
    int status = getaddrinfo(endpoint->host, digits_of((uint64_t)endpoint->port).text,
                             &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &link->places);
    link->place = link->places;
    return status == 0 ||
           error_set(error, "DISCONNECTED", "%s: %s", endpoint->address, gai_strerror(status));
}

bool link_init(struct link *link, struct assetd_options options, struct assetd_error *error)
{
    *link = (struct link){
        .descriptor = -1, .timer = -1, .flag = -1, .socket = -1, .rest_ms = SHORTEST_REST_MS
    };
    if (!endpoint_init(&link->endpoint, options, error))
        return false;
    link->descriptor = epoll_create1(EPOLL_CLOEXEC);
    link->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    link->flag = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return (link->descriptor >= 0 && link->timer >= 0 && link->flag >= 0 &&
            watch(link, EPOLL_CTL_ADD, link->timer, EPOLLIN) &&
            watch(link, EPOLL_CTL_ADD, link->flag, EPOLLIN)) ||
           error_set(error, "NOMEM", "cannot make a descriptor: %s", strerror(errno));
}

static void forget_request(struct link *link)
{
    redisFreeCommand(link->request);
    link->request = NULL;
}

static void close_socket(struct link *link)
{
    if (link->socket >= 0)
        close(link->socket);
    if (link->reader)
        redisReaderFree(link->reader);
    link->socket = -1;
    link->reader = NULL;
    forget_request(link);
}

void link_clear(struct link *link)
{
    const int descriptors[] = { link->descriptor, link->timer, link->flag };
    close_socket(link);
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    if (link->places)
        freeaddrinfo(link->places);
    endpoint_clear(&link->endpoint);
}

/* Setting the timer also takes back an expiry that it has signalled. */
static void set_deadline(struct link *link, int64_t from_now_ms)
{
    int64_t at = link->deadline_ms = now_ms() + from_now_ms;
    struct itimerspec when = { .it_value = { .tv_sec = at / 1000,
                                             .tv_nsec = at % 1000 * 1000000 } };
    timerfd_settime(link->timer, TFD_TIMER_ABSTIME, &when, NULL);
}

void link_drop(struct link *link)
{
    /* Closing is not enough if the host has forked, and its child has the socket too. */
    if (link->socket >= 0)
        watch(link, EPOLL_CTL_DEL, link->socket, 0);
    close_socket(link);
    link->stage = LINK_RESTING;
    set_deadline(link, link->rest_ms);
    link->rest_ms = 2 * link->rest_ms < LONGEST_REST_MS ? 2 * link->rest_ms : LONGEST_REST_MS;
}

void link_reset_rest(struct link *link)
{
    link->rest_ms = SHORTEST_REST_MS;
}

void link_hurry(struct link *link)
{
    if (link->stage == LINK_RESTING)
        set_deadline(link, 0);
}

static enum link_event lose(struct link *link, const char *code, const char *reason)
{
    bool has_next_place = false;
    if (link->place && link->stage == LINK_CONNECTING) {
        has_next_place = link->place->ai_next != NULL;
        link->place = has_next_place ? link->place->ai_next : link->places;
    }
    error_set(&link->failure, code, "%s: %s", link->endpoint.address, reason);
    link_drop(link);
    if (!has_next_place)
        return LINK_LOST;
    set_deadline(link, 0);
    return LINK_NOTHING;
}

static enum link_event lose_to_errno(struct link *link)
{
    return lose(link, "DISCONNECTED", strerror(errno));
}

/* Returns false with errno set. */
static bool send_some(struct link *link)
{
    while (link->request) {
        ssize_t sent = send(link->socket, link->request + link->request_sent,
                            link->request_length - link->request_sent, MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN)
            return false;
        if (sent < 0)
            break;
        if ((link->request_sent += (size_t)sent) == link->request_length)
            forget_request(link);
    }
    uint32_t before = link->watched;
    link->watched = link->request ? EPOLLIN | EPOLLOUT : EPOLLIN;
    return link->watched == before || watch(link, EPOLL_CTL_MOD, link->socket, link->watched);
}

bool link_send(struct link *link, struct command command)
{
    forget_request(link);
    link->request = command_format(command, &link->request_length, &link->failure);
    link->request_sent = 0;
    link->awaits_reply = true;
    set_deadline(link, (int64_t)link->endpoint.timeout_ms + command.wait_ms);
    if (!link->request)
        link_drop(link);
    else if (!send_some(link))
        lose_to_errno(link);
    return link->stage != LINK_RESTING;
}

unsigned link_wait_ms(const struct link *link)
{
    unsigned timeout_ms = link->endpoint.timeout_ms;
    return timeout_ms < LONGEST_WAIT_MS ? timeout_ms : LONGEST_WAIT_MS;
}

bool link_refuse(struct link *link, const char *reason)
{
    return error_set(&link->failure, "PROTOCOL", "%s: %s", link->endpoint.address, reason);
}

void link_explain_old_daemon(struct link *link, const char *feature)
{
    if (strstr(link->failure.message, "unknown command"))
        error_set(&link->failure, "UNSUPPORTED", "%s: the daemon is too old to have %s",
                  link->endpoint.address, feature);
}

static bool is_overdue(const struct link *link)
{
    return now_ms() >= link->deadline_ms;
}

/* Asking again is how one learns what has become of a connect that was under way. */
static enum link_event go_on_connecting(struct link *link)
{
    struct sockaddr_un local = { .sun_family = AF_UNIX };
    if (!link->place)
        snprintf(local.sun_path, sizeof local.sun_path, "%s", link->endpoint.path);
    int status = link->place ? connect(link->socket, link->place->ai_addr, link->place->ai_addrlen)
                             : connect(link->socket, (struct sockaddr *)&local, sizeof local);
    if (status != 0 && (errno == EINPROGRESS || errno == EALREADY))
        return is_overdue(link) ? lose(link, "TIMEOUT", "no answer in time") : LINK_NOTHING;
    if (status != 0 && errno != EISCONN)
        return lose_to_errno(link);
    link->stage = link->endpoint.token ? LINK_AUTHENTICATING : LINK_OPEN;
    if (!link->endpoint.token)
        return LINK_OPENED;
    return link_send(link, COMMAND("AUTH", link->endpoint.token)) ? LINK_NOTHING : LINK_LOST;
}

static enum link_event start_connecting(struct link *link)
{
    if (!link_look_up(link, &link->failure)) {
        link_drop(link);
        return LINK_LOST;
    }
    link->stage = LINK_CONNECTING;
    link->watched = EPOLLOUT;
    link->reader = redisReaderCreate();
    if (!link->reader)
        return lose(link, "NOMEM", "out of memory");
    link->socket = socket(link->place ? link->place->ai_family : AF_UNIX,
                          SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->socket < 0 || !watch(link, EPOLL_CTL_ADD, link->socket, link->watched))
        return lose_to_errno(link);
    set_deadline(link, link->endpoint.timeout_ms);
    return go_on_connecting(link);
}

static enum link_event take_reply(struct link *link, redisReply *received, redisReply **reply)
{
    link->awaits_reply = false;
    if (received->type == REDIS_REPLY_ERROR) {
        error_from_reply(&link->failure, received->str);
        freeReplyObject(received);
        link_drop(link);
        return LINK_LOST;
    }
    if (link->stage == LINK_AUTHENTICATING) {
        freeReplyObject(received);
        link->stage = LINK_OPEN;
        return LINK_OPENED;
    }
    *reply = received;
    return LINK_REPLY;
}

/* The deadline counts only once the socket is empty, so a host that was busy loses nothing. */
static enum link_event receive(struct link *link, bool may_read, redisReply **reply)
{
    for (;;) {
        void *received = NULL;
        if (redisReaderGetReply(link->reader, &received) != REDIS_OK)
            return lose(link, "PROTOCOL", link->reader->errstr);
        if (received)
            return take_reply(link, received, reply);
        if (!may_read)
            return LINK_NOTHING;
        char bytes[READ_BYTES];
        ssize_t count = recv(link->socket, bytes, sizeof bytes, 0);
        if (count < 0 && errno == EAGAIN)
            break;
        if (count <= 0)
            return lose(link, "DISCONNECTED", count ? strerror(errno) : "the daemon has hung up");
        /* If this fails, so does the next look for a reply. */
        redisReaderFeed(link->reader, bytes, (size_t)count);
        set_deadline(link, link->endpoint.timeout_ms);
    }
    if (!is_overdue(link))
        return LINK_NOTHING;
    return link->awaits_reply ? lose(link, "TIMEOUT", "no answer in time") : LINK_QUIET;
}

enum link_event link_step(struct link *link, bool may_read, redisReply **reply)
{
    if (link->stage == LINK_RESTING)
        return is_overdue(link) ? start_connecting(link) : LINK_NOTHING;
    if (link->stage == LINK_CONNECTING)
        return go_on_connecting(link);
    return send_some(link) ? receive(link, may_read, reply) : lose_to_errno(link);
}

void link_flag(struct link *link, bool is_flagged)
{
    eventfd_t count;
    if (is_flagged && !link->is_flagged)
        eventfd_write(link->flag, 1);
    else if (!is_flagged && link->is_flagged)
        eventfd_read(link->flag, &count);
    link->is_flagged = is_flagged;
}
