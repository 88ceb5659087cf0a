#include "server/commands/pubsub.h"

#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "server/commands/access.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/media/file_feed.h"
#include "store/sets.h"

#define MEDIA_CHANNEL "media"

enum {
    MAX_SUBSCRIPTIONS = 8192,
    MAX_NAME_BYTES = 1024,
    PATTERNS_PER_STEP = 16,
    KIND_CHANNEL = 'c',
    KIND_PATTERN = 'p',
};

struct subscription {
    struct item item;    /* Its kind, and then the name as the client wrote it. */
    struct item *folded; /* The name alone. */
    bool hears_media;
};

static void subscription_clear(void *object)
{
    shared_unref(((struct subscription *)object)->folded);
}

static bool is_pattern(const struct subscription *subscription)
{
    return subscription->item.name.data[0] == KIND_PATTERN;
}

static bool matches(const struct subscription *subscription, const char *folded_channel)
{
    return is_pattern(subscription)
               ? glob_match(subscription->folded->name, text_of(folded_channel))
               : text_equal(subscription->folded->name, text_of(folded_channel));
}

static struct text key_of(struct session *session, char kind, struct text name)
{
    struct buffer *key = &session->services->scratch;
    key->length = 0;
    buffer_add_char(key, kind);
    buffer_add(key, name);
    return buffer_text(key);
}

static void join(struct session *session, char kind, struct text name)
{
    struct buffer *scratch = &session->services->scratch;
    struct text key = key_of(session, kind, name);
    if (table_find(&session->subscriptions, key))
        return;
    struct subscription *subscription = table_adopt(
        &session->subscriptions, item_new(sizeof *subscription, key, subscription_clear));
    scratch->length = 0;
    fold_append(scratch, name);
    subscription->folded = item_new(sizeof(struct item), buffer_text(scratch), NULL);
    subscription->hears_media = matches(subscription, MEDIA_CHANNEL);
    if (kind == KIND_PATTERN)
        table_put(&session->patterns, subscription);
    else
        sets_add(&session->channels, subscription->folded, subscription);
    if (subscription->hears_media && !session->media_subscriptions++)
        list_add(&session->services->media_listeners, session->client);
    if (matches(subscription, FILES_CHANNEL))
        file_feed_listen(session->services->files);
}

static void leave(struct session *session, char kind, struct text name)
{
    const struct subscription *subscription =
        name.length > MAX_NAME_BYTES
            ? NULL
            : table_find(&session->subscriptions, key_of(session, kind, name));
    if (!subscription)
        return;
    if (subscription->hears_media && !--session->media_subscriptions)
        list_remove(&session->services->media_listeners, session->client);
    if (kind == KIND_PATTERN)
        table_remove(&session->patterns, &subscription->item);
    else
        sets_remove(&session->channels, subscription->folded, &subscription->item);
    table_remove(&session->subscriptions, &subscription->item);
}

void pubsub_leave_all(struct session *session)
{
    struct services *services = session->services;
    if (session->media_subscriptions)
        list_remove(&services->media_listeners, session->client);
    session->media_subscriptions = 0;
    table_discard(&session->subscriptions, services->loop);
    table_discard(&session->channels, services->loop);
    table_discard(&session->patterns, services->loop);
}

/* No command runs before it ends, so the subscriptions stay as its cursors saw them. */
struct delivery {
    struct errand errand;
    const struct news *news;
    size_t message;
    bool is_under_way; /* With that message. */
    struct sorted_set_cursor channels;
    struct table_cursor patterns;
};

static void delivery_clear(void *object)
{
    shared_unref(((struct delivery *)object)->news);
}

static void send_message(struct session *session, const struct subscription *subscription,
                         const struct message *message)
{
    if (!access_allows_channel(session_permissions(session), text_of(message->channel)))
        return;
    struct buffer bytes = { 0 };
    struct reply push = reply_begin(&bytes, session->protocol, SIZE_MAX);
    reply_push(&push, 3 + (size_t)is_pattern(subscription));
    reply_string(&push, is_pattern(subscription) ? "pmessage" : "message");
    reply_text(&push, text_from(subscription->item.name, 1));
    if (is_pattern(subscription))
        reply_string(&push, message->channel);
    reply_value(&push, blob_text(message->json));
    client_push(session->client, buffer_text(&bytes));
    buffer_clear(&bytes);
}

static bool deliver(struct errand *errand, struct session *session)
{
    struct delivery *delivery = (struct delivery *)errand;
    const struct message *message = &delivery->news->messages.items[delivery->message];
    if (!delivery->is_under_way) {
        struct item channel = item_probe(text_of(message->folded_channel));
        delivery->channels = sorted_set_begin(sets_members(&session->channels, &channel));
        delivery->patterns = table_seek(&session->patterns, 0);
        delivery->is_under_way = true;
    }
    for (size_t i = 0; i < PATTERNS_PER_STEP; i++) {
        const struct subscription *next = sorted_set_next(&delivery->channels);
        if (!next && !(next = table_next(&delivery->patterns))) {
            delivery->is_under_way = false;
            return ++delivery->message == delivery->news->messages.count;
        }
        if (matches(next, message->folded_channel)) {
            send_message(session, next, message);
            break;
        }
    }
    return false;
}

static void tell(struct session *session, const struct news *news)
{
    struct delivery *delivery = shared_new(sizeof *delivery, delivery_clear);
    delivery->errand.step = deliver;
    delivery->errand.bytes = sizeof *delivery + news->bytes;
    delivery->news = shared_ref(news);
    errands_add(session, &delivery->errand);
}

void pubsub_announce(struct services *services, const struct news *news)
{
    /* Backwards, because a client that is dropped leaves the list. */
    for (size_t i = services->clients.all.count; i--;) {
        struct session *session = session_of(services->clients.all.items[i]);
        if (session->subscriptions.count)
            tell(session, news);
    }
}

void pubsub_announce_media(struct services *services, struct text json)
{
    struct news *news = news_new();
    news_add(news, MEDIA_CHANNEL, json);
    list_each (client, &services->media_listeners)
        tell(session_of(*client), news);
    shared_unref(news);
}

/* One of the four commands that join and leave. */
struct action {
    const char *name;
    char kind;
    void (*apply)(struct session *session, char kind, struct text name);
};

static void confirm(struct reply *reply, const struct session *session, const struct action *action,
                    struct text name)
{
    reply_push(reply, 3);
    reply_string(reply, action->name);
    reply_text(reply, name);
    reply_integer(reply, (int64_t)session->subscriptions.count);
}

/* An action on more names than one turn has time for. */
struct long_action {
    struct errand errand;
    const struct action *action;
    struct saved_request *names;
    size_t next;
};

static void long_action_clear(void *object)
{
    free(((struct long_action *)object)->names);
}

static bool act_on_next(struct errand *errand, struct session *session)
{
    struct long_action *task = (struct long_action *)errand;
    struct text name = task->names->arguments[task->next++];
    struct buffer bytes = { 0 };
    struct reply push = reply_begin(&bytes, session->protocol, SIZE_MAX);
    task->action->apply(session, task->action->kind, name);
    confirm(&push, session, task->action, name);
    client_push(session->client, buffer_text(&bytes));
    buffer_clear(&bytes);
    return task->next == task->names->count;
}

/* The names are copied first, since they may be those of the subscriptions that go. */
static void act(struct call *call, const struct action *action, const struct text *names,
                size_t count)
{
    struct long_action *task = shared_new(sizeof *task, long_action_clear);
    task->errand.step = act_on_next;
    task->errand.bytes = saved_request_bytes(names, count);
    task->action = action;
    task->names = saved_request_new(names, count);
    if (task->errand.bytes > SLOW_BYTE_COUNT) {
        errands_add(call->session, &task->errand);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        action->apply(call->session, action->kind, task->names->arguments[i]);
        confirm(&call->reply, call->session, action, task->names->arguments[i]);
    }
    shared_unref(task);
}

static void subscribe(struct call *call, const struct action *action)
{
    bool fits = call->session->subscriptions.count + call->count <= MAX_SUBSCRIPTIONS;
    for (size_t i = 0; fits && i < call->count; i++)
        fits = call->arguments[i].length <= MAX_NAME_BYTES;
    if (fits)
        act(call, action, call->arguments, call->count);
    else
        reply_error(&call->reply, "ERR limit: at most %d subscriptions, with names of %d bytes",
                    MAX_SUBSCRIPTIONS, MAX_NAME_BYTES);
}

static void unsubscribe(struct call *call, const struct action *action)
{
    if (call->count) {
        act(call, action, call->arguments, call->count);
        return;
    }
    LIST(const struct item *) joined = { 0 };
    LIST(struct text) names = { 0 };
    table_each (const struct item, subscription, &call->session->subscriptions)
        if (subscription->name.data[0] == action->kind)
            list_add(&joined, subscription);
    list_sort(&joined, item_compare);
    list_each (subscription, &joined)
        list_add(&names, text_from((*subscription)->name, 1));
    list_clear(&joined);
    if (names.count)
        act(call, action, names.items, names.count);
    else
        confirm(&call->reply, call->session, action, NO_TEXT);
    list_clear(&names);
}

void command_subscribe(struct call *call)
{
    static const struct action action = { .name = "subscribe",
                                          .kind = KIND_CHANNEL,
                                          .apply = join };
    subscribe(call, &action);
}

void command_unsubscribe(struct call *call)
{
    static const struct action action = { .name = "unsubscribe",
                                          .kind = KIND_CHANNEL,
                                          .apply = leave };
    unsubscribe(call, &action);
}

void command_psubscribe(struct call *call)
{
    static const struct action action = { .name = "psubscribe",
                                          .kind = KIND_PATTERN,
                                          .apply = join };
    subscribe(call, &action);
}

void command_punsubscribe(struct call *call)
{
    static const struct action action = { .name = "punsubscribe",
                                          .kind = KIND_PATTERN,
                                          .apply = leave };
    unsubscribe(call, &action);
}
