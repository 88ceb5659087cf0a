#include "server/commands/file_list.h"

#include "codecs/json/write.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/pubsub.h"
#include "server/commands/services.h"
#include "server/media/media.h"

/* The letter keeps CHANGES.SINCE from taking it for a cursor. */
static void put_revision(struct buffer *json, const struct services *services)
{
    char *revision = xformat("%s-f%llu", services->feed.run_id,
                             (unsigned long long)file_feed_revision(services->files));
    json_put_string(json, "revision", revision);
    free(revision);
}

static void open_message(struct buffer *json, const struct services *services, const char *type)
{
    buffer_add_char(json, '{');
    json_put_string(json, "type", type);
    json_put_integer(json, "generation", (int64_t)services->registry->generation);
    cursor_put(json, services->feed.run_id, services->registry->generation);
    put_revision(json, services);
}

void files_write_resync(struct buffer *json, const struct services *services)
{
    open_message(json, services, "resync");
    buffer_add_char(json, '}');
}

void files_announce(void *services, struct text changes)
{
    const struct client_limits *limits = &((struct services *)services)->config->limits;
    struct buffer json = { 0 };
    if (changes.length <= limits->event_bytes && changes.length <= limits->client_queue_bytes / 2) {
        open_message(&json, services, "files");
        json_put_json(&json, NULL, text_from(changes, 1));
    } else {
        files_write_resync(&json, services);
    }
    struct news *news = news_new();
    news_add(news, FILES_CHANNEL, buffer_text(&json));
    pubsub_announce(services, news);
    shared_unref(news);
    buffer_clear(&json);
}

struct listing {
    struct page_request request;
    struct deferred *deferred;
};

static bool is_abandoned(struct page_request *request)
{
    return deferred_is_abandoned(((struct listing *)request)->deferred);
}

static void answer(struct deferred *deferred, const struct file_page *page)
{
    struct services *services = deferred_session(deferred)->services;
    struct buffer json = { 0 };
    list_each (file, &page->files)
        media_expect_file(services->media, text_of(file->path), file->sha256);
    buffer_add_char(&json, '{');
    put_revision(&json, services);
    json_put_json(&json, NULL, text_from(buffer_text(&page->json), 1));
    reply_json(&deferred_call(deferred)->reply, &json);
    deferred_finish(deferred);
}

static void on_done(struct page_request *request)
{
    struct deferred *deferred = ((struct listing *)request)->deferred;
    if (request->page.json.length)
        answer(deferred, &request->page);
    else
        deferred_fail(deferred, &(struct error){ .message = "the connection has closed" });
    file_page_clear(&request->page);
    free(request);
}

void command_file_list(struct call *call)
{
    if (!file_list_read_request(call, &(struct file_page){ 0 }))
        return;
    struct listing *listing = xmalloc(sizeof *listing);
    *listing = (struct listing){ .request = { .is_abandoned = is_abandoned, .on_done = on_done },
                                 .deferred = call_defer(call, false) };
    /* Again, since only the deferred call's arguments last. */
    file_list_read_request(deferred_call(listing->deferred), &listing->request.page);
    file_feed_request(call->services->files, &listing->request);
}
