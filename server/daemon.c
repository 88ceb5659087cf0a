#include "server/daemon.h"

#include "server/commands/pubsub.h"
#include "server/load/reconfigure.h"
#include "server/media/media.h"
#include "server/mirror/mirror.h"
#include "server/net/tokens.h"
#include "server/os/log.h"
#include "server/reload/reloader.h"
#include "server/state/state.h"

#include <linux/sched.h>
#include <sys/syscall.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static const int handled_signals[] = { SIGHUP, SIGINT, SIGTERM };

void daemon_stop(struct daemon *daemon, enum exit_status status)
{
    if (daemon->is_stopping)
        return;
    daemon->is_stopping = true;
    sd_notify(0, "STOPPING=1");
    daemon->status = status;
    listeners_close(&daemon->listeners);
    clients_close(&daemon->clients);
    media_stop(daemon->media);
    mirror_stop(daemon->mirror, &daemon->loop);
    daemon->mirror = NULL;
    reloader_stop(daemon->reloader);
    /* They stay open until the end, or a second signal would kill the process halfway. */
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++)
        uv_unref((uv_handle_t *)&daemon->signals[i]);
}

static void renew_tokens(struct daemon *daemon, const struct config *config)
{
    struct error error = { 0 };
    if (!tokens_load(&daemon->tokens, config, &error))
        log_line("error: %s; the last token stays in force", error.message);
    error_clear(&error);
}

/* Even after a failure, since the last generation is still served. */
static void on_reloaded(void *context, const struct change_set *changes, const struct error *error)
{
    (void)changes;
    (void)error;
    if (!((const struct daemon *)context)->is_stopping)
        sd_notify(0, "READY=1");
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct daemon *daemon = handle->data;
    if (daemon->is_stopping)
        return;
    if (number == SIGHUP) {
        renew_tokens(daemon, daemon->config);
        sd_notify(0, "RELOADING=1");
        reloader_request(daemon->reloader,
                         &(struct reload_request){ .done = on_reloaded, .context = daemon });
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
        sd_notify(0, "READY=1");
        list_each (address, &daemon->listeners.addresses)
            if (text_starts_with(text_of(*address), TEXT("http:")))
                log_line("the console is at http://%s/", *address + strlen("http:"));
        buffer_clear(&addresses);
    } else {
        log_line("error: %s", error.message);
        daemon_stop(daemon, EXIT_USAGE);
    }
    error_clear(&error);
}

static void adopt_config(struct daemon *daemon, const struct config *config)
{
    if (!text_equal(blob_text(config->yaml), blob_text(daemon->config->yaml))) {
        string_list fixed = { 0 };
        log_line("the edited %s is in force", config->file);
        reconfigure_list_fixed(&fixed, config, daemon->first_config);
        list_each (name, &fixed)
            log_line("warning: the new value of `%s` takes effect at the next start", *name);
        string_list_clear(&fixed);
        renew_tokens(daemon, config);
    }
    log_set_json(config->log_format == LOG_JSON);
    shared_unref(daemon->config);
    daemon->config = shared_ref(config);
}

static void announce(struct daemon *daemon, const struct announcement *announcement)
{
    feed_add(&daemon->feed, announcement->messages.items[0].json, daemon->config->event_history,
             4 * daemon->config->limits.event_bytes);
    /* First, so that a plugin which reads on hearing of a change does not read its cache. */
    tracking_announce(daemon, announcement);
    list_each (message, &announcement->messages)
        pubsub_send(daemon, message->channel, blob_text(message->json));
}

static void publish(struct daemon *daemon, const struct change_set *changes,
                    const struct announcement *announcement)
{
    if (daemon->mirror && mirror_has_target(daemon->mirror, &daemon->config->publish)) {
        if (announcement->messages.count)
            mirror_add(daemon->mirror, changes, announcement);
        return;
    }
    mirror_stop(daemon->mirror, &daemon->loop);
    daemon->mirror = !daemon->config->publish.host
                         ? NULL
                         : mirror_start(daemon->config, daemon->registry,
                                        (struct publisher_identity){ state_ledger_id(daemon->state),
                                                                     daemon->feed.run_id });
}

void daemon_commit(struct daemon *daemon, const struct config *config,
                   const struct change_set *changes, const struct announcement *announcement)
{
    if (config != daemon->config)
        adopt_config(daemon, config);
    shared_unref(daemon->registry);
    daemon->registry = shared_ref(changes->next);
    if (announcement->messages.count)
        announce(daemon, announcement);
    if (!daemon->listeners.addresses.count)
        open_for_clients(daemon);
    if (!daemon->is_stopping)
        publish(daemon, changes, announcement);
}

static bool prepare(struct daemon *daemon, struct error *error)
{
    const struct config *config = daemon->config;
    if (!tokens_load(&daemon->tokens, config, error))
        return false;
    if (!listeners_check(config, error) || !(daemon->state = state_open(config, NULL, error)))
        return false;
    daemon->registry = registry_new(config->rules);
    return true;
}

/* With a short turn, Linux 6.12 and later wake the loop at once, even while a reload has all cores.
 * Other threads do not inherit it. The C library has no call for this. */
static void ask_for_short_turns(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } traits = { 0 };
    if (syscall(SYS_sched_getattr, 0, &traits, sizeof traits, 0) != 0 ||
        traits.policy != SCHED_OTHER || traits.nice < 0)
        return;
    traits.flags = SCHED_FLAG_RESET_ON_FORK;
    traits.runtime_ns = 100000;
    syscall(SYS_sched_setattr, 0, &traits, 0);
}

static void serve(struct daemon *daemon)
{
    if (uv_loop_init(&daemon->loop) != 0)
        out_of_memory();
    ask_for_short_turns();
    daemon->started_ms = uv_now(&daemon->loop);
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], on_signal, handled_signals[i]);
    }
    clients_init(&daemon->clients, daemon);
    ids_start(&daemon->ids, &daemon->loop, daemon->first_config->state);
    daemon->media = media_new(daemon);
    daemon->reloader = reloader_start(daemon);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon->loop);
    reloader_free(daemon->reloader);
    media_free(daemon->media);
}

enum exit_status daemon_run(const struct config *config, const struct config_request *command_line)
{
    struct daemon daemon = { .command_line = command_line,
                             .first_config = config,
                             .config = shared_ref(config),
                             .status = EXIT_USAGE };
    struct error error = { 0 };
    signal(SIGPIPE, SIG_IGN);
    /* So that a limit on file size fails one write to the ledger, and not the process. */
    signal(SIGXFSZ, SIG_IGN);
    log_set_json(config->log_format == LOG_JSON);
    log_start();
    feed_init(&daemon.feed);
    if (prepare(&daemon, &error))
        serve(&daemon);
    else
        log_line("error: %s", error.message);

    error_clear(&error);
    feed_clear(&daemon.feed);
    list_clear(&daemon.generators);
    shared_unref(daemon.registry);
    shared_unref(daemon.config);
    state_close(daemon.state);
    tokens_clear(&daemon.tokens);
    universe_clear(&daemon.universe);
    log_stop();
    return daemon.status;
}
