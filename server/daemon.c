#include "server/daemon.h"

#include "server/log.h"
#include "server/reload/reloader.h"
#include "server/reload/state.h"
#include "server/token.h"

static const int handled_signals[] = { SIGHUP, SIGINT, SIGTERM };

void daemon_stop(struct daemon *daemon, enum exit_status status)
{
    if (daemon->is_stopping)
        return;
    daemon->is_stopping = true;
    daemon->status = status;
    listeners_close(&daemon->listeners);
    clients_close(&daemon->clients);
    reloader_stop(daemon->reloader);
    /* They stay open until the end, or a second signal would kill the process halfway. */
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++)
        uv_unref((uv_handle_t *)&daemon->signals[i]);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct daemon *daemon = handle->data;
    if (daemon->is_stopping)
        return;
    if (number == SIGHUP) {
        reloader_rescan(daemon->reloader, NULL, NULL);
        return;
    }
    log_line("stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    daemon_stop(daemon, EXIT_FINE);
}

static void open_for_clients(struct daemon *daemon)
{
    struct error error = { 0 };
    if (listeners_open(&daemon->listeners, daemon, &error)) {
        struct buffer addresses = { 0 };
        list_each (address, &daemon->listeners.addresses)
            buffer_format(&addresses, "%s%s", addresses.length ? " and " : "", *address);
        log_line("ready: listening on %s", buffer_string(&addresses));
        buffer_clear(&addresses);
    } else {
        log_line("error: %s", error.message);
        daemon_stop(daemon, EXIT_USAGE);
    }
    error_clear(&error);
}

void daemon_committed(struct daemon *daemon, const struct change_set *changes)
{
    (void)changes;
    if (!daemon->listeners.addresses.count)
        open_for_clients(daemon);
}

static bool prepare(struct daemon *daemon, struct error *error)
{
    const struct config *config = daemon->config;
    if (config->token_file && !(daemon->token = token_read(config->token_file, error)))
        return false;
    if (!listeners_check(config, error) || !(daemon->state = state_open(config, error)))
        return false;
    struct registry *empty = registry_new(config->rules);
    daemon->registry = empty;
    return state_load_indexes(daemon->state, empty, error);
}

static void serve(struct daemon *daemon)
{
    if (uv_loop_init(&daemon->loop) != 0)
        out_of_memory();
    daemon->started_ms = uv_now(&daemon->loop);
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], on_signal, handled_signals[i]);
    }
    clients_init(&daemon->clients, daemon);
    daemon->reloader = reloader_start(daemon);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon->loop);
    reloader_free(daemon->reloader);
}

enum exit_status daemon_run(const struct config *config)
{
    struct daemon daemon = { .config = shared_ref(config), .status = EXIT_USAGE };
    struct error error = { 0 };
    signal(SIGPIPE, SIG_IGN);
    /* So that a limit on file size fails one write to the ledger, and not the process. */
    signal(SIGXFSZ, SIG_IGN);
    log_start();
    list_each (warning, &config->warnings)
        log_line("warning: %s", *warning);
    if (prepare(&daemon, &error))
        serve(&daemon);
    else
        log_line("error: %s", error.message);

    error_clear(&error);
    table_clear(&daemon.channels);
    shared_unref(daemon.registry);
    shared_unref(daemon.config);
    state_close(daemon.state);
    free(daemon.token);
    log_stop();
    return daemon.status;
}
