#include "server/commands/media_arguments.h"

#include "server/commands/services.h"
#include "server/media/holders.h"

bool media_read_options(struct call *call, size_t first, unsigned allowed,
                        struct media_options *out)
{
    static const char *const names[] = { "TYPE", "LEASE", "OWNER", "WAIT", "PIXELS", "METADATA" };
    struct text *const values[] = { &out->type, &out->lease, &out->owner };
    unsigned given = 0;
    *out = (struct media_options){ 0 };
    for (size_t at = first; at < call->count; at++) {
        size_t option = 0;
        while (option < COUNT_OF(names) && !text_is(call->arguments[at], names[option]))
            option++;
        given |= 1U << option;
        if ((given & ~allowed) || (option < COUNT_OF(values) && ++at == call->count) ||
            ((given & OPTION_PIXELS) && (given & OPTION_METADATA)))
            return call_fail_usage(call);
        if (option < COUNT_OF(values))
            *values[option] = call->arguments[at];
    }
    out->waits = given & OPTION_WAIT;
    out->depth = given & OPTION_PIXELS     ? DEPTH_PIXELS
                 : given & OPTION_METADATA ? DEPTH_METADATA
                                           : DEPTH_USUAL;
    return true;
}

struct media_asset *media_read_handle(struct call *call, struct media *media, struct text handle)
{
    int64_t number;
    if (!text_to_integer(handle, &number)) {
        reply_error(&call->reply, "ERR '%.*s' is no handle; MEDIA.LOAD gives one for a path",
                    TEXT_SHOWN(handle));
        return NULL;
    }
    struct media_asset *asset = library_at(&media->library, (uint64_t)number);
    asset = asset && asset->type != MEDIA_ALLOC ? asset : NULL;
    if (!asset)
        reply_error(
            &call->reply,
            "STALE the asset of handle %.*s was collected, or is of another run; load it again",
            TEXT_SHOWN(handle));
    return asset;
}

const char *media_find_lease_owner(const struct session *session, struct text name,
                                   const struct media_asset *held)
{
    const char *own = session_owner(session);
    const char *found = own;
    table_each (const struct lease_owner, owner, &session->services->media->lease_owners) {
        const struct lease *lease = table_find(&owner->leases, name);
        if (!lease || (held && !table_find_like(&lease->holder, &held->item)) ||
            !session_may_use(session, owner->item.name.data))
            continue;
        found = owner->item.name.data;
        if (strcmp(found, own) == 0)
            break;
    }
    return found;
}

/* The lease of that name, renewed, or with none the connection's own holder. */
static struct table *read_holder(struct call *call, struct session *session, const char *owner,
                                 struct text lease)
{
    struct error error = { 0 };
    struct lease *found =
        lease.data ? lease_renew(session->services->media, owner, lease, 0, &error) : NULL;
    if (error.message)
        call_fail(call, &error);
    return found ? &found->holder : lease.data ? NULL : &session->handles;
}

bool media_hold(struct call *call, struct media *media, struct session *session, struct text lease,
                struct media_asset *asset)
{
    struct error error = { 0 };
    struct table *holder = read_holder(call, session, session_owner(session), lease);
    if (!holder)
        return false;
    if (session->may_write)
        media_asset_guard(asset);
    return holder_acquire(media, holder, asset, &error) || call_fail(call, &error);
}

static bool let_go(struct call *call, struct text lease, struct media_asset *asset)
{
    const char *owner = lease.data ? media_find_lease_owner(call->session, lease, asset) : NULL;
    struct table *holder = read_holder(call, call->session, owner, lease);
    if (!holder || holder_release(call->services->media, holder, asset))
        return holder != NULL;
    reply_error(&call->reply, "ERR this %s holds no reference to that handle",
                lease.data ? "lease" : "connection");
    return false;
}

void media_change_hold(struct call *call, struct media_asset *asset, bool adds)
{
    struct media_options options;
    if (asset && media_read_options(call, 1, OPTION_LEASE, &options) &&
        (adds ? media_hold(call, call->services->media, call->session, options.lease, asset)
              : let_go(call, options.lease, asset)))
        reply_integer(&call->reply, (int64_t)asset->hold_count);
}
