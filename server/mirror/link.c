#include "server/mirror/link.h"

#include "server/net/reply.h"
#include "server/net/tokens.h"
#include "server/os/sockets.h"

#include <errno.h>

#define SERVER_SAYS "the server says: "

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
    socket_hide_from_children((int)link->fd);
    return link;
}

static bool authenticate(redisContext *link, const char *user, const char *password,
                         struct error *error)
{
    if (user)
        LINK_SEND(link, TEXT("AUTH"), text_of(user), text_of(password ? password : ""));
    else if (password)
        LINK_SEND(link, TEXT("AUTH"), text_of(password));
    return (!user && !password) || link_expect(link, 1, error);
}

static bool authenticate_by_file(redisContext *link, const struct publish_target *target,
                                 struct error *error)
{
    char *password = password_read(target->password_file, "publish_password_file", error);
    bool ok = password && authenticate(link, target->has_one_word ? target->password : target->user,
                                       password, error);
    free(password);
    return ok;
}

/* In redis://word@host, redis-cli takes the word for a password, and most libraries for a user. */
static bool authenticate_by_word(redisContext *link, const char *word, struct error *error)
{
    struct error first = { 0 };
    bool ok = authenticate(link, NULL, word, &first) ||
              (!link->err && authenticate(link, word, NULL, error));
    if (!ok)
        error_set(error, "%s", first.message);
    error_clear(&first);
    return ok;
}

bool link_log_in(redisContext *link, const struct publish_target *target, struct error *error)
{
    bool ok = target->password_file  ? authenticate_by_file(link, target, error)
              : target->has_one_word ? authenticate_by_word(link, target->password, error)
                                     : authenticate(link, target->user, target->password, error);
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

bool link_fail_with(const redisReply *refusal, struct error *error)
{
    struct text words = text_of(refusal->str);
    bool lacks_channel =
        text_starts_with(words, TEXT("NOPERM")) && text_contains(words, TEXT("channel"));
    return error_set(error, SERVER_SAYS "%.*s%s", TEXT_SHOWN(words),
                     lacks_channel ? "; give the user &assets &assets:* &packs &stores" : "");
}

bool link_is_out_of_memory(const struct error *error)
{
    /* If EXEC itself is refused, the reason follows EXECABORT. */
    return text_starts_with(text_of(error->message), TEXT(SERVER_SAYS)) &&
           text_contains(text_of(error->message), TEXT(" OOM "));
}

int64_t link_excess_bytes(redisContext *link)
{
    struct error ignored = { 0 };
    int64_t used = 0;
    int64_t most = 0;
    LINK_SEND(link, TEXT("INFO"), TEXT("memory"));
    redisReply *reply = link_read(link, &ignored);
    for (struct text rest = reply ? reply_as_text(reply) : NO_TEXT; rest.length;) {
        struct text value = text_trim(text_cut(&rest, '\n'));
        struct text name = text_cut(&value, ':');
        if (text_is(name, "used_memory") || text_is(name, "maxmemory"))
            text_to_integer(value, text_is(name, "maxmemory") ? &most : &used);
    }
    freeReplyObject(reply);
    error_clear(&ignored);
    return used > 0 && most > 0 ? used - most : INT64_MAX;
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
    link_fail_with(reply, error);
    freeReplyObject(reply);
    return NULL;
}

bool link_expect(redisContext *link, size_t count, struct error *error)
{
    bool ok = true;
    for (; ok && count; count--) {
        redisReply *reply = link_read(link, error);
        ok = reply && (reply->type != REDIS_REPLY_ERROR || link_fail_with(reply, error));
        freeReplyObject(reply);
    }
    return ok;
}
