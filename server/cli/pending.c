/* pending: what the files hold that is not live. */
#include "codecs/json/write.h"
#include "server/cli/asking.h"
#include "server/cli/changes_text.h"
#include "server/cli/drift_text.h"
#include "server/cli/forms.h"
#include "server/cli/paging.h"

static void write_pack_changes(struct buffer *out, struct text packs)
{
    size_t start = out->length;
    write_each(out, "+ the pack ", member(packs, "added"));
    write_each(out, "- the pack ", member(packs, "removed"));
    write_each(out, "~ the pack ", member(packs, "changed"));
    if (!packs.data || out->length > start)
        return;
    buffer_add_string(out, "~ the order of the packs, which becomes\n");
    write_each(out, "    ", member(packs, "order"));
}

static void write_held(struct buffer *out, struct text json)
{
    write_pack_changes(out, member(json, "packs"));
    if (is_set(json, "settings"))
        buffer_add_string(out, "~ the stores or rules of the configuration\n");
    write_changes(out, member(json, "changes"));
    int64_t unlisted = number_of(json, "problem_count");
    for (struct json_cursor problem = json_enter(member(json, "problems")); json_step(&problem);
         unlisted--)
        write_problem(out, problem.value);
    if (unlisted > 0)
        buffer_format(out, "and %lld more\n", (long long)unlisted);
    write_count(out, number_of(json, "change_count"), "changed asset");
    buffer_add_string(out, ", ");
    write_count(out, number_of(json, "new_errors"), "new error");
    write_form(out, ". Generation %generation is served.\nHeld as %id", json);
    write_hold_reason(out, member(json, "reason"));
}

static void write_unloaded(struct buffer *out, struct text trial)
{
    write_each(out, "~ ", member(trial, "loaded"));
    write_each(out, "- ", member(trial, "removed"));
    for (struct json_cursor problem = json_enter(member(trial, "new_problems"));
         json_step(&problem);)
        write_problem(out, problem.value);
    buffer_add_string(out, "The daemon has not loaded the latest files yet. No gate stops them, "
                           "and `assetd reload` puts them live.\n");
}

static void write_pending(struct buffer *out, struct text json)
{
    if (member(json, "unloaded").data) {
        write_unloaded(out, member(json, "unloaded"));
    } else if (is_set(json, "held")) {
        write_held(out, json);
    } else {
        write_form(out, "Nothing is held. Generation %generation is served.\n", json);
        write_rollback(out, json);
    }
}

static bool would_commit(struct text trial)
{
    return !is_set(trial, "held") &&
           (json_count(member(trial, "loaded")) || json_count(member(trial, "removed")) ||
            json_count(member(trial, "new_problems")));
}

/* The daemon may not have noticed a save yet. A real scan brings its hold up to date, but is asked
 * for only where it would put nothing live, as a dry run tells. */
static enum exit_status look(struct remote *remote, const struct invocation *invocation,
                             struct buffer *trial)
{
    struct buffer state = { 0 };
    struct buffer unused = { 0 };
    enum exit_status status = ask_remote_for_json(
        remote, invocation, (const char *[]){ "STATUS", NULL }, "status", &state);
    if (status == EXIT_FINE)
        status = ask_remote_for_json(remote, invocation,
                                     (const char *[]){ "RELOAD", "DRYRUN", NULL }, "reload", trial);
    bool may_hold = is_set(buffer_text(trial), "held") || is_set(buffer_text(&state), "held");
    if (status == EXIT_FINE && may_hold && !would_commit(buffer_text(trial)))
        status = ask_remote_for_json(remote, invocation, (const char *[]){ "RELOAD", NULL },
                                     "reload", &unused);
    buffer_clear(&state);
    buffer_clear(&unused);
    return status;
}

enum exit_status run_pending(struct invocation *invocation)
{
    struct remote remote = { 0 };
    struct buffer trial = { 0 };
    struct buffer json = { 0 };
    enum exit_status status = look(&remote, invocation, &trial);
    if (status == EXIT_FINE)
        status = ask_for_list(
            &remote, invocation,
            &(struct paged_question){ .words = { "GENERATION.PENDING" }, .list = "changes" },
            &json);
    remote_close(&remote);
    /* A dry run writes no history, so it does not meet what holds the change then. */
    bool is_unloaded = status == EXIT_FINE && would_commit(buffer_text(&trial)) &&
                       !member_is(buffer_text(&json), "reason", "history");
    if (is_unloaded) {
        json.length--;
        json_put_json(&json, "unloaded", buffer_text(&trial));
        buffer_add_char(&json, '}');
    }
    buffer_clear(&trial);
    /* 1 would say that something is held, which is not known after a refusal. */
    return print_verdict(invocation, status == EXIT_FINE ? EXIT_FINE : EXIT_USAGE,
                         !is_unloaded && !is_set(buffer_text(&json), "held"), &json, write_pending);
}
