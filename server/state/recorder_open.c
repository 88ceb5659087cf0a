/* Opening the history, what follows at a start if that fails, and reading from it. */
#include "server/state/recorder_private.h"

#include "packs/disk/files.h"
#include "server/os/log.h"
#include "server/state/database.h"
#include "store/history/questions.h"

#include <errno.h>

struct recorder *recorder_new(const char *folder, const char *ledger_id)
{
    struct recorder *recorder = xcalloc(1, sizeof *recorder);
    recorder->folder = xstrdup(folder);
    recorder->path = xformat("%s/history.db", folder);
    recorder->ledger_id = xstrdup(ledger_id);
    uv_mutex_init(&recorder->turn);
    uv_mutex_init(&recorder->status_lock);
    return recorder;
}

void recorder_list_files(const char *folder, string_list *out)
{
    list_add(out, xformat("%s/history.db", folder));
    list_add(out, xformat("%s/history.db-wal", folder));
}

void recorded_replace(struct recorded *recorded, struct recorded next)
{
    shared_ref(next.config);
    shared_ref(next.registry);
    shared_unref(recorded->config);
    shared_unref(recorded->registry);
    *recorded = next;
}

void recorder_close_history(struct recorder *recorder)
{
    history_close(recorder->history);
    recorder->history = NULL;
    recorded_replace(&recorder->recorded, (struct recorded){ 0 });
}

void recorder_free(struct recorder *recorder)
{
    if (!recorder)
        return;
    recorder_finish(recorder);
    recorder_close_history(recorder);
    recorded_replace(&recorder->previous, (struct recorded){ 0 });
    recorded_replace(&recorder->postponed, (struct recorded){ 0 });
    table_clear(&recorder->former_numbers);
    uv_mutex_destroy(&recorder->turn);
    uv_mutex_destroy(&recorder->status_lock);
    free(recorder->status.error);
    free(recorder->folder);
    free(recorder->path);
    free(recorder->ledger_id);
    free(recorder);
}

bool recorder_read_former_numbers(struct recorder *recorder, struct error *error)
{
    struct table numbers = recorder_former_numbers(recorder);
    bool ok =
        history_read_former_numbers(recorder->history, recorder->ledger_id, true, &numbers, error);
    uv_mutex_lock(&recorder->status_lock);
    table_clear(&recorder->former_numbers);
    recorder->former_numbers = numbers;
    uv_mutex_unlock(&recorder->status_lock);
    return ok;
}

bool recorder_open_history(struct recorder *recorder, struct error *error)
{
    if (recorder->history && history_has_moved(recorder->history)) {
        log_line("warning: THE HISTORY %s WAS REMOVED OR REPLACED while it was in use",
                 recorder->path);
        recorder_close_history(recorder);
    }
    if (atomic_exchange(&recorder->may_be_damaged, false))
        recorder_close_history(recorder);
    if (recorder->history)
        return true;
    /* Its log would be laid over the next file of that name. */
    if (path_kind(recorder->path, LINKS_NOT_FOLLOWED) == PATH_MISSING)
        database_remove(recorder->path);
    struct history *history = recorder->history = database_check_files(recorder->path, error)
                                                      ? history_open(recorder->path, true, error)
                                                      : NULL;
    if (history && history_check(history, error) &&
        history_read_head(history, &recorder->recorded.head, error) &&
        recorder_read_former_numbers(recorder, error))
        return true;
    recorder_close_history(recorder);
    return false;
}

void recorder_set_aside(struct recorder *recorder, const char *why)
{
    char *aside = xformat("%s.damaged", recorder->path);
    recorder_close_history(recorder);
    int failure = file_rename(recorder->path, aside);
    if (!failure)
        database_remove(recorder->path);
    log_line("warning: THE HISTORY IS DAMAGED, and earlier generations are lost: %s; %s %s%s%s",
             why, failure ? "it cannot be moved to" : "a new one begins, and the old file is now",
             aside, failure ? ": " : "", failure ? errno_text(failure) : "");
    free(aside);
}

void recorder_flag(struct recorder *recorder, const char *failure)
{
    uv_mutex_lock(&recorder->status_lock);
    if (failure && !text_equal(text_of(failure), text_of(recorder->status.error)))
        log_line("warning: %s; until it can be written, a restart or a rollback cannot return to "
                 "what is served now",
                 failure);
    else if (!failure && recorder->status.error)
        log_line("the history is written again");
    string_replace(&recorder->status.error, xstrdup(failure));
    recorder->status.is_writing = recorder->postponed.registry != NULL;
    uv_mutex_unlock(&recorder->status_lock);
}

struct recorder_status recorder_status(struct recorder *recorder)
{
    uv_mutex_lock(&recorder->status_lock);
    struct recorder_status status = recorder->status;
    status.error = xstrdup(status.error);
    uv_mutex_unlock(&recorder->status_lock);
    return status;
}

/* Adds to the error why the packs alone will not do, if they will not. */
static bool may_go_on(const struct recorder *recorder, bool is_gated, uint64_t rolled_back_to,
                      struct error *error)
{
    if (!is_gated && !rolled_back_to)
        return true;
    char *why = rolled_back_to ? xformat("A rollback to generation %llu is in force, and the packs "
                                         "would undo it",
                                         (unsigned long long)rolled_back_to)
                               : xstrdup("Under the `commit` gate, the packs may hold changes that "
                                         "were never let through");
    error_set_kind(
        error, error->kind == ERROR_LOCKED ? ERROR_LOCKED : ERROR_OTHER,
        "%s. %s, so nothing is served. No number is lost. To go on, mend that or put the "
        "latest copy of the history in its place. To serve the packs as they are instead, "
        "move %s* and %s/" MARK_FILE " away",
        error->message, why, recorder->path, recorder->folder);
    free(why);
    return false;
}

static bool resume_without(struct recorder *recorder, bool is_gated, struct resumption *out,
                           struct error *error)
{
    struct history_head head = recorder->recorded.head;
    uint64_t ceiling = recorder->mark.ceiling;
    bool had_one = recorder->has_mark || recorder->had_file;
    uint64_t rolled_back_to =
        head.rolled_back_to ? head.rolled_back_to : recorder->mark.rolled_back_to;
    if (!may_go_on(recorder, is_gated && had_one, rolled_back_to, error))
        return false;
    *out =
        (struct resumption){ .last_used = ceiling > head.generation ? ceiling : head.generation };
    if (error->kind == ERROR_INVALID)
        recorder_set_aside(recorder, error->message);
    if (had_one)
        log_line(
            "warning: STARTING FROM THE PACKS, WITHOUT THE HISTORY, so a broken file has no last "
            "good value: %s",
            error->message);
    error_clear(error);
    return true;
}

bool recorder_resume_without(struct recorder *recorder, bool is_gated, struct resumption *out,
                             struct error *error)
{
    uv_mutex_lock(&recorder->turn);
    error_set_kind(error, error->kind, "%s: cannot restore generation %llu: %s", recorder->path,
                   (unsigned long long)out->head.generation, error->message);
    bool ok = resume_without(recorder, is_gated, out, error);
    uv_mutex_unlock(&recorder->turn);
    return ok;
}

/* Under `auto`, an older generation's last good values are better than none. */
static bool resume_behind(const struct recorder *recorder, bool is_gated, struct resumption *out,
                          struct error *error)
{
    error_set(error, "%s: the history ends at generation %llu, but %llu was served", recorder->path,
              (unsigned long long)out->head.generation, (unsigned long long)recorder->mark.reached);
    if (!may_go_on(recorder, is_gated, recorder->mark.rolled_back_to, error))
        return false;
    log_line("warning: %s; what changed in between is not recorded", error->message);
    error_clear(error);
    out->last_used = recorder->mark.ceiling;
    out->head.rolled_back_to = 0;
    return true;
}

static bool read_head(struct recorder *recorder, part_list *settings, struct error *error)
{
    const struct history_head *head = &recorder->recorded.head;
    struct file_status status;
    int failure = path_status(recorder->path, LINKS_NOT_FOLLOWED, &status);
    recorder->had_file = failure ? failure != ENOENT : status.size > 0;
    if (recorder->has_mark && !recorder->had_file)
        return error_set(error, "%s: the history is %s", recorder->path,
                         failure ? "missing" : "empty");
    if (!recorder_open_history(recorder, error))
        return false;
    if (!head->generation)
        return !recorder->has_mark || error_set(error, "%s: the history is empty", recorder->path);
    return history_read_settings(recorder->history, settings, error);
}

bool recorder_resume(struct recorder *recorder, bool is_gated, struct resumption *out,
                     part_list *settings, struct error *error)
{
    uv_mutex_lock(&recorder->turn);
    recorder->has_mark = mark_read(recorder->folder, &recorder->mark);
    bool ok = read_head(recorder, settings, error);
    struct history_head head = recorder->recorded.head;
    *out = (struct resumption){ .head = head, .last_used = head.generation };
    if (!ok) {
        ok = resume_without(recorder, is_gated, out, error);
    } else if (head.generation < recorder->mark.reached) {
        ok = resume_behind(recorder, is_gated, out, error);
    }
    uv_mutex_unlock(&recorder->turn);
    return ok;
}

static bool read_content(void *history, const struct part *part, struct buffer *out,
                         struct error *error)
{
    return history_read_content(history, part, out, error);
}

struct registry *recorder_restore(struct recorder *recorder, struct restoration *restoration,
                                  struct error *error)
{
    uv_mutex_lock(&recorder->turn);
    struct table numbers = { 0 };
    struct registry *registry = NULL;
    restoration->read_content = read_content;
    restoration->context = recorder->history;
    restoration->former_numbers = &numbers;
    if (!recorder->history)
        error_set(error, "%s: the history cannot be opened", recorder->path);
    else if (history_read_former_numbers(recorder->history, recorder->ledger_id, false, &numbers,
                                         error))
        registry = restore_registry(restoration, error);
    restoration->former_numbers = NULL;
    table_clear(&numbers);
    uv_mutex_unlock(&recorder->turn);
    return registry;
}

void recorder_adopt(struct recorder *recorder, const struct config *config,
                    const struct registry *registry)
{
    uv_mutex_lock(&recorder->turn);
    recorded_replace(&recorder->recorded,
                     (struct recorded){ recorder->recorded.head, config, registry });
    uv_mutex_unlock(&recorder->turn);
}

struct table recorder_former_numbers(struct recorder *recorder)
{
    uv_mutex_lock(&recorder->status_lock);
    struct table numbers = table_share(&recorder->former_numbers);
    uv_mutex_unlock(&recorder->status_lock);
    return numbers;
}

size_t recorder_count_difference(struct recorder *recorder, uint64_t older)
{
    size_t count = 0;
    struct error error = { 0 };
    uv_mutex_lock(&recorder->turn);
    if (recorder->history &&
        !history_count_difference(recorder->history, older, recorder->recorded.head.generation,
                                  &count, &error))
        log_line("warning: %s", error.message);
    uv_mutex_unlock(&recorder->turn);
    error_clear(&error);
    return count;
}

struct history *recorder_open_reader(struct recorder *recorder, struct error *error)
{
    struct recorder_status status = recorder_status(recorder);
    free(status.error);
    /* That write has the turn, or is about to take it. */
    if (status.is_writing)
        recorder_catch_up(recorder);
    return database_check_files(recorder->path, error) ? history_open(recorder->path, false, error)
                                                       : NULL;
}

void recorder_note_damage(struct recorder *recorder)
{
    atomic_store(&recorder->may_be_damaged, true);
}
