#include "server/commands/services.h"

#include "server/commands/early.h"
#include "server/commands/file_list.h"
#include "server/commands/media_waiters.h"
#include "server/commands/pubsub.h"
#include "server/mirror/mirror.h"
#include "server/reload/inspector.h"

static void on_media_progress(void *services)
{
    waiters_retry(services);
}

static bool has_subscribers(void *services)
{
    return ((const struct services *)services)->media_listeners.count > 0;
}

static void on_media_event(void *services, struct text json)
{
    pubsub_announce_media(services, json);
}

void services_init(struct services *services, uv_loop_t *loop, const struct config *config)
{
    services->loop = loop;
    services->config = shared_ref(config);

    services->started_ms = uv_now(loop);
    feed_init(&services->feed);
    courier_init(&services->courier, loop);
    change_waiters_init(&services->change_waiters, loop);
    clients_init(&services->clients, loop);
    services->clients.limits = config->limits;
    workers_init(&services->workers, loop);
    services->files = file_feed_new(loop, files_announce, services);
    services->inspector = inspector_new(loop);
    followers_init(services);
    pins_init(&services->pins, loop);
    ids_start(&services->ids, loop, config->state);
    services->media = media_new(loop, (struct media_callbacks){ .on_progress = on_media_progress,
                                                                .wants_events = has_subscribers,
                                                                .on_event = on_media_event,
                                                                .context = services });
}

static void announce(struct services *services, const struct announcement *announcement)
{
    feed_add(&services->feed, announcement->news->messages.items[0].json,
             services->config->event_history, 4 * services->config->limits.event_bytes);
    /* First, so that a plugin which reads on hearing of a change does not read its cache. */
    tracking_announce(services, announcement->touched);
    pubsub_announce(services, announcement->news);
    change_waiters_wake(services);
}

void services_commit(struct services *services, const struct commit *commit)
{
    media_follow(services->media, commit->generation, commit->edits);
    file_feed_follow(services->files, commit->generation->inventory, commit->edits,
                     commit->generation->config->media.file_bytes);
    const struct registry *served =
        commit->hold ? commit->hold->served : commit->generation->registry;
    if (!services->registry || services->registry->rules != served->rules)
        services->rules_generation = served->generation;
    shared_unref(services->config);
    shared_unref(services->registry);
    shared_unref(services->inventory);
    shared_unref(services->runtime);
    services->inventory = shared_ref(commit->generation->inventory);
    services->runtime = shared_ref(commit->generation->runtime);
    services->config = shared_ref(commit->generation->config);
    services->registry = shared_ref(served);
    shared_unref(services->hold);
    services->hold = shared_ref(commit->hold);
    services->clients.limits = services->config->limits;
    if (commit->announcement->news)
        announce(services, commit->announcement);
    keeper_follow(services->keeper, commit);
    early_end(services);
}

void services_stop(struct services *services)
{
    listeners_close(&services->listeners);
    clients_close(&services->clients);
    change_waiters_close(&services->change_waiters);
    workers_stop(&services->workers);
    media_stop(services->media);
    file_feed_stop(services->files);
    inspector_stop(services->inspector);
    courier_close(&services->courier);
    mirror_stop(services->mirror, services->loop);
    services->mirror = NULL;
    early_end(services);
    followers_close(services);
    pins_close(&services->pins);
    keeper_stop(services->keeper);
    reloader_stop(services->reloader);
}

void services_clear(struct services *services)
{
    reloader_free(services->reloader);
    inspector_free(services->inspector);
    media_free(services->media);
    file_feed_free(services->files);
    feed_clear(&services->feed);
    list_clear(&services->media_listeners);
    list_clear(&services->generators);
    list_clear(&services->waiters);
    buffer_clear(&services->scratch);

    universe_clear(&services->universe);
    shared_unref(services->hold);
    shared_unref(services->inventory);
    shared_unref(services->runtime);
    shared_unref(services->registry);
    shared_unref(services->config);
}
