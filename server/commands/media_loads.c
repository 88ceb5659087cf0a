/* The commands that give out handles. */
#include "codecs/media/hlasset.h"
#include "codecs/media/media_path.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/media_waiters.h"
#include "server/commands/services.h"
#include "server/media/guids.h"
#include "server/media/holders.h"

#define GUID_MARK TEXT("guid:")

enum {
    LOAD_OPTIONS = OPTION_TYPE | OPTION_LEASE | OPTION_WAIT | OPTION_PIXELS | OPTION_METADATA,
    STORE_OPTIONS = OPTION_TYPE | OPTION_LEASE | OPTION_WAIT | OPTION_PIXELS | OPTION_OWNER,
    /* More would hold up the loop. */
    MAX_PATHS_AT_ONCE = 10000,
};

static void hand_out(struct call *call, struct media *media, struct session *session,
                     struct text lease, struct media_asset *asset)
{
    if (media_hold(call, media, session, lease, asset))
        reply_integer(&call->reply, (int64_t)asset->handle);
}

static bool is_store(const struct call *call)
{
    return call->command->run == command_media_store;
}

static bool read_options(struct call *call, struct media_options *options)
{
    return media_read_options(call, is_store(call) ? 2 : 1,
                              is_store(call) ? STORE_OPTIONS : LOAD_OPTIONS, options);
}

static bool hand_out_when_ready(struct media *media, struct waiter *waiter)
{
    struct call *call = deferred_call(waiter->deferred);
    struct media_asset *asset = waiter->asset;
    struct media_options options;
    read_options(call, &options);
    if (options.waits && !media_asset_is_settled(asset))
        return false;
    if (options.waits && !asset->content)
        reply_error(&call->reply, "FAILED %s: %s", asset->path, asset->error);
    else
        hand_out(call, media, deferred_session(waiter->deferred), options.lease, asset);
    deferred_finish(waiter->deferred);
    return true;
}

/* Takes over the use. */
static void answer(struct call *call, const struct media_options *options,
                   struct media_asset *asset, struct error *error)
{
    struct media *media = call->services->media;
    if (!asset) {
        call_fail(call, error);
    } else if (options->waits) {
        waiters_add(call, (struct waiter){ hand_out_when_ready, asset });
    } else {
        hand_out(call, media, call->session, options->lease, asset);
        media_end_use(media, asset);
    }
}

/* The path that `guid:...` stands for, with any sub-asset, for the caller to free. */
static char *find_by_guid(const struct media *media, struct text name, struct error *error)
{
    struct text whole = name;
    struct guid guid;
    char text[GUID_TEXT_BYTES];
    media_path_cut_sub_asset(&name);
    if (!guid_parse(text_from(name, GUID_MARK.length), &guid)) {
        error_set(error, "'%.*s' is no GUID", TEXT_SHOWN(name));
        return NULL;
    }
    guid_write(text, guid);
    const struct guid_owner *owner = table_find(&media->guids, text_of(text));
    if (owner && !owner->rival)
        return xformat("%s%.*s", owner->path, TEXT_SHOWN(text_from(whole, name.length)));
    if (owner)
        error_set(error, "both %s and %s have the GUID %s; import one of them anew", owner->path,
                  owner->rival, text);
    else
        error_set(error, "no .hlasset under Common/ has the GUID %s", text);
    return NULL;
}

static struct media_asset *request(struct media *media, struct text name,
                                   const struct media_options *options, struct error *error)
{
    bool is_guid = text_starts_with(name, GUID_MARK);
    char *path = is_guid ? find_by_guid(media, name, error) : NULL;
    struct media_request request = { is_guid ? text_of(path) : name, options->type,
                                     options->depth };
    struct media_asset *asset = is_guid && !path ? NULL : media_request(media, &request, error);
    free(path);
    return asset;
}

static bool has_guids(struct media *media)
{
    if (!media->guids_are_current)
        media_request_guids(media);
    return media->guids_are_current;
}

static bool load_by_guid(struct media *media, struct waiter *waiter)
{
    struct call *call = deferred_call(waiter->deferred);
    struct media_options options;
    struct error error = { 0 };
    if (!has_guids(media))
        return false;
    read_options(call, &options);
    if ((waiter->asset = request(media, call->arguments[0], &options, &error))) {
        waiter->attempt = hand_out_when_ready;
        return hand_out_when_ready(media, waiter);
    }
    call_fail(call, &error);
    deferred_finish(waiter->deferred);
    return true;
}

void command_media_load(struct call *call)
{
    struct media_options options;
    struct error error = { 0 };
    if (!read_options(call, &options))
        return;
    if (text_starts_with(call->arguments[0], GUID_MARK))
        waiters_add(call, (struct waiter){ load_by_guid });
    else
        answer(call, &options, request(call->services->media, call->arguments[0], &options, &error),
               &error);
}

void command_media_store(struct call *call)
{
    struct media *media = call->services->media;
    struct media_options options;
    struct media_asset *owner = NULL;
    struct error error = { 0 };
    if (!read_options(call, &options) ||
        (options.owner.data && !(owner = media_read_handle(call, media, options.owner))))
        return;
    struct media_request stored = { call->arguments[0], options.type, options.depth };
    answer(call, &options, media_store(media, &stored, call->arguments[1], owner, &error), &error);
}

void command_media_find(struct call *call)
{
    struct media_options options;
    struct error error = { 0 };
    if (!media_read_options(call, 1, OPTION_TYPE | OPTION_METADATA, &options))
        return;
    const struct media_asset *asset = media_find(
        call->services->media,
        &(struct media_request){ call->arguments[0], options.type, options.depth }, &error);
    if (asset)
        reply_integer(&call->reply, (int64_t)asset->handle);
    else if (error.message)
        call_fail(call, &error);
    else
        reply_nil(&call->reply);
}

void command_batch_new(struct call *call)
{
    struct media_options options;
    struct error error = { 0 };
    if (!media_read_options(call, 0, OPTION_LEASE | OPTION_PIXELS | OPTION_METADATA, &options))
        return;
    struct media_asset *batch =
        media_new_batch(call->services->media, options.depth, session_owner(call->session), &error);
    answer(call, &options, batch, &error);
}

/* All or none. */
static bool fill_batch(struct media *media, struct waiter *waiter)
{
    struct call *call = deferred_call(waiter->deferred);
    struct media_options options = { .depth = waiter->asset->depth };
    media_asset_list *members = &waiter->gathered;
    struct error error = { 0 };
    for (size_t first = members->count; members->count + 1 < call->count;) {
        struct text name = call->arguments[members->count + 1];
        if ((text_starts_with(name, GUID_MARK) && !has_guids(media)) ||
            (members->count > first && waiter_is_out_of_time(media, waiter)))
            return false;
        struct media_asset *member = request(media, name, &options, &error);
        if (!member) {
            deferred_fail(waiter->deferred, &error);
            error_clear(&error);
            return true;
        }
        list_add(members, member);
    }
    reply_array(&call->reply, members->count);
    list_each (member, members) {
        library_hold(&media->library, waiter->asset, *member);
        reply_integer(&call->reply, (int64_t)(*member)->handle);
    }
    deferred_finish(waiter->deferred);
    return true;
}

void command_batch_add(struct call *call)
{
    struct media_asset *batch = media_read_handle(call, call->services->media, call->arguments[0]);
    if (batch && batch->type != MEDIA_BATCH) {
        reply_error(&call->reply, "WRONGTYPE %s is no batch; BATCH.NEW makes one", batch->path);
    } else if (batch && !session_may_use(call->session, batch->maker)) {
        reply_error(&call->reply,
                    "NOPERM that batch was made with other rights than this connection has");
    } else if (batch && call->count - 1 > MAX_PATHS_AT_ONCE) {
        reply_error(&call->reply,
                    "ERR limit: more than %d paths in one command; add the rest with another",
                    MAX_PATHS_AT_ONCE);
    } else if (batch) {
        library_use(&call->services->media->library, batch);
        waiters_add(call, (struct waiter){ fill_batch, batch });
    }
}
