/* READY, which /readyz gives too. It needs no token, so it has only counts and fixed sentences. */
#include "codecs/json/write.h"
#include "server/commands/deferred.h"
#include "server/commands/drift.h"
#include "server/commands/handlers.h"
#include "server/reload/inspector.h"

static void add_count(string_list *reasons, size_t count, const char *one, const char *many)
{
    if (count)
        list_add(reasons, xformat("%zu %s", count, count == 1 ? one : many));
}

/* Each says why the files are not what is served. */
static void list_reasons(string_list *reasons, const struct drift *drift, enum disk_state disk)
{
    if (drift->rolled_back_to)
        list_add(reasons, xformat("A rollback to generation %llu is in force.",
                                  (unsigned long long)drift->rolled_back_to));
    if (drift->hold_reason != HOLD_NONE)
        list_add(reasons,
                 xformat("A change is held: %s.", hold_reasons[drift->hold_reason].explanation));
    add_count(reasons, drift->stale_assets, "asset serves its last good value.",
              "assets serve their last good values.");
    add_count(reasons, drift->stale_packs, "pack cannot be read, wholly or in part.",
              "packs cannot be read, wholly or in part.");
    add_count(reasons, drift->failed_assets, "asset has a definition that fails to load.",
              "assets have a definition that fails to load.");
    add_count(reasons, drift->failed_files, "pack, manifest or other file fails to load.",
              "packs, manifests or other files fail to load.");
    if (drift->has_stale_config)
        list_add(reasons,
                 xstrdup("The configuration is broken, and the last good one is in force."));
    if (drift->has_failed_reload)
        list_add(reasons, xstrdup("The last reload could not be committed."));
    if (disk == DISK_EDITED)
        list_add(reasons, xstrdup("The files have edits that are not loaded yet."));
    if (disk == DISK_UNKNOWN)
        list_add(reasons, xstrdup("The files could not be compared with what is served."));
}

static void reply_readiness(struct reply *reply, const struct services *services,
                            enum disk_state disk)
{
    struct drift drift = drift_of(services);
    string_list reasons = { 0 };
    struct buffer json = { 0 };
    list_reasons(&reasons, &drift, disk);
    buffer_add_char(&json, '{');
    json_put_bool(&json, "ready", disk == DISK_NOT_INSPECTED || !reasons.count);
    if (disk == DISK_NOT_INSPECTED)
        json_put_string(&json, "current", NULL);
    else
        json_put_bool(&json, "current", !reasons.count);
    json_put_integer(&json, "generation", (int64_t)services->registry->generation);
    json_put_bool(&json, "held", drift.hold_reason != HOLD_NONE);
    json_put_string(&json, "held_reason", hold_reasons[drift.hold_reason].name);
    json_put_bool(&json, "rolled_back", drift.rolled_back_to);
    json_put_positive(&json, "rolled_back_to", drift.rolled_back_to);
    json_put_integer(&json, "stale", (int64_t)(drift.stale_assets + drift.stale_packs));
    json_put_integer(&json, "stale_assets", (int64_t)drift.stale_assets);
    json_put_integer(&json, "stale_packs", (int64_t)drift.stale_packs);
    json_put_bool(&json, "stale_config", drift.has_stale_config);
    json_put_integer(&json, "failed_assets", (int64_t)drift.failed_assets);
    json_put_integer(&json, "failed_files", (int64_t)drift.failed_files);
    json_put_bool(&json, "reload_failing", drift.has_failed_reload);
    json_put_string(&json, "history", history_state_names[drift.history]);
    json_put_strings(&json, "reasons", &reasons);
    buffer_add_char(&json, '}');
    reply_json(reply, &json);
    string_list_clear(&reasons);
}

static void on_inspected(void *deferred, enum disk_state disk)
{
    reply_readiness(&deferred_call(deferred)->reply, deferred_session(deferred)->services, disk);
    deferred_finish(deferred);
}

void command_ready(struct call *call)
{
    struct services *services = call->services;
    if (!call->count)
        reply_readiness(&call->reply, services, DISK_NOT_INSPECTED);
    else if (text_is(call->arguments[0], "STRICT"))
        inspector_request(services->inspector, services->reloader, on_inspected,
                          call_defer(call, false));
    else
        call_fail_usage(call);
}
