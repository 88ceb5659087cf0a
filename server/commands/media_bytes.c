#include "server/commands/media_bytes.h"

#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/media_waiters.h"
#include "server/commands/services.h"

static bool names_revision(const struct call *call)
{
    return call->command->run == command_media_read && call->count > 2 &&
           text_is(call->arguments[call->count - 2], "REVISION");
}

/* The arguments after the first, as an offset and a length. */
static bool read_range(struct call *call, struct text *bytes)
{
    int64_t range[2] = { 0, INT64_MAX };
    size_t count = call->count - (names_revision(call) ? 2 : 0);
    if (count > 1 + COUNT_OF(range))
        return call_fail_usage(call);
    for (size_t i = 1; i < count; i++) {
        if (!text_to_integer(call->arguments[i], &range[i - 1]) || range[i - 1] < 0) {
            reply_error(&call->reply, "ERR the offset and the length must be whole numbers from 0");
            return false;
        }
    }
    *bytes = text_from(*bytes, (size_t)range[0] < bytes->length ? (size_t)range[0] : bytes->length);
    bytes->length = (size_t)range[1] < bytes->length ? (size_t)range[1] : bytes->length;
    return true;
}

static void reply_range(struct call *call)
{
    struct text bytes = blob_text(call->subject);
    read_range(call, &bytes);
    if (bytes.length < call->reply.max_bytes)
        reply_bytes(&call->reply, bytes);
    else
        reply_error(&call->reply,
                    "ERR limit: %zu bytes are too many for one reply; read them in ranges "
                    "(limits.client_queue_bytes)",
                    bytes.length);
}

static void send_data(struct deferred *deferred, const struct blob *data)
{
    struct call *call = deferred_call(deferred);
    struct text bytes = blob_text(data);
    call->subject = shared_ref(data);
    read_range(call, &bytes);
    if (bytes.length > SLOW_BYTE_COUNT) {
        deferred_run(deferred, reply_range, NULL);
    } else {
        reply_range(call);
        deferred_finish(deferred);
    }
}

static bool reply_no_data(struct waiter *waiter)
{
    struct reply *reply = &deferred_call(waiter->deferred)->reply;
    const struct media_asset *asset = waiter->asset;
    if (asset->error)
        reply_error(reply, "FAILED %s: %s", asset->path, asset->error);
    else if (asset->content || asset->type == MEDIA_BATCH)
        reply_error(reply, "WRONGTYPE a %s has no bytes of its own; MEDIA.INFO describes it",
                    media_type_names[asset->type]);
    else
        reply_error(reply, "UNLOADED %s; load it again", asset->path);
    deferred_finish(waiter->deferred);
    return true;
}

/* Leaves `revision` alone if the call names none. */
static bool read_revision(struct call *call, int64_t *revision)
{
    if (!names_revision(call) || text_to_integer(call->arguments[call->count - 1], revision))
        return true;
    reply_error(&call->reply, "ERR the revision must be a whole number, as MEDIA.INFO gives it");
    return false;
}

static bool refuse_other_revision(struct waiter *waiter)
{
    struct call *call = deferred_call(waiter->deferred);
    const struct media_asset *asset = waiter->asset;
    int64_t wanted = asset->revision;
    read_revision(call, &wanted);
    if (wanted == asset->revision)
        return false;
    reply_error(&call->reply, "CONFLICT %s is at revision %u; ask MEDIA.INFO for its facts again",
                asset->path, asset->revision);
    deferred_finish(waiter->deferred);
    return true;
}

static bool read_when_ready(struct media *media, struct waiter *waiter)
{
    struct media_asset *asset = waiter->asset;
    if (asset->type != MEDIA_BATCH && !media_asset_is_settled(asset))
        return false;
    if (asset->content && refuse_other_revision(waiter))
        return true;
    if (asset->content && asset->content->data) {
        send_data(waiter->deferred, asset->content->data);
        return true;
    }
    /* A reload in between is a new image, which has not been asked for. */
    if (!asset->content || asset->type != MEDIA_TEXTURE || (waiter->has_asked && asset->error))
        return reply_no_data(waiter);
    waiter->has_asked = true;
    media_request_pixels(media, asset);
    return false;
}

void command_media_read(struct call *call)
{
    struct media *media = call->services->media;
    struct media_asset *asset = media_read_handle(call, media, call->arguments[0]);
    if (!asset || !read_range(call, &(struct text){ "", 0 }) ||
        !read_revision(call, &(int64_t){ 0 }))
        return;
    library_use(&media->library, asset);
    waiters_add(call, (struct waiter){ read_when_ready, asset });
}

static void reply_file_info(struct reply *reply, const struct media_asset *file)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "path", file->path);
    json_put_string(&json, "pack", file->origin->pack);
    json_put_integer(&json, "size", (int64_t)file->origin->size);
    json_put_string(&json, "sha256", file->origin->sha256);
    buffer_add_char(&json, '}');
    reply_json(reply, &json);
}

static void lent_file_clear(void *object)
{
    shared_unref(((struct lent_file *)object)->bytes);
}

struct lent_file *lent_file_new(void)
{
    return shared_new(sizeof(struct lent_file), lent_file_clear);
}

static void lend(struct call *call, const struct media_asset *file)
{
    struct lent_file *lent = call->subject;
    lent->bytes = shared_ref(file->content->data);
    memcpy(lent->sha256, file->origin->sha256, sizeof lent->sha256);
    reply_ok(&call->reply);
}

static bool answer_for_file(struct media *media, struct waiter *waiter)
{
    struct call *call = deferred_call(waiter->deferred);
    struct media_asset *file = waiter->asset;
    if (!media_asset_is_settled(file))
        return false;
    if (file->origin && file->origin->is_missing)
        reply_nil(&call->reply);
    else if (!file->content || !file->origin || file->error)
        return reply_no_data(waiter);
    else if (call->subject)
        lend(call, file);
    else if (call->command->run == command_file_get)
        return read_when_ready(media, waiter);
    else
        reply_file_info(&call->reply, file);
    deferred_finish(waiter->deferred);
    return true;
}

static void wait_for_file(struct call *call)
{
    struct error error = { 0 };
    struct media_asset *file = media_request(
        call->services->media, &(struct media_request){ call->arguments[0], TEXT("raw") }, &error);
    if (file)
        waiters_add(call, (struct waiter){ answer_for_file, file });
    else
        call_fail(call, &error);
}

void command_file_get(struct call *call)
{
    if (read_range(call, &(struct text){ "", 0 }))
        wait_for_file(call);
}

void command_file_info(struct call *call)
{
    wait_for_file(call);
}
