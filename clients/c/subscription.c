/* The commits are followed with CHANGES.WAIT, whose cursor leaves no gap between two sockets, and
 * whose empty answers show that the daemon lives. Other channels have SUBSCRIBE and PING. */
#include "client.h"
#include "failure.h"
#include "link.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

struct assetd_subscription {
    struct link link;
    char **words; /* SUBSCRIBE and its channels, or NULL. */
    size_t unconfirmed;
    bool wants_values;
    json_t *cursor; /* That of the last answer, or NULL. */
    bool is_live;
    bool has_been_down;
    json_t *queue;
    size_t given; /* Of the queue. */
};

static bool copy_channels(struct assetd_subscription *subscription, const char *const *channels,
                          struct assetd_error *error)
{
    size_t count = 0;
    while (channels[count])
        count++;
    char **words = subscription->words = allocated(calloc(count + 2, sizeof *words), error);
    for (size_t i = 0; words && i <= count; i++)
        if (!(words[i] = allocated(strdup(i ? channels[i - 1] : "SUBSCRIBE"), error)))
            return false;
    return words != NULL;
}

static bool ask_for_changes(struct assetd_subscription *subscription, unsigned wait_ms)
{
    if (!subscription->cursor)
        return link_send(&subscription->link, COMMAND("CHANGES.SINCE"));
    struct digits wait = digits_of(wait_ms);
    struct command command = COMMAND("CHANGES.WAIT", json_string_value(subscription->cursor),
                                     wait.text, subscription->wants_values ? "VALUES" : NULL);
    command.wait_ms = wait_ms;
    return link_send(&subscription->link, command);
}

static bool begin(struct assetd_subscription *subscription)
{
    /* The shortest wait, since it is not live before its first answer. */
    if (!subscription->words)
        return ask_for_changes(subscription, 1);
    for (subscription->unconfirmed = 0; subscription->words[subscription->unconfirmed + 1];)
        subscription->unconfirmed++;
    return link_send(&subscription->link,
                     (struct command){ .words = (const char *const *)subscription->words });
}

/* Takes over the message, which is NULL if there was no memory for it. */
static bool enqueue(struct assetd_subscription *subscription, json_t *message)
{
    return json_array_append_new(subscription->queue, message) == 0 ||
           error_set(&subscription->link.failure, "NOMEM", "out of memory");
}

static json_t *read_object(const redisReply *reply)
{
    return reply->type == REDIS_REPLY_STRING
               ? json_loadb(reply->str, reply->len, JSON_ALLOW_NUL, NULL)
               : NULL;
}

static bool refuse_reply(struct assetd_subscription *subscription)
{
    return link_refuse(&subscription->link, "an unexpected reply");
}

static void go_live(struct assetd_subscription *subscription)
{
    subscription->is_live = true;
    link_reset_rest(&subscription->link);
}

static bool enqueue_answer(struct assetd_subscription *subscription, json_t *answer)
{
    json_t *cursor = json_object_get(answer, "cursor");
    json_t *generation = json_object_get(answer, "generation");
    json_t *changes = json_object_get(answer, "changes");
    const char *loss = json_string_value(json_object_get(answer, "reason"));
    if (!json_is_string(cursor) || !json_is_integer(generation) || !json_is_array(changes))
        return refuse_reply(subscription);
    if (!subscription->cursor && subscription->has_been_down)
        loss = "disconnected";
    if (loss)
        return enqueue(subscription, json_pack("{sssOsOss}", "type", "resync", "generation",
                                               generation, "cursor", cursor, "reason", loss));
    if (subscription->wants_values && json_array_size(changes))
        return enqueue(subscription, json_pack("{sssOsOsOsO}", "type", "changes", "generation",
                                               generation, "cursor", cursor, "changes", changes,
                                               "values", json_object_get(answer, "values")));
    return json_array_extend(subscription->queue, changes) == 0 || enqueue(subscription, NULL);
}

static bool take_answer(struct assetd_subscription *subscription, const redisReply *reply)
{
    json_t *answer = read_object(reply);
    bool ok = enqueue_answer(subscription, answer);
    if (ok) {
        json_decref(subscription->cursor);
        subscription->cursor = json_incref(json_object_get(answer, "cursor"));
        go_live(subscription);
    }
    json_decref(answer);
    return ok;
}

/* ["subscribe", channel, count], ["message", channel, JSON] or ["pong", ""]. */
static bool take_push(struct assetd_subscription *subscription, const redisReply *reply)
{
    if (reply->type != REDIS_REPLY_ARRAY || reply->elements < 2 ||
        reply->element[0]->type != REDIS_REPLY_STRING)
        return refuse_reply(subscription);
    const char *kind = reply->element[0]->str;
    if (strcmp(kind, "subscribe") == 0 && --subscription->unconfirmed == 0) {
        go_live(subscription);
        return !subscription->has_been_down ||
               enqueue(subscription,
                       json_pack("{ssss}", "type", "resync", "reason", "disconnected"));
    }
    if (strcmp(kind, "message") != 0)
        return true;
    json_t *message = reply->elements == 3 ? read_object(reply->element[2]) : NULL;
    if (json_object_set_new(message, "channel", json_string(reply->element[1]->str)) == 0)
        return enqueue(subscription, message);
    json_decref(message);
    return refuse_reply(subscription);
}

static bool take(struct assetd_subscription *subscription, redisReply *reply)
{
    bool ok =
        subscription->words ? take_push(subscription, reply) : take_answer(subscription, reply);
    freeReplyObject(reply);
    if (!ok)
        link_drop(&subscription->link);
    return ok && (subscription->words ||
                  ask_for_changes(subscription, link_wait_ms(&subscription->link)));
}

static bool has_queued(const struct assetd_subscription *subscription)
{
    return subscription->given < json_array_size(subscription->queue);
}

/* It reads no further than the first message, so the daemon holds what a slow host is behind. */
static void advance(struct assetd_subscription *subscription)
{
    struct link *link = &subscription->link;
    redisReply *reply = NULL;
    for (enum link_event event;
         (event = link_step(link, !has_queued(subscription), &reply)) != LINK_NOTHING;) {
        bool ok = event == LINK_OPENED  ? begin(subscription)
                  : event == LINK_REPLY ? take(subscription, reply)
                                        : event == LINK_QUIET && link_send(link, COMMAND("PING"));
        if (!ok) {
            subscription->is_live = false;
            subscription->has_been_down = true;
            return;
        }
    }
}

/* So that whatever is committed after assetd_subscribe is heard of. The link's timer ends it. */
static bool await_first_answer(struct assetd_subscription *subscription, struct assetd_error *error)
{
    const struct assetd_error *failure = &subscription->link.failure;
    advance(subscription);
    while (!subscription->is_live && !subscription->has_been_down) {
        poll(&(struct pollfd){ .fd = subscription->link.descriptor, .events = POLLIN }, 1, -1);
        advance(subscription);
    }
    link_flag(&subscription->link, has_queued(subscription));
    return assetd_subscription_is_live(subscription, error) || error_is_outage(failure);
}

static bool take_topic(struct assetd_subscription *subscription, struct assetd_topic topic,
                       struct assetd_error *error)
{
    if (topic.channels && (!topic.channels[0] || topic.cursor || topic.values))
        return error_set(error, "USAGE",
                         "channels cannot be empty, or go with a cursor or with values");
    subscription->wants_values = topic.values;
    subscription->queue = json_array();
    subscription->cursor = topic.cursor ? json_string_nocheck(topic.cursor) : NULL;
    return allocated(subscription->queue, error) &&
           (!topic.cursor || allocated(subscription->cursor, error)) &&
           (!topic.channels || copy_channels(subscription, topic.channels, error));
}

struct assetd_subscription *assetd_subscribe(struct assetd_options options,
                                             struct assetd_topic topic, struct assetd_error *error)
{
    struct assetd_subscription *subscription = allocated(calloc(1, sizeof *subscription), error);
    if (subscription && link_init(&subscription->link, options, error) &&
        link_look_up(&subscription->link, error) && take_topic(subscription, topic, error) &&
        await_first_answer(subscription, error))
        return subscription;
    assetd_unsubscribe(subscription);
    return NULL;
}

void assetd_unsubscribe(struct assetd_subscription *subscription)
{
    if (!subscription)
        return;
    link_clear(&subscription->link);
    for (char **word = subscription->words; word && *word; word++)
        free(*word);
    free(subscription->words);
    json_decref(subscription->cursor);
    json_decref(subscription->queue);
    free(subscription);
}

int assetd_subscription_descriptor(const struct assetd_subscription *subscription)
{
    return subscription->link.descriptor;
}

json_t *assetd_subscription_next(struct assetd_subscription *subscription)
{
    if (!has_queued(subscription))
        advance(subscription);
    json_t *message = json_incref(json_array_get(subscription->queue, subscription->given++));
    if (!has_queued(subscription)) {
        json_array_clear(subscription->queue);
        subscription->given = 0;
    }
    link_flag(&subscription->link, has_queued(subscription));
    return message;
}

bool assetd_subscription_is_live(const struct assetd_subscription *subscription,
                                 struct assetd_error *error)
{
    if (!subscription->is_live && error)
        *error = subscription->link.failure;
    return subscription->is_live;
}
