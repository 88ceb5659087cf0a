/* /metrics, in Prometheus's text format. */
#include "server/commands/drift.h"
#include "server/commands/services.h"
#include "server/http/response.h"
#include "server/http/routes.h"
#include "server/media/media.h"
#include "server/mirror/mirror.h"
#include "server/reload/reloader.h"

static void describe(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_format(out, "# HELP assetd_%s %s\n# TYPE assetd_%s %s\n", name, help, name, type);
}

/* `label` may be NULL. */
static void sample(struct buffer *out, const char *name, const char *label, const char *text,
                   double value)
{
    buffer_format(out, "assetd_%s", name);
    if (label) {
        buffer_format(out, "{%s=\"", label);
        for (; *text; text++) {
            if (strchr("\\\"\n", *text))
                buffer_add_char(out, '\\');
            buffer_add_char(out, (char)(*text == '\n' ? 'n' : *text));
        }
        buffer_add_string(out, "\"}");
    }
    buffer_format(out, " %.15g\n", value);
}

static void single(struct buffer *out, const char *name, const char *help, double value)
{
    describe(out, name, text_ends_with(text_of(name), TEXT("_total")) ? "counter" : "gauge", help);
    sample(out, name, NULL, NULL, value);
}

static void write_content(struct buffer *out, const struct registry *registry)
{
    single(out, "generation", "The commit that is served.", (double)registry->generation);
    single(out, "packs", "Packs that are loaded.", (double)registry->packs->packs.count);
    describe(out, "assets", "gauge", "Assets that are served.");
    list_each (type, &registry->rules->load_order)
        sample(out, "assets", "store", (*type)->name,
               (double)registry->stores[(*type)->number].served_count);
    describe(out, "problems", "gauge", "Current problems.");
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
        sample(out, "problems", "severity", severity_name(severity),
               (double)registry->problem_counts[severity]);
}

static void write_drift(struct buffer *out, const struct services *services)
{
    gauge_list gauges = { 0 };
    drift_list_gauges(&gauges, services);
    list_each (gauge, &gauges)
        single(out, gauge->name, gauge->help, (double)gauge->value);
    list_clear(&gauges);
}

static void write_reloads(struct buffer *out, struct reload_status status)
{
    static const char *const modes[] = { "inotify", "libuv", "poll", "off" };
    const struct reload_times *times = status.times;
    describe(out, "reload_duration_seconds", "histogram",
             "From the start of a scan to its commit.");
    for (size_t i = 0; i < RELOAD_BUCKET_COUNT; i++) {
        char *bound = xformat("%g", reload_bucket_seconds[i]);
        sample(out, "reload_duration_seconds_bucket", "le", bound, (double)times->within[i]);
        free(bound);
    }
    sample(out, "reload_duration_seconds_bucket", "le", "+Inf", (double)times->count);
    sample(out, "reload_duration_seconds_sum", NULL, NULL, times->total_seconds);
    sample(out, "reload_duration_seconds_count", NULL, NULL, (double)times->count);
    single(out, "reload_failures_total", "Reloads that could not be committed.",
           (double)times->failures);
    describe(out, "watch_mode", "gauge", "1 for the way in which edits are noticed.");
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        sample(out, "watch_mode", "mode", modes[i], strcmp(modes[i], status.watch_mode) == 0);
}

static void write_clients(struct buffer *out, const struct services *services)
{
    size_t http = 0;
    list_each (client, &services->clients.all)
        http += strcmp((*client)->protocol->name, "http") == 0;
    describe(out, "clients", "gauge", "Open connections.");
    sample(out, "clients", "protocol", "resp", (double)(services->clients.all.count - http));
    sample(out, "clients", "protocol", "http", (double)http);
    single(out, "connections_total", "Connections that were accepted.",
           (double)services->clients.last_id);
    single(out, "commands_total", "Commands that were run.", (double)services->command_count);
    single(out, "lookups_total", "Addresses whose value, index or tag set was asked for.",
           (double)services->lookup_count);
}

static void write_memory(struct buffer *out, const struct services *services)
{
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    single(out, "memory_resident_bytes", "Of the daemon, without its decoding processes.",
           (double)resident);
    single(out, "memory_client_bytes", "Unfinished requests and unread replies.",
           (double)services->clients.held_bytes);
    single(out, "memory_media_bytes", "Loaded media, and allocs.",
           (double)services->media->library.bytes);
    single(out, "memory_world_bytes", "Worlds, open queries and resources.",
           (double)services->universe.bytes);
}

static void write_mirror(struct buffer *out, struct mirror *mirror)
{
    struct mirror_status status = mirror_status(mirror);
    describe(out, "publish_state", "gauge", "1 for the state of the mirror.");
    for (enum mirror_state state = 0; state < MIRROR_STATE_COUNT; state++)
        sample(out, "publish_state", "state", mirror_state_names[state], state == status.state);
    single(out, "publish_lag_generations", "Commits that the mirror is not known to have.",
           (double)status.lag_generations);
    single(out, "publish_lag_seconds", "Since the mirror was last known to be current.",
           (double)status.lag_ms / 1000);
    free(status.error);
}

void serve_metrics(const struct visit *visit)
{
    const struct services *services = visit->exchange->session.services;
    struct buffer out = { 0 };
    if (!visit->exchange->session.may_read) {
        respond_refusal(visit->exchange, TEXT("NOAUTH Authentication required."));
        return;
    }
    describe(&out, "build_info", "gauge", "The version.");
    sample(&out, "build_info", "version", ASSETD_VERSION, 1);
    single(&out, "uptime_seconds", "Since the start.",
           (double)(uv_now(services->loop) - services->started_ms) / 1000);
    write_content(&out, services->registry);
    write_drift(&out, services);
    write_reloads(&out, reloader_status(services->reloader));
    write_clients(&out, services);
    write_memory(&out, services);
    if (services->mirror)
        write_mirror(&out, services->mirror);
    respond(visit->exchange,
            (struct response){ .type = "text/plain; version=0.0.4; charset=utf-8" },
            buffer_text(&out));
    buffer_clear(&out);
}
