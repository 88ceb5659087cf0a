#include "server/media/holders.h"

enum {
    MAX_LEASES = 10000,
    MAX_LEASE_NAME_BYTES = 200,
    HOLDINGS_PER_HANDLE = 4,
};

/* However large its count, it is one use of the asset. */
struct holding {
    struct item item; /* By the asset's key, which lasts as long as it is held. */
    struct media_asset *asset;
    size_t count;
};

bool holder_acquire(struct media *media, struct table *holder, struct media_asset *asset,
                    struct error *error)
{
    struct holding *holding = table_find_like(holder, &asset->item);
    if (!holding) {
        if (media->holding_count >= HOLDINGS_PER_HANDLE * media_settings_of(media)->handles)
            return error_set(error, "limit: clients hold %d times media.handles",
                             HOLDINGS_PER_HANDLE);
        holding = table_adopt(holder, item_new_like(sizeof *holding, &asset->item, NULL));
        holding->asset = asset;
        media->holding_count++;
        library_use(&media->library, asset);
    }
    asset->hold_count++;
    holding->count++;
    return true;
}

bool holder_release(struct media *media, struct table *holder, struct media_asset *asset)
{
    struct holding *holding = table_find_like(holder, &asset->item);
    if (!holding)
        return false;
    asset->hold_count--;
    if (!--holding->count) {
        table_remove(holder, &asset->item);
        media->holding_count--;
        media_end_use(media, asset);
    }
    return true;
}

void holder_release_all(struct media *media, struct table *holder)
{
    table_each (const struct holding, holding, holder) {
        holding->asset->hold_count -= holding->count;
        media_end_use(media, holding->asset);
    }
    media->holding_count -= holder->count;
    table_clear(holder);
}

static void lease_clear(void *object)
{
    table_clear(&((struct lease *)object)->holder);
}

static void lease_owner_clear(void *object)
{
    table_clear(&((struct lease_owner *)object)->leases);
}

static struct lease_owner *reach_owner(struct media *media, const char *name)
{
    struct lease_owner *owner = table_find(&media->lease_owners, text_of(name));
    return owner ? owner
                 : table_adopt(&media->lease_owners,
                               item_new(sizeof *owner, text_of(name), lease_owner_clear));
}

struct lease *lease_renew(struct media *media, const char *owner_name, struct text name,
                          size_t timeout_ms, struct error *error)
{
    struct lease_owner *owner = reach_owner(media, owner_name);
    struct lease *lease = table_find(&owner->leases, name);
    if (!lease &&
        (owner->leases.count >= MAX_LEASES || !text_is_plain(name, MAX_LEASE_NAME_BYTES))) {
        error_set(error, "limit: at most %d leases, with names of 1 to %d bytes of text",
                  MAX_LEASES, MAX_LEASE_NAME_BYTES);
        return NULL;
    }
    if (!lease) {
        lease = table_adopt(&owner->leases, item_new(sizeof *lease, name, lease_clear));
        lease->owner = owner;
        lease->timeout_ms = DEFAULT_LEASE_MS;
    }
    lease->timeout_ms = timeout_ms ? timeout_ms : lease->timeout_ms;
    lease->ends_ms = media_now(media) + lease->timeout_ms;
    media_wake_at(media, lease->ends_ms);
    return lease;
}

size_t leases_count(const struct media *media)
{
    size_t count = 0;
    table_each (const struct lease_owner, owner, &media->lease_owners)
        count += owner->leases.count;
    return count;
}

void lease_end(struct media *media, struct lease *lease)
{
    holder_release_all(media, &lease->holder);
    table_remove(&lease->owner->leases, &lease->item);
}

static void expire(struct media *media, const struct lease_owner *owner)
{
    struct table all = table_share(&owner->leases);
    table_each (struct lease, lease, &all) {
        if (lease->ends_ms <= media_now(media))
            lease_end(media, lease);
        else
            media_wake_at(media, lease->ends_ms);
    }
    table_clear(&all);
}

void leases_expire(struct media *media)
{
    table_each (const struct lease_owner, owner, &media->lease_owners)
        expire(media, owner);
}
