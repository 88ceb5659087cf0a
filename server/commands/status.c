#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "codecs/json/write.h"
#include "config/permissions.h"
#include "server/commands/drift.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/mirror/mirror.h"
#include "server/reload/reloader.h"

#include <math.h>

static int64_t uptime_seconds(const struct services *services)
{
    return (int64_t)((uv_now(services->loop) - services->started_ms) / 1000);
}

/* What is served, as far as the connection may read it. */
struct overview {
    bool is_confined;
    size_t assets;
    size_t stores;
    uint64_t index_digest;
};

static struct overview overview_for(const struct call *call)
{
    const struct registry *registry = call->registry;
    struct overview overview = { .is_confined = call->permissions != NULL };
    list_each (type, &registry->rules->load_order) {
        const struct store *store = &registry->stores[(*type)->number];
        if (!permissions_allow_store(call->permissions, *type))
            continue;
        overview.assets += store->served_count;
        overview.stores++;
        overview.index_digest += (*type)->indexed ? store->numbering.digest : 0;
    }
    return overview;
}

/* For texts that may name files, other stores' keys and other hosts. */
static const char *shown(const char *text, bool is_confined)
{
    return text && is_confined ? "hidden" : text;
}

static void put_mirror(struct buffer *json, struct mirror *mirror, bool is_confined)
{
    if (!mirror) {
        json_put_string(json, "publish", NULL);
        return;
    }
    struct mirror_status status = mirror_status(mirror);
    json_put_string(json, "publish", shown(status.target, is_confined));
    json_put_string(json, "publish_state", mirror_state_names[status.state]);
    json_put_integer(json, "publish_lag", (int64_t)status.lag_generations);
    json_put_integer(json, "publish_lag_ms", (int64_t)status.lag_ms);
    json_put_string(json, "publish_error", shown(status.error, is_confined));
    free(status.error);
}

static void put_drift(struct buffer *json, const struct services *services, bool is_confined)
{
    struct drift drift = drift_of(services);
    struct recorder_status history = recorder_status(services->recorder);
    json_put_string(json, "commit", commit_mode_names[services->config->commit]);
    json_put_bool(json, "held", drift.hold_reason != HOLD_NONE);
    json_put_string(json, "held_reason", hold_reasons[drift.hold_reason].name);
    json_put_bool(json, "rolled_back", drift.rolled_back_to);
    json_put_positive(json, "rolled_back_to", drift.rolled_back_to);
    json_put_integer(json, "stale", (int64_t)drift.stale_assets);
    json_put_integer(json, "stale_packs", (int64_t)drift.stale_packs);
    json_put_integer(json, "failed", (int64_t)drift.failed_assets);
    json_put_integer(json, "failed_files", (int64_t)drift.failed_files);
    json_put_bool(json, "stale_config", drift.has_stale_config);
    json_put_string(json, "history", history_state_names[drift.history]);
    json_put_string(json, "history_error", shown(history.error, is_confined));
    free(history.error);
}

static void put_snapshot(struct buffer *json, const struct keeper *keeper, bool is_confined)
{
    struct keeper_status status = keeper_status(keeper);
    json_put_string(json, "snapshot",
                    status.error      ? "failing"
                    : status.is_busy  ? "behind"
                    : status.unsealed ? "current"
                                      : "sealed");
    json_put_string(json, "snapshot_reason",
                    status.error ? shown(status.error, is_confined) : status.unsealed);
}

void command_status(struct call *call)
{
    const struct services *services = call->services;
    const struct registry *registry = call->registry;
    struct reload_status reload = reloader_status(services->reloader);
    struct overview overview = overview_for(call);
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "version", ASSETD_VERSION);
    json_put_integer(&json, "pid", uv_os_getpid());
    json_put_integer(&json, "uptime_seconds", uptime_seconds(services));
    json_put_integer(&json, "generation", (int64_t)registry->generation);
    cursor_put(&json, services->feed.run_id, registry->generation);
    json_put_integer(&json, "assets", (int64_t)overview.assets);
    json_put_integer(&json, "stores", (int64_t)overview.stores);
    json_put_integer(&json, "packs", (int64_t)registry->packs->packs.count);
    json_put_integer(&json, "errors", (int64_t)registry->problem_counts[SEVERITY_ERROR]);
    json_put_integer(&json, "warnings", (int64_t)registry->problem_counts[SEVERITY_WARNING]);
    json_put_bool(&json, "partial", registry->rules->partial);
    json_put_string(&json, "watch", reload.watch_mode);
    json_put_integer(&json, "changes_noticed", (int64_t)reload.changes_noticed);
    json_put_double(&json, "last_reload_ms", round(reload.last_milliseconds * 10) / 10);
    json_put_string(&json, "reload_error", shown(reload.last_error, overview.is_confined));
    put_drift(&json, services, overview.is_confined);
    put_snapshot(&json, services->keeper, overview.is_confined);
    json_put_string(&json, "ledger_id", call->ledger_id);
    json_put_string(&json, "index_digest", digest_show(overview.index_digest).digits);
    json_put_integer(&json, "clients", (int64_t)services->clients.all.count);
    json_put_strings(&json, "listen",
                     overview.is_confined ? &(string_list){ 0 } : &services->listeners.addresses);
    put_mirror(&json, services->mirror, overview.is_confined);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

/* Starts the section, if it was asked for. */
static bool open_section(const struct call *call, struct buffer *out, const char *title)
{
    bool is_wanted = !call->count;
    for (size_t i = 0; i < call->count; i++) {
        struct text section = call->arguments[i];
        is_wanted = is_wanted || text_is(section, title) || text_is(section, "all") ||
                    text_is(section, "default") || text_is(section, "everything");
    }
    if (is_wanted)
        buffer_format(out, "%s# %s\r\n", out->length ? "\r\n" : "", title);
    return is_wanted;
}

static void write_drift(struct buffer *out, const struct services *services)
{
    gauge_list gauges = { 0 };
    drift_list_gauges(&gauges, services);
    list_each (gauge, &gauges)
        buffer_format(out, "%s:%llu\r\n", gauge->name, (unsigned long long)gauge->value);
    list_clear(&gauges);
}

void command_info(struct call *call)
{
    const struct services *services = call->services;
    const struct registry *registry = call->registry;
    struct buffer out = { 0 };
    size_t resident = 0;
    size_t assets = overview_for(call).assets;
    if (open_section(call, &out, "Server"))
        buffer_format(&out,
                      "server_name:assetd\r\nassetd_version:" ASSETD_VERSION
                      "\r\nredis_version:" REDIS_VERSION
                      "\r\nredis_mode:standalone\r\nprocess_id:%d\r\nuptime_in_seconds:%lld\r\n",
                      (int)uv_os_getpid(), (long long)uptime_seconds(services));
    if (open_section(call, &out, "Clients"))
        buffer_format(&out, "connected_clients:%zu\r\n", services->clients.all.count);
    if (open_section(call, &out, "Memory") && uv_resident_set_memory(&resident) == 0)
        buffer_format(&out, "used_memory_rss:%zu\r\n", resident);
    if (open_section(call, &out, "Persistence"))
        buffer_format(&out, "loading:0\r\nledger_id:%s\r\n", call->ledger_id);
    if (open_section(call, &out, "Stats"))
        buffer_format(&out, "total_connections_received:%llu\r\ntotal_commands_processed:%llu\r\n",
                      (unsigned long long)services->clients.last_id,
                      (unsigned long long)services->command_count);
    if (open_section(call, &out, "Replication"))
        buffer_add_string(&out, "role:master\r\nconnected_slaves:0\r\n");
    if (open_section(call, &out, "Assets")) {
        buffer_format(&out,
                      "generation:%llu\r\nassets:%zu\r\npacks:%zu\r\nerrors:%zu\r\nwarnings:%"
                      "zu\r\nwatch:%s\r\n",
                      (unsigned long long)registry->generation, assets,
                      registry->packs->packs.count, registry->problem_counts[SEVERITY_ERROR],
                      registry->problem_counts[SEVERITY_WARNING],
                      reloader_status(services->reloader).watch_mode);
        write_drift(&out, services);
    }
    if (open_section(call, &out, "Keyspace"))
        buffer_format(&out, "db0:keys=%zu,expires=0,avg_ttl=0\r\n", assets);
    reply_text(&call->reply, buffer_text(&out));
    buffer_clear(&out);
}

static bool is_asked_for(struct call *call, const char *name)
{
    for (size_t i = 0; i < call->count; i++) {
        call->scratch->length = 0;
        if (call->arguments[i].length < 256)
            fold_append(call->scratch, call->arguments[i]);
        if (glob_match(buffer_text(call->scratch), text_of(name)))
            return true;
    }
    return false;
}

void command_config_get(struct call *call)
{
    static const char *const settings[][2] = {
        { "save", "" },     { "appendonly", "no" },         { "databases", "1" },
        { "timeout", "0" }, { "replica-read-only", "yes" }, { "slave-read-only", "yes" },
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        count += is_asked_for(call, settings[i][0]);
    reply_map(&call->reply, count);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (is_asked_for(call, settings[i][0]))
            reply_pair(&call->reply, settings[i][0], settings[i][1]);
}
