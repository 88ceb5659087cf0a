#include "client.h"

#include "failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct assetd *client_ref(struct assetd *client)
{
    client->users++;
    return client;
}

void client_unref(struct assetd *client)
{
    if (--client->users)
        return;
    endpoint_clear(&client->connection.endpoint);
    free(client);
}

struct assetd *client_new(struct assetd_options options, struct assetd_error *error)
{
    struct assetd *client = allocated(calloc(1, sizeof *client), error);
    if (!client)
        return NULL;
    client->users = 1;
    if (endpoint_init(&client->connection.endpoint, options, error))
        return client;
    client_unref(client);
    return NULL;
}

struct assetd *assetd_connect(struct assetd_options options, struct assetd_error *error)
{
    struct assetd *client = client_new(options, error);
    if (client && connection_open(&client->connection, error))
        return client;
    assetd_close(client);
    return NULL;
}

void assetd_close(struct assetd *client)
{
    if (!client)
        return;
    connection_drop(&client->connection);
    client->is_closed = true;
    client_unref(client);
}

struct digits digits_of(uint64_t number)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%" PRIu64, number);
    return digits;
}

static redisReply *ask(struct assetd *client, struct command command, struct assetd_error *error)
{
    if (!client->is_closed)
        return connection_ask(&client->connection, command, error);
    error_set(error, "USAGE", "the client has been closed");
    return NULL;
}

bool client_run(struct assetd *client, struct command command, struct assetd_error *error)
{
    redisReply *reply = ask(client, command, error);
    bool ok = reply != NULL;
    freeReplyObject(reply);
    return ok;
}

redisReply *client_expect(struct assetd *client, struct command command, int type,
                          struct assetd_error *error)
{
    redisReply *reply = ask(client, command, error);
    if (!reply || reply->type == type)
        return reply;
    if (reply->type == REDIS_REPLY_NIL)
        error_set(error, "GONE", "there is no %s", command.words[1]);
    else
        error_set(error, "PROTOCOL", "an unexpected reply to %s", command.words[0]);
    freeReplyObject(reply);
    return NULL;
}

uint64_t client_id(struct assetd *client, struct command command, struct assetd_error *error)
{
    redisReply *reply = client_expect(client, command, REDIS_REPLY_INTEGER, error);
    uint64_t id = reply ? (uint64_t)reply->integer : 0;
    freeReplyObject(reply);
    return id;
}

json_t *client_json(struct assetd *client, struct command command, struct assetd_error *error)
{
    redisReply *reply = client_expect(client, command, REDIS_REPLY_STRING, error);
    if (!reply)
        return NULL;
    json_error_t problem;
    json_t *value = json_loadb(reply->str, reply->len, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (!value)
        error_set(error, "PROTOCOL", "the reply to %s: %s", command.words[0], problem.text);
    freeReplyObject(reply);
    return value;
}

/* Not json_dumps, whose result would belong to any allocator that the host has given jansson. */
char *word_from_json(const json_t *value, struct assetd_error *error)
{
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
    size_t length = json_dumpb(value, NULL, 0, flags);
    if (!length) {
        error_set(error, "USAGE", "the value is NULL, contains itself or has malformed text");
        return NULL;
    }
    char *word = allocated(calloc(length + 1, 1), error);
    if (word)
        json_dumpb(value, word, length, flags);
    return word;
}

static json_t *value_of(const redisReply *reply)
{
    if (reply->type == REDIS_REPLY_NIL)
        return json_null();
    if (reply->type == REDIS_REPLY_INTEGER)
        return json_integer(reply->integer);
    if (reply->type != REDIS_REPLY_ARRAY)
        return json_stringn_nocheck(reply->str, reply->len);
    json_t *array = json_array();
    for (size_t i = 0; i < reply->elements; i++) {
        if (json_array_append_new(array, value_of(reply->element[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

/* After these, the replies on a connection no longer pair up with its calls. */
static bool changes_the_mode(const char *name)
{
    static const char *const names[] = { "MULTI", "SUBSCRIBE", "PSUBSCRIBE", "HELLO", "RESET" };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

json_t *assetd_call(struct assetd *client, const char *const *words, struct assetd_error *error)
{
    if (!words[0] || changes_the_mode(words[0])) {
        error_set(error, "USAGE", "cannot send %s", words[0] ? words[0] : "an empty command");
        return NULL;
    }
    redisReply *reply = ask(client, (struct command){ .words = words }, error);
    json_t *value = reply ? allocated(value_of(reply), error) : NULL;
    freeReplyObject(reply);
    return value;
}
