#include "server/mirror/link.h"

#include "server/net/reply.h"
#include "server/net/tokens.h"
#include "server/os/sockets.h"

#include <errno.h>

enum {
    CONNECT_SECONDS = 2,
    /* The engine runs a first generation of a million assets as one transaction. */
    REPLY_SECONDS = 30,
};

static bool fail(const redisContext *link, struct error *error)
{
    bool has_timed_out = link->err == REDIS_ERR_IO && errno == EAGAIN;
    return error_set(error, "%s", has_timed_out ? "the server does not answer" : link->errstr);
}

redisContext *link_connect(const struct publish_target *target, struct error *error)
{
    redisContext *link =
        redisConnectWithTimeout(target->host, target->port, (struct timeval){ CONNECT_SECONDS });
    if (!link)
        out_of_memory();
    if (link->err || redisSetTimeout(link, (struct timeval){ REPLY_SECONDS }) != REDIS_OK) {
        error_set(error, "cannot connect: %s", link->errstr);
        redisFree(link);
        return NULL;
    }
    socket_hide_from_children(link->fd);
    return link;
}

bool link_log_in(redisContext *link, const struct publish_target *target, struct error *error)
{
    char *password = target->password_file
                         ? password_read(target->password_file, "publish_password_file", error)
                         : xstrdup(target->password);
    if (password && target->user)
        LINK_SEND(link, TEXT("AUTH"), text_of(target->user), text_of(password));
    else if (password)
        LINK_SEND(link, TEXT("AUTH"), text_of(password));
    bool ok = password ? link_expect(link, 1, error) : !target->password_file;
    free(password);
    if (!ok || !target->database)
        return ok;
    char *database = xformat("%d", target->database);
    LINK_SEND(link, TEXT("SELECT"), text_of(database));
    free(database);
    return link_expect(link, 1, error);
}

void link_send(redisContext *link, const struct text *words, size_t count)
{
    struct buffer bytes = { 0 };
    request_write(&bytes, words, count);
    if (redisAppendFormattedCommand(link, bytes.data, bytes.length) != REDIS_OK)
        out_of_memory();
    buffer_clear(&bytes);
}

redisReply *link_read(redisContext *link, struct error *error)
{
    void *answer = NULL;
    if (redisGetReply(link, &answer) != REDIS_OK || !answer) {
        fail(link, error);
        return NULL;
    }
    redisReply *reply = answer;
    if (reply->type != REDIS_REPLY_ERROR ||
        text_starts_with(text_of(reply->str), TEXT("WRONGTYPE")))
        return reply;
    error_set(error, "the server says: %.*s", TEXT_SHOWN(text_of(reply->str)));
    freeReplyObject(reply);
    return NULL;
}

bool link_expect(redisContext *link, size_t count, struct error *error)
{
    bool ok = true;
    for (; ok && count; count--) {
        redisReply *reply = link_read(link, error);
        ok = reply && (reply->type != REDIS_REPLY_ERROR ||
                       error_set(error, "the server says: %s", reply->str));
        freeReplyObject(reply);
    }
    return ok;
}
