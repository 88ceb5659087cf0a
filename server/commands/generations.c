/* Questions about generations: what is held, and what the history keeps. */
#include "codecs/base/fold.h"
#include "codecs/json/write.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "store/history/pending.h"
#include "store/history/questions.h"

enum {
    MAX_NAME_BYTES = 100
};

/* The subject of a call that has left the loop. */
struct inquiry {
    struct shared shared;
    struct recorder *recorder;
    const struct hold *hold;
};

static void inquiry_clear(void *object)
{
    shared_unref(((struct inquiry *)object)->hold);
}

static void leave_loop(struct call *call, command_handler *handler)
{
    struct inquiry *inquiry = shared_new(sizeof *inquiry, inquiry_clear);
    struct call with_subject = *call;
    inquiry->recorder = call->services->recorder;
    inquiry->hold = shared_ref(call->services->hold);
    with_subject.subject = inquiry;
    deferred_run(call_defer(&with_subject, false), handler, NULL);
    shared_unref(inquiry);
}

/* CURSOR and COUNT, from the argument `first` on. */
static bool read_paging(struct call *call, size_t first, struct history_question *question,
                        struct buffer *json)
{
    int64_t count = DEFAULT_CHANGES_PER_PAGE;
    *question = (struct history_question){ .served = call->registry->generation };
    if ((call->count - first) % 2)
        return call_fail_usage(call);
    for (size_t i = first; i < call->count; i += 2) {
        if (text_is(call->arguments[i], "CURSOR"))
            question->cursor = call->arguments[i + 1];
        else if (!text_is(call->arguments[i], "COUNT"))
            return call_fail_usage(call);
        else if (!call_integer(call, call->arguments[i + 1], &count))
            return false;
    }
    if (count < 1 || count > MAX_CHANGES_PER_PAGE) {
        reply_error(&call->reply, "ERR COUNT must be from 1 to %d", MAX_CHANGES_PER_PAGE);
        return false;
    }
    question->page = (struct change_page){ json, (size_t)count, call->reply.max_bytes };
    return true;
}

/* Damage is no fault of the request. Takes over all three. */
static void conclude(struct call *call, struct history *history, struct buffer *json,
                     struct error *error)
{
    history_close(history);
    if (error->kind == ERROR_INVALID) {
        recorder_note_damage(((const struct inquiry *)call->subject)->recorder);
        error->kind = ERROR_OTHER;
    }
    if (error->message)
        call_fail(call, error);
    else
        reply_json(&call->reply, json);
    buffer_clear(json);
}

static struct history *open_history(const struct call *call, struct error *error)
{
    return recorder_open_reader(((const struct inquiry *)call->subject)->recorder, error);
}

/* Its store need not exist any more. For the caller to free, and NULL after an error. */
static char *fold_address(const struct registry *registry, struct text address, struct error *error)
{
    struct text rest = address;
    const struct store_type *type = ruleset_find(registry->rules, text_cut(&rest, '#'));
    int64_t index;
    if (type && text_to_integer(rest, &index)) {
        const struct numbered *numbered =
            numbering_at(&registry->stores[type->number].numbering, (uint64_t)index);
        if (!numbered)
            error_set_kind(error, ERROR_GONE, "%s has no number %lld", type->name,
                           (long long)index);
        return numbered ? text_copy(numbered->item.name) : NULL;
    }
    if (text_contains(address, TEXT(":")))
        return fold_copy(address);
    error_set(error, "\"%.*s\" is no address; write Store:Key", TEXT_SHOWN(address));
    return NULL;
}

/* An empty list would say of an asset in a misspelt store that it has never changed. */
static void check_known(const struct call *call, struct history *history, const char *folded,
                        struct error *error)
{
    bool is_known = false;
    struct text key = text_of(folded);
    const struct store_type *type =
        table_find(&call->registry->rules->by_name, text_cut(&key, ':'));
    if (type || !history_knows(history, text_of(folded), &is_known, error) || is_known)
        return;
    char *message = ruleset_explain_unknown(
        call->registry->rules,
        text_cut(&(struct text){ call->arguments[0].data, call->arguments[0].length }, ':'));
    error_set(error, "unknown store: %s", message);
    free(message);
}

static void answer_history(struct call *call)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    struct history_question question;
    size_t first = call->count % 2;
    if (!read_paging(call, first, &question, &json))
        return;
    char *address = first ? fold_address(call->registry, call->arguments[0], &error) : NULL;
    struct history *history = error.message ? NULL : open_history(call, &error);
    if (history && address)
        check_known(call, history, address, &error);
    if (!error.message)
        history_write_changes(history, &question, text_of(address), &error);
    conclude(call, history, &json, &error);
    free(address);
}

void command_history(struct call *call)
{
    leave_loop(call, answer_history);
}

static void answer_difference(struct call *call)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    struct history_question question;
    uint64_t from;
    uint64_t to;
    if (!read_paging(call, 2, &question, &json))
        return;
    struct history *history = open_history(call, &error);
    if (history && history_find(history, call->arguments[0], &from, &error) &&
        history_find(history, call->arguments[1], &to, &error))
        history_write_difference(history, &question, from, to, &error);
    conclude(call, history, &json, &error);
}

void command_generation_diff(struct call *call)
{
    leave_loop(call, answer_difference);
}

static void answer_list(struct call *call)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    struct history_question question;
    if (!read_paging(call, 0, &question, &json))
        return;
    struct history *history = open_history(call, &error);
    if (history)
        history_write_generations(history, &question, &error);
    conclude(call, history, &json, &error);
}

void command_generation_list(struct call *call)
{
    leave_loop(call, answer_list);
}

/* Without a generation, the name is taken away. */
static void set_name(struct call *call, struct text name, struct text given)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    uint64_t generation = 0;
    uint64_t former = 0;
    int64_t number;
    if (!text_is_plain(name, MAX_NAME_BYTES) || text_to_integer(name, &number))
        error_set(&error, "a generation's name must be 1 to %d bytes of plain text, and no number",
                  MAX_NAME_BYTES);
    else if (recorder_name(((const struct inquiry *)call->subject)->recorder, name, given,
                           &generation, &former, &error) &&
             !generation && !former)
        error_set_kind(&error, ERROR_GONE, "no generation is named \"%.*s\"", TEXT_SHOWN(name));
    buffer_add_string(&json, "{\"name\":");
    json_write_string(&json, name);
    json_put_positive(&json, "generation", generation);
    json_put_positive(&json, "was", former);
    buffer_add_char(&json, '}');
    conclude(call, NULL, &json, &error);
}

/* A name is never a number, so the two may come in either order. */
static void answer_name(struct call *call)
{
    int64_t number;
    char *served = xformat("%llu", (unsigned long long)call->registry->generation);
    bool is_turned = call->count == 2 && text_to_integer(call->arguments[1], &number);
    if (call->count == 1)
        set_name(call, call->arguments[0], text_of(served));
    else
        set_name(call, call->arguments[!is_turned], call->arguments[is_turned]);
    free(served);
}

void command_generation_name(struct call *call)
{
    leave_loop(call, answer_name);
}

static void answer_unname(struct call *call)
{
    set_name(call, call->arguments[0], NO_TEXT);
}

void command_generation_unname(struct call *call)
{
    leave_loop(call, answer_unname);
}

static void answer_pending(struct call *call)
{
    const struct hold *hold = ((const struct inquiry *)call->subject)->hold;
    bool is_held = hold_has_change(hold);
    struct buffer json = { 0 };
    struct error error = { 0 };
    struct history_question question;
    if (!read_paging(call, 0, &question, &json))
        return;
    buffer_add_char(&json, '{');
    json_put_bool(&json, "held", is_held);
    json_put_string(&json, "reason", is_held ? hold_reasons[hold->reason].name : NULL);
    json_put_string(&json, "id", is_held ? hold->id.digits : NULL);
    json_put_string(&json, "commit", commit_mode_names[call->config->commit]);
    json_put_integer(&json, "generation", (int64_t)call->registry->generation);
    json_put_positive(&json, "rolled_back_to", hold_rollback(hold));
    pending_put(&(struct pending){ .changes = is_held ? hold->changes : NULL,
                                   .id = is_held ? hold->id.digits : "",
                                   .commands = is_held ? &hold->commands : NULL,
                                   .settings_file = call->config->file },
                question.cursor, &question.page, &error);
    buffer_add_char(&json, '}');
    conclude(call, NULL, &json, &error);
}

void command_generation_pending(struct call *call)
{
    leave_loop(call, answer_pending);
}
