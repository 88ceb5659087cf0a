/* A live view, as the game's threads see it. */
#include "clients/c/failure.h"
#include "clients/c/live/follower.h"
#include "clients/c/name.h"

#include <stdlib.h>

struct assetd_live {
    struct live_edition *edition; /* NULL until a tick has brought content. */
    struct live_follower *follower;
};

struct assetd_live *assetd_live_open(struct assetd_options options, struct assetd_live_options live,
                                     struct assetd_error *error)
{
    if (!live.store || !*live.store) {
        error_set(error, "USAGE", "a live view needs a store");
        return NULL;
    }
    struct assetd_live *view = allocated(calloc(1, sizeof *view), error);
    if (view && (view->follower = allocated(malloc(sizeof *view->follower), error)) &&
        live_follower_start(view->follower, options, live, error))
        return view;
    assetd_live_close(view, NULL);
    return NULL;
}

bool assetd_live_close(struct assetd_live *view, struct assetd_error *error)
{
    struct live_follower *follower = view ? view->follower : NULL;
    /* The fork may have caught the thread in the middle of anything. */
    if (!view || (follower && handover_is_forked(&follower->handover, NULL)))
        return true;
    bool ok = !follower || live_follower_stop(follower, error);
    parcel_free((struct parcel *)view->edition);
    free(follower);
    free(view);
    return ok;
}

static bool await_offer(struct live_follower *follower, int64_t deadline,
                        struct assetd_error *error)
{
    struct handover *handover = &follower->handover;
    uint64_t wait = ++follower->last_wait;
    for (;; handover_await_news(handover, ms_until(deadline))) {
        handover_read_news(handover);
        bool is_late = !ms_until(deadline);
        bool is_final = is_late || !follower->has_daemon || follower->failed_wait == wait;
        struct assetd_error last = handover_last_error(handover);
        if (handover->offered)
            return true;
        if (is_final && last.code[0] && !error_is_outage(&last) &&
            !assetd_error_is(&last, "EXPIRED"))
            return error_set(error, last.code, "%s", last.message);
        if (is_late)
            return error_set(error, "TIMEOUT", "the view has no content yet%s%s",
                             last.code[0] ? ": " : "", last.message);
    }
}

bool assetd_live_wait(struct assetd_live *view, unsigned timeout_ms, struct assetd_error *error)
{
    struct handover *handover = &view->follower->handover;
    if (view->edition)
        return true;
    if (handover_is_forked(handover, error))
        return false;
    bool ok = await_offer(view->follower, now_ms() + timeout_ms, error);
    /* The news that it has read is still news to the tick. */
    handover_tell(handover);
    return ok;
}

struct assetd_changes assetd_live_tick(struct assetd_live *view)
{
    struct handover *handover = &view->follower->handover;
    struct parcel *newer = handover_has_news(handover) && !handover_is_forked(handover, NULL)
                               ? handover_take(handover)
                               : NULL;
    if (!newer)
        return (struct assetd_changes){ 0 };
    if (view->edition)
        handover_give_back(handover, &view->edition->parcel);
    view->edition = (struct live_edition *)newer;
    return view->edition->changes;
}

int assetd_live_descriptor(const struct assetd_live *view)
{
    return view->follower->handover.news;
}

static bool give(const struct live_entry *entry, struct assetd_asset *asset)
{
    *asset = (struct assetd_asset){ .index = ASSETD_NO_INDEX };
    if (entry) {
        asset->json = entry->json.data;
        asset->length = entry->json.length;
        asset->key = entry->key;
    }
    return entry != NULL;
}

enum assetd_outcome assetd_live_get(const struct assetd_live *view, const char *key,
                                    struct assetd_asset *asset)
{
    struct folded_name name;
    enum assetd_outcome outcome = view->edition ? ASSETD_NO_MEMORY : ASSETD_NO_SNAPSHOT;
    give(NULL, asset);
    name_init(&name);
    if (view->edition && name_add_folded(&name, text_of(key))) {
        name.data[name.length] = '\0';
        outcome = give(live_contents_find(&view->edition->contents, name.data), asset)
                      ? ASSETD_FOUND
                      : ASSETD_MISSING;
    }
    name_clear(&name);
    return outcome;
}

size_t assetd_live_count(const struct assetd_live *view)
{
    return live_edition_contents(view->edition)->count;
}

bool assetd_live_at(const struct assetd_live *view, size_t place, struct assetd_asset *asset)
{
    return give(live_contents_at(live_edition_contents(view->edition), place), asset);
}

struct assetd_live_status assetd_live_describe(const struct assetd_live *view)
{
    const struct live_edition *edition = view->edition;
    struct live_follower *follower = view->follower;
    struct assetd_live_status status = { .origin = edition ? edition->origin : ASSETD_ORIGIN_NONE };
    if (edition)
        memcpy(status.cursor, edition->cursor, sizeof status.cursor);
    if (handover_is_forked(&follower->handover, &status.last_error))
        return status;
    if (!live_follower_is_held_up(follower, &status.last_error)) {
        status.is_live = edition && edition->contact && edition->contact == follower->contact;
        status.last_error = handover_last_error(&follower->handover);
    }
    handover_copy_error(&follower->handover, &status.file_error, &follower->file_error);
    return status;
}
