#include "server/reload/inspector.h"

enum {
    /* For a load that is due. After that, its edits count as not loaded. */
    PATIENCE_MS = 5000,
    /* A rest lasts as long as the dry run before it took, up to this. */
    LONGEST_REST_MS = 1000,
};

struct asker {
    inspection_callback *done;
    void *context;
};

typedef LIST(struct asker) asker_list;

struct inspector {
    uv_timer_t timer;
    struct reloader *reloader;
    enum {
        INSPECTOR_IDLE,
        INSPECTOR_AWAITING_LOAD,
        INSPECTOR_LOOKING,
        INSPECTOR_RESTING,
    } phase;
    bool is_stopping;
    asker_list present;
    asker_list next;

    uint64_t awaited_load;
    /* These two are set on the dry run's thread. */
    bool found_edits;
    uint64_t look_ms;
};

static void answer(asker_list *askers, enum disk_state state)
{
    asker_list answered = *askers;
    *askers = (asker_list){ 0 };
    list_each (asker, &answered)
        asker->done(asker->context, state);
    list_clear(&answered);
}

static void examine(void *context, const struct load *load, uint64_t milliseconds)
{
    struct inspector *inspector = context;
    inspector->look_ms = milliseconds;
    inspector->found_edits = load_shows_edits(load);
}

static void begin_if_asked(struct inspector *inspector);

static void on_rested(uv_timer_t *timer)
{
    struct inspector *inspector = timer->data;
    inspector->phase = INSPECTOR_IDLE;
    begin_if_asked(inspector);
}

static void on_looked(void *context, const struct change_set *changes, const struct error *error)
{
    (void)error;
    struct inspector *inspector = context;
    uint64_t rest_ms = inspector->look_ms < LONGEST_REST_MS ? inspector->look_ms : LONGEST_REST_MS;
    inspector->phase = INSPECTOR_RESTING;
    answer(&inspector->present, !changes || inspector->is_stopping ? DISK_UNKNOWN
                                : inspector->found_edits           ? DISK_EDITED
                                                                   : DISK_LOADED);
    if (!inspector->is_stopping)
        uv_timer_start(&inspector->timer, on_rested, rest_ms, 0);
}

static void look(struct inspector *inspector)
{
    static const struct load_request dry_run = { LOAD_RESCAN, .is_dry_run = true };
    uv_timer_stop(&inspector->timer);
    inspector->phase = INSPECTOR_LOOKING;
    reloader_request(inspector->reloader, &(struct reload_request){ .load = &dry_run,
                                                                    .examine = examine,
                                                                    .done = on_looked,
                                                                    .context = inspector });
}

static void on_patience_ended(uv_timer_t *timer)
{
    look(timer->data);
}

static void look_if_loaded(void *context)
{
    struct inspector *inspector = context;
    if (inspector->phase == INSPECTOR_AWAITING_LOAD && !inspector->is_stopping &&
        reloader_status(inspector->reloader).ended_loads >= inspector->awaited_load)
        look(inspector);
}

static void begin_if_asked(struct inspector *inspector)
{
    if (inspector->phase != INSPECTOR_IDLE || !inspector->next.count)
        return;
    inspector->present = inspector->next;
    inspector->next = (asker_list){ 0 };
    inspector->phase = INSPECTOR_AWAITING_LOAD;
    inspector->awaited_load = reloader_last_due(inspector->reloader);
    uv_timer_start(&inspector->timer, on_patience_ended, PATIENCE_MS, 0);
    look_if_loaded(inspector);
}

void inspector_request(struct inspector *inspector, struct reloader *reloader,
                       inspection_callback *done, void *context)
{
    inspector->reloader = reloader;
    reloader_observe(reloader, look_if_loaded, inspector);
    list_add(&inspector->next, (struct asker){ done, context });
    if (inspector->is_stopping)
        answer(&inspector->next, DISK_UNKNOWN);
    begin_if_asked(inspector);
}

struct inspector *inspector_new(uv_loop_t *loop)
{
    struct inspector *inspector = xcalloc(1, sizeof *inspector);
    uv_timer_init(loop, &inspector->timer);
    inspector->timer.data = inspector;
    return inspector;
}

void inspector_stop(struct inspector *inspector)
{
    inspector->is_stopping = true;
    uv_close((uv_handle_t *)&inspector->timer, NULL);
    answer(&inspector->present, DISK_UNKNOWN);
    answer(&inspector->next, DISK_UNKNOWN);
}

void inspector_free(struct inspector *inspector)
{
    free(inspector);
}
