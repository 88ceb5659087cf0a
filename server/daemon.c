#include "server/daemon.h"

#include "config/trust.h"
#include "packs/disk/files.h"
#include "server/commands/services.h"
#include "server/http/exchange.h"
#include "server/load/reconfigure.h"
#include "server/mirror/mirror.h"
#include "server/net/handover.h"
#include "server/os/log.h"
#include "server/os/process.h"
#include "server/os/signals.h"
#include "server/resp/connection.h"
#include "server/state/state.h"

struct daemon {
    uv_loop_t loop;
    const struct config *first_config;
    struct state *state;
    struct recorder *recorder;
    struct keeper *keeper;
    struct services services;
    struct resp_server resp;
    struct signals signals;
    struct handover handover;
    struct seal_inputs seal_inputs;
    uv_async_t seal_opened;
    _Atomic(struct sealed_snapshot *) sealed; /* On its way from the first load's thread. */
    bool is_stopping;
    enum exit_status status;
};

static enum exit_status status_for(const struct error *error)
{
    return error->kind == ERROR_LOCKED ? EXIT_BUSY : EXIT_USAGE;
}

static void stop(struct daemon *daemon, enum exit_status status)
{
    daemon->is_stopping = true;
    daemon->status = status;
    service_notify(SERVICE_STOPPING);
    services_stop(&daemon->services);
    signals_close(&daemon->signals);
}

static void on_handed_over(void *context)
{
    stop(context, EXIT_FINE);
}

static void on_stop_signal(void *context, const char *signal_name)
{
    struct daemon *daemon = context;
    if (daemon->handover.has_begun)
        return;
    log_line("stopping on %s", signal_name);
    daemon->handover = (struct handover){ .listeners = &daemon->services.listeners,
                                          .clients = &daemon->services.clients,
                                          .on_done = on_handed_over,
                                          .context = daemon };
    handover_begin(&daemon->handover);
}

/* A pipe will do at the start, but the loop must not wait for one. */
static bool can_be_read_again(const char *path, struct error *error)
{
    return !path || path_kind(path, LINKS_FOLLOWED) != PATH_OTHER ||
           error_set(error, "%s is a pipe or a device, which is read only at the start", path);
}

static void renew_tokens(struct daemon *daemon, const struct config *config)
{
    struct error error = { 0 };
    bool ok =
        trust_check_passwords(config, &error) && can_be_read_again(config->token_file, &error);
    table_each (const struct permissions, permissions, &config->permissions)
        ok = ok && can_be_read_again(permissions->file, &error);
    if (!ok || !tokens_load(&daemon->services.tokens, config, &error))
        log_line("error: %s; the last token stays in force", error.message);
    error_clear(&error);
}

/* Even after a failure, since the last generation is still served. */
static void on_reloaded(void *context, const struct change_set *changes, const struct error *error)
{
    (void)changes;
    (void)error;
    if (!((const struct daemon *)context)->is_stopping)
        service_notify(SERVICE_READY);
}

static void on_reload_signal(void *context)
{
    struct daemon *daemon = context;
    renew_tokens(daemon, daemon->services.config);
    service_notify(SERVICE_RELOADING);
    reloader_request(daemon->services.reloader,
                     &(struct reload_request){ .done = on_reloaded, .context = daemon });
}

static void on_connection(void *context, uv_stream_t *server, enum endpoint_kind kind,
                          bool is_local)
{
    struct daemon *daemon = context;
    struct arrival arrival = { .protocol = &resp_protocol,
                               .context = &daemon->resp,
                               .is_tcp = kind != ENDPOINT_UNIX,
                               .is_local = is_local };
    if (kind == ENDPOINT_HTTP) {
        arrival.protocol = &http_protocol;
        arrival.context = &daemon->services;
    }
    client_accept(&daemon->services.clients, server, &arrival);
}

static void open_for_clients(struct daemon *daemon)
{
    struct listeners *listeners = &daemon->services.listeners;
    struct error error = { 0 };
    listeners->on_connection = on_connection;
    listeners->context = daemon;
    if (listeners_open(listeners, &daemon->loop, daemon->first_config, &error)) {
        struct buffer addresses = { 0 };
        list_each (address, &listeners->addresses)
            buffer_format(&addresses, "%s%s", addresses.length ? " and " : "", *address);
        log_line("ready: listening on %s", buffer_string(&addresses));
        service_notify(SERVICE_READY);
        list_each (address, &listeners->addresses)
            if (text_starts_with(text_of(*address), TEXT("http:")))
                log_line("the console is at http://%s/", *address + strlen("http:"));
        buffer_clear(&addresses);
    } else {
        log_line("error: %s", error.message);
        stop(daemon, status_for(&error));
    }
    error_clear(&error);
}

static void follow_config(struct daemon *daemon, const struct config *config)
{
    if (!text_equal(blob_text(config->yaml), blob_text(daemon->services.config->yaml))) {
        string_list fixed = { 0 };
        log_line("the edited %s is in force", config->file);
        reconfigure_list_fixed(&fixed, config, daemon->first_config);
        list_each (name, &fixed)
            log_line("warning: the new value of `%s` takes effect at the next start", *name);
        string_list_clear(&fixed);
        renew_tokens(daemon, config);
    }
    log_set_json(config->log_format == LOG_JSON);
}

static void update_mirror(struct services *services, const struct commit *commit)
{
    const struct publish_target *target = &services->config->publish;
    if (services->mirror && mirror_has_target(services->mirror, target)) {
        if (commit->announcement->news)
            mirror_add(services->mirror, commit->changes, commit->announcement);
        return;
    }
    struct publisher_identity identity = { services->ledger_id, services->feed.run_id };
    mirror_stop(services->mirror, services->loop);
    services->mirror =
        target->host ? mirror_start(services->config, services->registry, identity) : NULL;
}

static void on_commit(void *context, const struct commit *commit)
{
    struct daemon *daemon = context;
    struct services *services = &daemon->services;
    if (commit->generation->config != services->config)
        follow_config(daemon, commit->generation->config);
    services_commit(services, commit);
    if (!services->listeners.addresses.count)
        open_for_clients(daemon);
    if (!daemon->is_stopping)
        update_mirror(services, commit);
}

static void open_seal(void *context, const struct load *load)
{
    struct daemon *daemon = context;
    atomic_store(&daemon->sealed, seal_open(&daemon->seal_inputs, load));
    uv_async_send(&daemon->seal_opened);
}

static void on_seal_opened(uv_async_t *handle)
{
    struct daemon *daemon = handle->data;
    struct services *services = &daemon->services;
    struct sealed_snapshot *sealed = atomic_exchange(&daemon->sealed, NULL);
    if (!sealed || services->registry || daemon->is_stopping) {
        shared_unref(sealed);
        return;
    }
    services->early.snapshot = sealed;
    keeper_offer(services->keeper, sealed->file);
    log_line("snapshot: nothing has changed, so it answers lookups while the packs are loaded");
    open_for_clients(daemon);
}

static void on_failed_start(void *daemon, const struct error *error)
{
    stop(daemon, status_for(error));
}

static void on_batch(void *context)
{
    generators_deliver(&((struct daemon *)context)->services);
}

static void serve(struct daemon *daemon, const struct config_request *command_line)
{
    struct services *services = daemon->resp.services = &daemon->services;
    if (uv_loop_init(&daemon->loop) != 0)
        out_of_memory();
    daemon->signals = (struct signals){ .on_stop = on_stop_signal,
                                        .on_reload = on_reload_signal,
                                        .context = daemon };
    signals_start(&daemon->signals, &daemon->loop);
    services_init(services, &daemon->loop, daemon->first_config);
    services->ledger_id = state_ledger_id(daemon->state);
    services->recorder = daemon->recorder =
        recorder_new(daemon->first_config->state, services->ledger_id);
    daemon->seal_inputs = (struct seal_inputs){ .folder = daemon->first_config->state,
                                                .command_line = command_line,
                                                .state = daemon->state,
                                                .recorder = daemon->recorder,
                                                .program = seal_identify_program() };
    daemon->keeper = services->keeper =
        keeper_new(&daemon->loop, &(struct keeper_options){ .inputs = daemon->seal_inputs,
                                                            .on_progress = followers_wake,
                                                            .context = services });
    /* The first load may use it until the loop ends, so it must not keep the loop going. */
    uv_async_init(&daemon->loop, &daemon->seal_opened, on_seal_opened);
    uv_unref((uv_handle_t *)&daemon->seal_opened);
    daemon->seal_opened.data = daemon;
    services->reloader = reloader_start(&daemon->loop, &(struct reloader_options){
                                                           .config = daemon->first_config,
                                                           .command_line = command_line,
                                                           .state = daemon->state,
                                                           .recorder = daemon->recorder,
                                                           .run_id = services->feed.run_id,
                                                           .on_commit = on_commit,
                                                           .on_failed_start = on_failed_start,
                                                           .on_batch = on_batch,
                                                           .before_first_scan = open_seal,
                                                           .context = daemon,
                                                       });
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_close((uv_handle_t *)&daemon->seal_opened, NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    shared_unref(atomic_load(&daemon->sealed));
    uv_loop_close(&daemon->loop);
    resp_server_clear(&daemon->resp);
    services_clear(services);
}

enum exit_status daemon_run(const struct config *config, const struct config_request *command_line)
{
    struct daemon daemon = { .first_config = config, .status = EXIT_USAGE };
    struct error error = { 0 };
    struct listeners *listeners = &daemon.services.listeners;
    bool has_inherited = inherited_take(&listeners->inherited, &error);
    process_prepare_to_serve();
    log_set_json(config->log_format == LOG_JSON);
    log_start();
    if (has_inherited && trust_check_serving(config, &error) &&
        tokens_load(&daemon.services.tokens, config, &error) &&
        listeners_check(listeners, config, &error) &&
        (daemon.state = state_open(config, NULL, &error))) {
        serve(&daemon, command_line);
    } else {
        log_line("error: %s", error.message);
        daemon.status = status_for(&error);
    }

    error_clear(&error);
    recorder_free(daemon.recorder);
    keeper_finish(daemon.keeper);
    listeners_close(listeners);
    state_close(daemon.state);
    tokens_clear(&daemon.services.tokens);
    log_stop();
    return daemon.status;
}
