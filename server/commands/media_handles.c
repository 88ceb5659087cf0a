/* The commands that ask about handles, and count their references. */
#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/media_waiters.h"
#include "server/commands/services.h"
#include "server/media/holders.h"

static struct media_asset *first_handle(struct call *call)
{
    return media_read_handle(call, call->services->media, call->arguments[0]);
}

static void reply_info(struct call *call, struct media *media, const struct media_asset *asset)
{
    struct buffer json = { 0 };
    media_describe(media, asset, &json);
    reply_json(&call->reply, &json);
}

void command_media_info(struct call *call)
{
    const struct media_asset *asset = first_handle(call);
    if (asset)
        reply_info(call, call->services->media, asset);
}

void command_media_state(struct call *call)
{
    const struct media_asset *asset = first_handle(call);
    if (asset)
        reply_string(&call->reply, media_state_name(asset));
}

void command_media_path(struct call *call)
{
    const struct media_asset *asset = first_handle(call);
    if (asset)
        reply_string(&call->reply, *asset->path ? asset->path : NULL);
}

static bool describe_when_settled(struct media *media, struct waiter *waiter)
{
    if (!media_asset_is_settled(waiter->asset) &&
        (!waiter->deadline_ms || media_now(media) < waiter->deadline_ms))
        return false;
    reply_info(deferred_call(waiter->deferred), media, waiter->asset);
    deferred_finish(waiter->deferred);
    return true;
}

void command_media_wait(struct call *call)
{
    struct media *media = call->services->media;
    struct media_asset *asset = first_handle(call);
    int64_t timeout = 0;
    if (!asset || (call->count > 1 && !call_milliseconds(call, call->arguments[1], &timeout)))
        return;
    library_use(&media->library, asset);
    waiters_add(call, (struct waiter){ describe_when_settled, asset,
                                       timeout ? media_now(media) + (uint64_t)timeout : 0 });
}

void command_media_acquire(struct call *call)
{
    media_change_hold(call, first_handle(call), true);
}

void command_media_release(struct call *call)
{
    media_change_hold(call, first_handle(call), false);
}

void command_media_lease(struct call *call)
{
    struct media *media = call->services->media;
    struct error error = { 0 };
    int64_t timeout_ms = 0;
    if (call->count > 1 && !call_milliseconds(call, call->arguments[1], &timeout_ms))
        return;
    struct text name = call->arguments[0];
    bool ends = call->count > 1 && !timeout_ms;
    const char *owner =
        ends ? media_find_lease_owner(call->session, name, NULL) : session_owner(call->session);
    struct lease *lease = lease_renew(media, owner, name, (size_t)timeout_ms, &error);
    if (!lease) {
        call_fail(call, &error);
        return;
    }
    reply_integer(&call->reply, (int64_t)lease->holder.count);
    if (ends)
        lease_end(media, lease);
}

void command_media_unload(struct call *call)
{
    struct media_asset *asset = first_handle(call);
    if (asset && (asset->parent || asset->type == MEDIA_BATCH))
        reply_error(&call->reply, "WRONGTYPE %s",
                    asset->parent ? "a sub-asset is unloaded with its parent"
                                  : "a batch can only be released");
    else if (asset && asset->is_guarded && !call->session->may_write)
        reply_error(&call->reply,
                    "NOPERM a client with more rights has used %s, so unloading it needs a token",
                    asset->path);
    else if (asset)
        reply_integer(&call->reply, media_unload(call->services->media, asset));
}

void command_media_collect(struct call *call)
{
    reply_integer(&call->reply, (int64_t)media_collect(call->services->media, UINT64_MAX));
}

void command_media_status(struct call *call)
{
    const struct media *media = call->services->media;
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_integer(&json, "handles", (int64_t)media->library.by_full_name.count);
    json_put_integer(&json, "bytes", (int64_t)media->library.bytes);
    json_put_integer(&json, "budget_bytes", (int64_t)media_settings_of(media)->budget_bytes);
    json_put_integer(&json, "loads", (int64_t)media->job_count);
    json_put_integer(&json, "leases", (int64_t)leases_count(media));
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}
