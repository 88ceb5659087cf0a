/* Writing to the history, and keeping its mark true. */
#include "server/state/recorder_private.h"

#include "config/recall.h"
#include "server/os/log.h"
#include "store/history/describe.h"

enum {
    /* A first generation of more assets is written once it is served, so that the start need not
     * wait. */
    ASSETS_WORTH_POSTPONING = 1000,
    /* So that the mark is seldom written. A lost history skips up to so many numbers. */
    GENERATIONS_RESERVED = 1000,
    /* Writes that fail take at most one part in this many of the time, once each is slow. */
    FAILURE_RARITY = 20,
    SLOW_FAILURE_NS = 200 * 1000 * 1000,
    DAY_MS = 24 * 60 * 60 * 1000,
};

static int64_t now_ms(void)
{
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

static void add_settings(part_list *parts, const struct config *config)
{
    struct buffer record = { 0 };
    config_describe_rules(&record, config);
    list_add(parts, part_new(PART_SETTINGS, TEXT(""), buffer_text(&record), NO_TEXT));
    buffer_clear(&record);
}

static bool find_delta(struct recorder *recorder, const struct recording *recording,
                       struct delta *delta, struct error *error)
{
    const struct recorded *recorded = &recorder->recorded;
    if (!recorded->registry && recorded->head.generation &&
        !history_read_parts(recorder->history, recorded->head.generation, &delta->gone, error))
        return false;
    if (recorded->registry != recording->registry)
        describe_change(delta, recorded->registry, recording->registry);
    if (recorded->config && recorded->config != recording->config)
        add_settings(&delta->gone, recorded->config);
    if (recorded->config != recording->config)
        add_settings(&delta->added, recording->config);
    delta_reduce(delta);
    return true;
}

static struct value_change explain(void *causes, struct text folded_address)
{
    return explain_change(causes, folded_address);
}

static lost_number_list list_lost_numbers(const struct change_set *changes)
{
    lost_number_list lost = { 0 };
    for (size_t i = 0; changes && i < changes->renamed_indexes.count; i++) {
        const struct numbered *renamed = changes->renamed_indexes.items[i];
        const struct numbered *old =
            numbering_at(&changes->before->stores[renamed->store].numbering, renamed->index);
        if (old)
            list_add(&lost, (struct lost_number){ old->item.name, renamed->index });
    }
    return lost;
}

static bool write_delta(struct recorder *recorder, const struct recording *recording,
                        const struct delta *delta, struct error *error)
{
    const struct registry *registry = recording->registry;
    struct causes causes = recording->causes;
    causes.before = recorder->recorded.registry ? recorder->recorded.registry : causes.before;
    causes.after = registry;
    struct history_entry entry = {
        .head = { registry->generation, recording->rolled_back_to },
        .follows = recorder->recorded.head.generation,
        .time_ms = now_ms(),
        .cause = recording->cause,
        .asset_count = registry->served_count,
        .error_count = registry->problem_counts[SEVERITY_ERROR],
        .delta = delta,
        .explain = explain,
        .context = &causes,
        .ledger_id = recorder->ledger_id,
        .lost_numbers = list_lost_numbers(recording->changes),
        .is_rollback = recording->is_rollback,
        .must_outlast_power = recording->is_required || recording->is_gated,
    };
    bool ok = history_write(recorder->history, &entry, error) &&
              (!entry.lost_numbers.count || recorder_read_former_numbers(recorder, error));
    list_clear(&entry.lost_numbers);
    return ok;
}

static bool heads_equal(struct history_head a, struct history_head b)
{
    return a.generation == b.generation && a.rolled_back_to == b.rolled_back_to;
}

/* As after an upgrade that resolves the same files otherwise. */
static void renumber_if_values_differ(const struct recorder *recorder, struct registry *registry,
                                      const struct delta *delta)
{
    if (recorder->served.generation || registry->generation != recorder->recorded.head.generation ||
        !(parts_find(&delta->gone, PART_VALUE) || parts_find(&delta->added, PART_VALUE)))
        return;
    log_line("warning: the files of generation %llu no longer give the same values, so they are "
             "served as a new one; HISTORY shows what differs",
             (unsigned long long)registry->generation++);
}

static bool write_once(struct recorder *recorder, const struct recording *recording,
                       struct error *error)
{
    struct delta delta = { 0 };
    struct registry *registry = recording->registry;
    bool ok = recorder_open_history(recorder, error);
    if (ok && recorder->recorded.head.generation > registry->generation)
        ok = error_set_kind(error, ERROR_INVALID,
                            "%s: the history has generations of another daemon", recorder->path);
    ok = ok && find_delta(recorder, recording, &delta, error);
    if (ok)
        renumber_if_values_differ(recorder, registry, &delta);
    struct history_head head = { registry->generation, recording->rolled_back_to };
    if (ok && (delta.gone.count || delta.added.count || recorder->is_unsure ||
               !heads_equal(head, recorder->recorded.head))) {
        ok = write_delta(recorder, recording, &delta, error);
        recorder->is_unsure = !ok;
    }
    if (ok && recording->is_required)
        recorded_replace(&recorder->previous, recorder->recorded);
    if (ok)
        recorded_replace(&recorder->recorded,
                         (struct recorded){ head, recording->config, registry });
    delta_clear(&delta);
    return ok;
}

/* What is served is at hand, so even a damaged history is only a reason to begin another. */
static bool write_or_mend(struct recorder *recorder, const struct recording *recording,
                          struct error *error)
{
    uint64_t started_ns = uv_hrtime();
    bool ok = write_once(recorder, recording, error);
    if (!ok && error->kind == ERROR_INVALID) {
        recorder_set_aside(recorder, error->message);
        error_clear(error);
        ok = write_once(recorder, recording, error);
    }
    uint64_t spent_ns = uv_hrtime() - started_ns;
    recorder->next_attempt_ns =
        !ok && spent_ns > SLOW_FAILURE_NS ? started_ns + FAILURE_RARITY * spent_ns : 0;
    return ok;
}

static void write_postponed(struct recorder *recorder)
{
    struct recorded *postponed = &recorder->postponed;
    struct error error = { 0 };
    if (!postponed->registry)
        return;
    write_or_mend(recorder,
                  &(struct recording){ .config = postponed->config,
                                       .registry = (struct registry *)postponed->registry,
                                       .cause = "start",
                                       .causes.commands = &(struct table){ 0 } },
                  &error);
    recorded_replace(postponed, (struct recorded){ 0 });
    recorder_flag(recorder, error.message);
    error_clear(&error);
}

void recorder_catch_up(struct recorder *recorder)
{
    uv_mutex_lock(&recorder->turn);
    write_postponed(recorder);
    uv_mutex_unlock(&recorder->turn);
}

static bool save_mark(struct recorder *recorder, struct mark mark, struct error *error)
{
    if (!mark_write(recorder->folder, mark, error))
        return false;
    recorder->has_mark = true;
    recorder->mark = mark;
    return true;
}

/* Under `auto`, the history's last writes may not have reached the disk. So the mark follows each
 * generation only where those were synced, or never written. */
static void update_mark(struct recorder *recorder, bool is_synced)
{
    struct history_head served = recorder->served;
    struct mark mark = recorder->mark;
    bool is_behind = recorder->recorded.head.generation < served.generation;
    if (is_behind || is_synced || recorder->is_gated || served.rolled_back_to)
        mark.reached = served.generation;
    if (mark.ceiling < served.generation + GENERATIONS_RESERVED / 2)
        mark.ceiling = served.generation + GENERATIONS_RESERVED;
    mark.rolled_back_to = served.rolled_back_to;
    struct error error = { 0 };
    if ((!recorder->has_mark || memcmp(&mark, &recorder->mark, sizeof mark) != 0) &&
        !save_mark(recorder, mark, &error) && !is_behind)
        log_line("warning: %s; a loss of the history may go unnoticed", error.message);
    error_clear(&error);
}

/* So that a rollback is never in force without a mark that says so. */
static bool mark_rollback(struct recorder *recorder, const struct recording *recording,
                          struct error *error)
{
    struct mark mark = recorder->mark;
    mark.rolled_back_to = recording->rolled_back_to;
    return !recording->is_rollback || save_mark(recorder, mark, error);
}

static bool may_postpone(const struct recorder *recorder, const struct recording *recording)
{
    return !recorder->served.generation && !recorder->recorded.head.generation &&
           !recording->is_gated && recording->registry->served_count > ASSETS_WORTH_POSTPONING;
}

bool recorder_write(struct recorder *recorder, const struct recording *recording,
                    struct error *error)
{
    uv_mutex_lock(&recorder->turn);
    write_postponed(recorder);
    bool ok = true;
    bool must_wait = !recording->is_required && uv_hrtime() < recorder->next_attempt_ns;
    if (may_postpone(recorder, recording))
        recorded_replace(
            &recorder->postponed,
            (struct recorded){ .config = recording->config, .registry = recording->registry });
    else if (!must_wait)
        ok = mark_rollback(recorder, recording, error) && write_or_mend(recorder, recording, error);
    if (!must_wait)
        recorder_flag(recorder, error->message);
    if (ok || !recording->is_required) {
        recorder->served_before = recorder->served;
        recorder->served =
            (struct history_head){ recording->registry->generation, recording->rolled_back_to };
        recorder->is_gated = recording->is_gated;
        recorder->is_tentative = recording->is_required;
        bool is_behind = recorder->recorded.head.generation < recorder->served.generation;
        if (!recorder->postponed.registry && !recording->is_required &&
            (!recorder->has_mark || is_behind))
            update_mark(recorder, false);
    }
    uv_mutex_unlock(&recorder->turn);
    return ok;
}

static void take_back(struct recorder *recorder)
{
    struct error error = { 0 };
    recorded_replace(&recorder->recorded, recorder->previous);
    recorder->served = recorder->served_before;
    recorder->is_unsure =
        !history_take_back(recorder->history, recorder->recorded.head.generation, &error);
    recorder_flag(recorder, error.message);
    error_clear(&error);
}

void recorder_conclude(struct recorder *recorder, bool is_served)
{
    uv_mutex_lock(&recorder->turn);
    if (!is_served && recorder->history)
        take_back(recorder);
    recorded_replace(&recorder->previous, (struct recorded){ 0 });
    recorder->is_tentative = false;
    uv_mutex_unlock(&recorder->turn);
}

static void prune_and_sync(struct recorder *recorder, const struct config *config)
{
    struct error error = { 0 };
    struct history *history = recorder->history;
    struct history_bounds bounds = { .oldest_ms = now_ms() - (int64_t)config->history_days * DAY_MS,
                                     .bytes = config->history_bytes };
    size_t bytes = 0;
    if (!history_prune(history, bounds, &bytes, &error) ||
        (history_needs_sync(history) && !history_sync(history, &error)))
        recorder_flag(recorder, error.message);
    if (bytes > bounds.bytes && !recorder->is_full)
        log_line(
            "warning: what is served or named takes %zu bytes of the history, which is more than "
            "history_bytes, so no other generation is kept to roll back to",
            bytes);
    recorder->is_full = bytes > bounds.bytes;
    error_clear(&error);
}

void recorder_tidy(struct recorder *recorder, const struct config *config)
{
    uv_mutex_lock(&recorder->turn);
    write_postponed(recorder);
    if (recorder->served.generation && !recorder->is_tentative) {
        if (recorder->history && !recorder->is_unsure)
            prune_and_sync(recorder, config);
        update_mark(recorder, false);
    }
    uv_mutex_unlock(&recorder->turn);
}

void recorder_finish(struct recorder *recorder)
{
    struct error error = { 0 };
    recorder_catch_up(recorder);
    if (recorder->served.generation)
        update_mark(recorder, recorder->history && history_sync(recorder->history, &error));
    error_clear(&error);
}

bool recorder_read(struct recorder *recorder, struct text given, uint64_t *generation,
                   part_list *parts, struct error *error)
{
    uv_mutex_lock(&recorder->turn);
    write_postponed(recorder);
    bool ok = recorder_open_history(recorder, error) &&
              history_find(recorder->history, given, generation, error) &&
              history_read_parts(recorder->history, *generation, parts, error);
    uv_mutex_unlock(&recorder->turn);
    return ok;
}

bool recorder_name(struct recorder *recorder, struct text name, struct text given,
                   uint64_t *generation, uint64_t *former, struct error *error)
{
    uv_mutex_lock(&recorder->turn);
    write_postponed(recorder);
    *generation = 0;
    bool ok = recorder_open_history(recorder, error) &&
              (!given.data || history_find(recorder->history, given, generation, error)) &&
              history_name(recorder->history, name, *generation, former, error);
    uv_mutex_unlock(&recorder->turn);
    return ok;
}
