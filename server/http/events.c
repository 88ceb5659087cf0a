/* /v1/events: subscriptions as server-sent events. The id of an event is its cursor, so a browser
 * that reconnects is sent what it has missed. /v1/changes gives the same feed to a long poll. */
#include "codecs/json/scan.h"
#include "server/commands/file_list.h"
#include "server/commands/services.h"
#include "server/events/announcement.h"
#include "server/http/exchange.h"
#include "server/http/response.h"
#include "server/http/routes.h"
#include "server/http/translate.h"

/* Canonical JSON has no line break, so no text in it can end an event early. */
static void write_id(struct buffer *out, struct text json)
{
    struct text cursor = json_member(json, TEXT("cursor"));
    if (cursor.data)
        buffer_format(out, "id: %.*s\n", TEXT_SHOWN(json_unquote(cursor)));
}

static void write_event(struct buffer *out, struct text json)
{
    write_id(out, json);
    buffer_add_string(out, "data: ");
    buffer_add(out, json);
    buffer_add_string(out, "\n\n");
}

void events_send(struct exchange *exchange, struct text pushes)
{
    if (exchange->stage != EXCHANGE_STREAMING)
        return;
    /* Its reader connects again, and is then asked for the token. */
    if (!exchange->has_token && exchange->session.services->config->require_token) {
        if (exchange->client->phase == CLIENT_OPEN)
            exchange->client->phase = CLIENT_LEAVING;
        return;
    }
    while (pushes.length) {
        struct reply_item item = translate_take(&pushes);
        if (item.mark == JSON_MARK)
            write_event(&exchange->client->output, item.text);
    }
}

static void write_resync(struct buffer *out, const struct services *services)
{
    struct buffer json = { 0 };
    resync_write(&json, services->feed.run_id, services->registry->generation);
    write_event(out, buffer_text(&json));
    buffer_clear(&json);
}

struct catching_up {
    struct errand errand;
    struct missed *missed;
    size_t next;
    struct buffer files_resync;
};

static void catching_up_clear(void *object)
{
    struct catching_up *task = object;
    shared_unref(task->missed);
    buffer_clear(&task->files_resync);
}

static bool send_missed(struct errand *errand, struct session *session)
{
    struct catching_up *task = (struct catching_up *)errand;
    const struct missed *missed = task->missed;
    struct buffer *out = &session->client->output;
    clients_schedule(session->client->clients, session->client);
    if (task->next < missed->messages.count) {
        write_event(out, blob_text(missed->messages.items[task->next++]));
        return false;
    }
    if (task->files_resync.length)
        write_event(out, buffer_text(&task->files_resync));
    char *cursor = cursor_format(missed->run_id, missed->generation);
    buffer_format(out, "id: %s\n\n", cursor);
    free(cursor);
    return true;
}

/* Only the main channel is kept, so on any other, to have missed something is to start over. A
 * cursor does not count changes to files, so whoever comes back is told their revision. */
static void catch_up(struct exchange *exchange, struct text cursor, bool has_main_channel,
                     bool has_files_channel)
{
    const struct services *services = exchange->session.services;
    uint64_t generation = services->registry->generation;
    struct missed *missed = feed_since(&services->feed, generation, generation, cursor);
    buffer_add_string(&exchange->client->output, "retry: 1000\n");
    if (!missed || missed->loss || (missed->messages.count && !has_main_channel)) {
        write_resync(&exchange->client->output, services);
        shared_unref(missed);
        return;
    }
    struct catching_up *task = shared_new(sizeof *task, catching_up_clear);
    task->errand.step = send_missed;
    task->errand.bytes = missed->bytes;
    task->missed = missed;
    if (has_files_channel && cursor.length)
        files_write_resync(&task->files_resync, services);
    errands_add(&exchange->session, &task->errand);
}

void serve_events(const struct visit *visit)
{
    struct exchange *exchange = visit->exchange;
    struct response stream = { .type = "text/event-stream",
                               .headers = "X-Accel-Buffering: no\r\n" };
    text_list words = { 0 };
    list_add(&words, TEXT("SUBSCRIBE"));
    list_each (parameter, &visit->parameters)
        if (text_equal(buffer_text(&parameter->name), TEXT("channel")))
            list_add(&words, buffer_text(&parameter->value));
    if (words.count == 1)
        list_add(&words, TEXT(MAIN_CHANNEL));
    bool has_main_channel = false;
    bool has_files_channel = false;
    list_each (word, &words) {
        has_main_channel = has_main_channel || text_is(*word, MAIN_CHANNEL);
        has_files_channel = has_files_channel || text_is(*word, FILES_CHANNEL);
    }
    exchange_ask(exchange, words.items, words.count, respond_with_reply);
    list_clear(&words);
    if (!exchange->session.subscriptions.count)
        return;

    struct text cursor = http_header(&exchange->request, "Last-Event-ID");
    exchange->stage = EXCHANGE_STREAMING;
    if (respond_head(exchange, stream, SIZE_MAX))
        catch_up(exchange, cursor.length ? cursor : visit_parameter(visit, TEXT("since")),
                 has_main_channel, has_files_channel);
    else
        exchange->client->phase = CLIENT_LEAVING;
}

void serve_changes(const struct visit *visit)
{
    struct text since = visit_parameter(visit, TEXT("since"));
    struct text wait = visit_parameter(visit, TEXT("wait"));
    bool wants_values = flag_is_on(visit_parameter(visit, TEXT("values")));
    struct text store = visit_parameter(visit, TEXT("store"));
    struct text words[6] = { wait.data ? TEXT("CHANGES.WAIT") : TEXT("CHANGES.SINCE"), since,
                             wait };
    size_t count = wait.data ? 3 : since.data ? 2 : 1;
    if (wants_values)
        words[count++] = TEXT("VALUES");
    if (store.data) {
        words[count++] = TEXT("STORE");
        words[count++] = store;
    }
    const char *option = wants_values ? "values" : store.data ? "store" : NULL;
    if (wait.data ? !since.data : option != NULL)
        respond_error(visit->exchange, STATUS_BAD_REQUEST,
                      "ERR the parameter \"%s\" is required with \"%s\"",
                      wait.data ? "since" : "wait", wait.data ? "wait" : option);
    else
        exchange_ask(visit->exchange, words, count, respond_with_reply);
}
