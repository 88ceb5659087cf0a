#include "server/commands/pubsub.h"

#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "server/commands/access.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/net/client.h"
#include "store/sets.h"

enum {
    MAX_SUBSCRIPTIONS = 8192,
    MAX_NAME_BYTES = 1024,
    KIND_CHANNEL = 'c',
    KIND_PATTERN = 'p',
};

struct subscriber {
    struct item item; /* By client id. */
    struct session *session;
};

static struct text subscriber_key(const struct session *session)
{
    return (struct text){ (const char *)&session->id, sizeof session->id };
}

static struct item *name_new(char kind, struct text name)
{
    struct buffer key = { 0 };
    buffer_add_char(&key, kind);
    buffer_add(&key, name);
    struct item *item = item_new(sizeof *item, buffer_text(&key), NULL);
    buffer_clear(&key);
    return item;
}

static void leave(struct services *services, struct session *session, const struct item *name)
{
    struct item *subscriber = item_new(sizeof *subscriber, subscriber_key(session), NULL);
    sets_remove(&services->channels, name, subscriber);
    table_remove(&session->subscriptions, name);
    shared_unref(subscriber);
}

void pubsub_leave_all(struct services *services, struct session *session)
{
    struct table all = table_share(&session->subscriptions);
    table_each (const struct item, name, &all)
        leave(services, session, name);
    table_clear(&all);
}

static void send_to_set(const struct set *set, const char *channel, struct text message)
{
    struct text name = text_from(set->item.name, 1);
    bool is_pattern = set->item.name.data[0] == KIND_PATTERN;
    struct buffer bytes = { 0 };
    sorted_set_each (const struct subscriber, subscriber, &set->members) {
        if (!access_allows_channel(session_permissions(subscriber->session), text_of(channel)))
            continue;
        bytes.length = 0;
        struct reply push = reply_begin(&bytes, subscriber->session->protocol, SIZE_MAX);
        reply_push(&push, 3 + (size_t)is_pattern);
        reply_string(&push, is_pattern ? "pmessage" : "message");
        reply_text(&push, name);
        if (is_pattern)
            reply_string(&push, channel);
        reply_value(&push, message);
        client_push(subscriber->session->client, buffer_text(&bytes));
    }
    buffer_clear(&bytes);
}

void pubsub_send(struct services *services, const char *channel, struct text message)
{
    char *wanted = fold_copy(text_of(channel));
    struct buffer name = { 0 };
    table_each (const struct set, set, &services->channels) {
        name.length = 0;
        fold_append(&name, text_from(set->item.name, 1));
        if (set->item.name.data[0] == KIND_PATTERN
                ? glob_match(buffer_text(&name), text_of(wanted))
                : text_equal(buffer_text(&name), text_of(wanted)))
            send_to_set(set, channel, message);
    }
    buffer_clear(&name);
    free(wanted);
}

void command_changes_since(struct call *call)
{
    struct buffer json = { 0 };
    if (feed_write_since(&call->services->feed, call->registry->generation,
                         call->count ? call->arguments[0] : NO_TEXT, &json))
        reply_json(&call->reply, &json);
    else
        reply_error(&call->reply,
                    "ERR that is not a cursor; take one from a message, STATUS or CHANGES.SINCE");
}

static void confirm(struct call *call, const char *action, struct text name)
{
    reply_push(&call->reply, 3);
    reply_string(&call->reply, action);
    reply_text(&call->reply, name);
    reply_integer(&call->reply, (int64_t)call->session->subscriptions.count);
}

static void subscribe(struct call *call, char kind, const char *action)
{
    bool fits = call->session->subscriptions.count + call->count <= MAX_SUBSCRIPTIONS;
    for (size_t i = 0; i < call->count; i++)
        fits = fits && call->arguments[i].length <= MAX_NAME_BYTES;
    if (!fits) {
        reply_error(&call->reply, "ERR limit: at most %d subscriptions, with names of %d bytes",
                    MAX_SUBSCRIPTIONS, MAX_NAME_BYTES);
        return;
    }
    struct subscriber *subscriber =
        item_new(sizeof *subscriber, subscriber_key(call->session), NULL);
    subscriber->session = call->session;
    for (size_t i = 0; i < call->count; i++) {
        struct item *name =
            table_adopt(&call->session->subscriptions, name_new(kind, call->arguments[i]));
        sets_add(&call->services->channels, name, subscriber);
        confirm(call, action, call->arguments[i]);
    }
    shared_unref(subscriber);
}

static void unsubscribe(struct call *call, char kind, const char *action)
{
    LIST(const struct item *) names = { 0 };
    for (size_t i = 0; i < call->count; i++)
        list_add(&names, name_new(kind, call->arguments[i]));
    if (!call->count) {
        table_each (const struct item, name, &call->session->subscriptions)
            if (name->name.data[0] == kind)
                list_add(&names, shared_ref(name));
        list_sort(&names, item_compare);
    }
    list_each (name, &names) {
        leave(call->services, call->session, *name);
        confirm(call, action, text_from((*name)->name, 1));
    }
    if (!names.count)
        confirm(call, action, NO_TEXT);
    shared_list_clear(&names);
}

void command_subscribe(struct call *call)
{
    subscribe(call, KIND_CHANNEL, "subscribe");
}

void command_unsubscribe(struct call *call)
{
    unsubscribe(call, KIND_CHANNEL, "unsubscribe");
}

void command_psubscribe(struct call *call)
{
    subscribe(call, KIND_PATTERN, "psubscribe");
}

void command_punsubscribe(struct call *call)
{
    unsubscribe(call, KIND_PATTERN, "punsubscribe");
}
