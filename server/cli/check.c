/* check, once or after every save. */
#include "codecs/json/write.h"
#include "server/cli/check_text.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "server/cli/sarif.h"
#include "server/os/log.h"
#include "server/reload/trigger.h"

#include <unistd.h>

static bool has_failed(const struct invocation *invocation, const struct registry *registry)
{
    const size_t *counts = registry->problem_counts;
    return counts[SEVERITY_ERROR] ||
           (invocation->strict && counts[SEVERITY_WARNING] > check_count_excused(registry));
}

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           !text_is(text_of(getenv("TERM")), "dumb");
}

static enum exit_status print_check(const struct invocation *invocation,
                                    const struct standing *standing)
{
    const struct registry *registry = standing->registry;
    struct buffer out = { 0 };
    struct report report = { 0 };
    bool failed = has_failed(invocation, registry);
    if (invocation->sarif || invocation->json)
        report_all(&report, registry, !invocation->sarif || invocation->verbose);
    if (invocation->sarif) {
        sarif_write(&out, &report);
    } else if (invocation->json) {
        buffer_add_char(&out, '{');
        json_put_bool(&out, "failed", failed);
        json_put_integer(&out, "assets", (int64_t)registry->served_count);
        report_write_json(&out, "problems", &report);
        buffer_add_string(&out, "}\n");
    } else {
        check_write_text(&out, standing->config, registry,
                         (struct check_style){ invocation->verbose, wants_colour() });
    }
    report_clear(&report);
    return output_finish(&out, failed ? EXIT_CONTENT : EXIT_FINE);
}

struct vigil {
    const struct invocation *invocation;
    struct standing standing;
    struct trigger trigger;
    uv_signal_t signals[2];
    enum exit_status status;
};

/* With no clients to keep waiting, the load runs on the loop. */
static void check_again(void *context)
{
    struct vigil *vigil = context;
    struct lookout lookout = { 0 };
    trigger_begin_scan(&vigil->trigger, &lookout);
    uint64_t started_ns = uv_hrtime();
    struct load load = { standing_share(&vigil->standing), &vigil->invocation->request,
                         .watcher = vigil->trigger.watcher,
                         .hints = lookout.is_everywhere ? NULL : &lookout.hints };
    load_run(&load);
    standing_clear(&vigil->standing);
    vigil->standing = standing_share(&load.next);
    trigger_end_scan(&vigil->trigger, &lookout,
                     &(struct scan_outcome){ true, load.found_edits, load.config_problem != NULL,
                                             (double)(uv_hrtime() - started_ns) / 1e6 });
    if (load.changes->is_visible || (load.found_edits && !vigil->invocation->json)) {
        if (isatty(STDOUT_FILENO) && !vigil->invocation->json)
            fputs("\033[H\033[2J", stdout);
        vigil->status = print_check(vigil->invocation, &vigil->standing);
    }
    table_clear(&lookout.hints);
    load_clear(&load);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    struct vigil *vigil = handle->data;
    trigger_close(&vigil->trigger);
    for (size_t i = 0; i < COUNT_OF(vigil->signals); i++)
        uv_close((uv_handle_t *)&vigil->signals[i], NULL);
}

static enum exit_status keep_checking(const struct invocation *invocation,
                                      const struct config *config)
{
    struct vigil vigil = { invocation, standing_new(config, registry_new(config->rules)) };
    struct config watching = { .watch = config->watch == WATCH_POLL ? WATCH_POLL : WATCH_AUTO,
                               .settle_ms = config->settle_ms,
                               .poll_ms = config->poll_ms };
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0)
        out_of_memory();
    log_start();
    for (size_t i = 0; i < COUNT_OF(vigil.signals); i++) {
        uv_signal_init(&loop, &vigil.signals[i]);
        vigil.signals[i].data = &vigil;
        uv_signal_start(&vigil.signals[i], on_signal, i ? SIGINT : SIGTERM);
    }
    trigger_init(&vigil.trigger, &loop, check_again, &vigil);
    trigger_configure(&vigil.trigger, &watching);
    check_again(&vigil);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    log_stop();
    standing_clear(&vigil.standing);
    return vigil.status;
}

enum exit_status run_check(struct invocation *invocation)
{
    invocation->request.packs = invocation->operands;
    const struct config *config = cli_configure(invocation, true);
    if (!config)
        return EXIT_USAGE;
    struct standing standing = invocation->watch ? (struct standing){ 0 } : cli_load(config);
    enum exit_status status =
        invocation->watch ? keep_checking(invocation, config) : print_check(invocation, &standing);
    standing_clear(&standing);
    shared_unref(config);
    return status;
}
