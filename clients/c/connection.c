#include "connection.h"

#include "failure.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

/* hiredis counts a command's bytes in an int. */
#define MAX_COMMAND_BYTES ((size_t)INT_MAX / 2)

void connection_drop(struct connection *connection)
{
    redisFree(connection->context);
    connection->context = NULL;
}

/* A late reply would be taken for the next command's, so the socket cannot be used again. */
static bool fail(struct connection *connection, const char *code, const char *reason,
                 struct assetd_error *error)
{
    error_set(error, code, "%s: %s", connection->endpoint.address, reason);
    connection_drop(connection);
    return false;
}

int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int ms_until(int64_t deadline)
{
    int64_t left = deadline - now_ms();
    return left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left;
}

/* Against a deadline, since the socket's own timeouts start again after each signal. */
static bool await(struct connection *connection, short event, int64_t deadline,
                  struct assetd_error *error)
{
    struct pollfd watched = { .fd = connection->context->fd, .events = event };
    for (int left; (left = ms_until(deadline)) > 0;) {
        int ready = poll(&watched, 1, left);
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return fail(connection, "DISCONNECTED", strerror(errno), error);
    }
    return fail(connection, "TIMEOUT", "no answer in time", error);
}

/* Not through hiredis, whose write() would raise SIGPIPE in the host. */
static bool send_all(struct connection *connection, const char *bytes, size_t length,
                     int64_t deadline, struct assetd_error *error)
{
    while (length) {
        ssize_t sent = send(connection->context->fd, bytes, length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            bytes += sent;
            length -= (size_t)sent;
        } else if (errno != EAGAIN && errno != EINTR) {
            return fail(connection, "DISCONNECTED", strerror(errno), error);
        } else if (!await(connection, POLLOUT, deadline, error)) {
            return false;
        }
    }
    return true;
}

char *command_format(struct command command, size_t *length, struct assetd_error *error)
{
    int count = 0;
    size_t total = 0;
    for (; command.words[count]; count++) {
        size_t word = command.lengths ? command.lengths[count] : strlen(command.words[count]);
        if (word > MAX_COMMAND_BYTES || (total += word) > MAX_COMMAND_BYTES) {
            error_set(error, "USAGE", "limit: the command is too large");
            return NULL;
        }
    }
    char *bytes = NULL;
    *length = (size_t)redisFormatCommandArgv(&bytes, count, (const char **)command.words,
                                             command.lengths);
    return allocated(bytes, error);
}

static bool send_command(struct connection *connection, struct command command, int64_t deadline,
                         struct assetd_error *error)
{
    size_t length = 0;
    char *bytes = command_format(command, &length, error);
    bool ok = bytes && send_all(connection, bytes, length, deadline, error);
    redisFreeCommand(bytes);
    return ok;
}

static redisReply *exchange(struct connection *connection, struct command command,
                            struct assetd_error *error)
{
    int64_t deadline = now_ms() + connection->endpoint.timeout_ms + command.wait_ms;
    void *received = NULL;
    bool ok = send_command(connection, command, deadline, error);
    while (ok && !received && await(connection, POLLIN, deadline, error)) {
        redisContext *context = connection->context;
        if (redisBufferRead(context) != REDIS_OK ||
            redisGetReplyFromReader(context, &received) != REDIS_OK)
            ok = fail(connection, context->err == REDIS_ERR_PROTOCOL ? "PROTOCOL" : "DISCONNECTED",
                      context->errstr, error);
    }
    redisReply *reply = received;
    if (!reply || reply->type != REDIS_REPLY_ERROR)
        return reply;
    error_from_reply(error, reply->str);
    freeReplyObject(reply);
    return NULL;
}

static redisContext *dial(const struct endpoint *endpoint, struct assetd_error *error)
{
    struct timeval timeout = { endpoint->timeout_ms / 1000,
                               (suseconds_t)(endpoint->timeout_ms % 1000) * 1000 };
    return allocated(endpoint->path
                         ? redisConnectUnixWithTimeout(endpoint->path, timeout)
                         : redisConnectWithTimeout(endpoint->host, endpoint->port, timeout),
                     error);
}

/* Only a farewell or the end of the stream comes unasked. */
bool connection_is_open(struct connection *connection)
{
    char byte;
    if (connection->context &&
        (recv(connection->context->fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0 || errno != EAGAIN))
        connection_drop(connection);
    return connection->context != NULL;
}

bool connection_open(struct connection *connection, struct assetd_error *error)
{
    if (connection_is_open(connection))
        return true;
    if (!(connection->context = dial(&connection->endpoint, error)))
        return false;
    if (connection->context->err)
        return fail(connection, "DISCONNECTED", connection->context->errstr, error);
    /* Or a program that the host starts would keep the handles alive. */
    fcntl(connection->context->fd, F_SETFD, FD_CLOEXEC);
    connection->serial++;
    if (!connection->endpoint.token)
        return true;
    redisReply *reply = exchange(connection, COMMAND("AUTH", connection->endpoint.token), error);
    if (!reply)
        connection_drop(connection);
    freeReplyObject(reply);
    return connection->context != NULL;
}

redisReply *connection_ask(struct connection *connection, struct command command,
                           struct assetd_error *error)
{
    return connection_open(connection, error) ? exchange(connection, command, error) : NULL;
}
