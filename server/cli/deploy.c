/* reload, commit, rollback and resume: the subcommands that change which generation is served. */
#include "server/cli/asking.h"
#include "server/cli/drift_text.h"
#include "server/cli/forms.h"

static void write_problems(struct buffer *out, struct text reply)
{
    for (struct json_cursor problem = json_enter(member(reply, "new_problems"));
         json_step(&problem);)
        write_problem(out, problem.value);
}

static void write_failures(struct buffer *out, struct text reply)
{
    struct text files = member(reply, "failed_files");
    write_each(out, "fails: ", json_count(files) ? files : member(reply, "failed_keys"));
    if (is_set(reply, "failed") && !member(reply, "new_problems").data &&
        !number_of(reply, "rolled_back_to"))
        buffer_add_string(out, "`assetd check` says what is wrong with the files.\n");
}

static void write_served(struct buffer *out, struct text reply)
{
    size_t loaded = json_count(member(reply, "loaded"));
    size_t removed = json_count(member(reply, "removed"));
    write_form(out, "Generation %generation is served", reply);
    /* No count of 0, since the watcher may have loaded the change a moment earlier. */
    if (loaded || removed)
        buffer_format(out, ": %s%zu loaded, %zu removed",
                      is_set(reply, "truncated") ? "at least " : "", loaded, removed);
    buffer_add_string(out, is_set(reply, "failed") ? ", with failures.\n" : ".\n");
    write_rollback(out, reply);
}

static void write_outcome(struct buffer *out, struct text reply)
{
    write_problems(out, reply);
    if (is_set(reply, "held")) {
        write_form(out, "Not live: generation %generation is still served.\nHeld as %id", reply);
        write_hold_reason(out, member(reply, "reason"));
    } else {
        write_failures(out, reply);
        write_served(out, reply);
    }
}

static void write_rollback_outcome(struct buffer *out, struct text reply)
{
    write_outcome(out, reply);
    if (!number_of(reply, "inexact"))
        return;
    write_count(out, number_of(reply, "inexact"), "value");
    write_form(
        out,
        " came out otherwise this time; see `assetd history diff %rolled_back_to %generation`.\n",
        reply);
}

enum exit_status run_reload(struct invocation *invocation)
{
    struct remote remote = { 0 };
    struct buffer json = { 0 };
    enum exit_status status = ask_remote_for_json(
        &remote, invocation, (const char *[]){ "RELOAD", NULL }, "reload", &json);
    remote_close(&remote);
    struct text reply = buffer_text(&json);
    bool is_live =
        !is_set(reply, "held") && !is_set(reply, "failed") && !number_of(reply, "rolled_back_to");
    return print_verdict(invocation, status, is_live, &json, write_outcome);
}

static enum exit_status let_through(const struct invocation *invocation, const char *command)
{
    const char *words[] = { command,
                            invocation->operands.count ? invocation->operands.items[0] : NULL,
                            NULL };
    struct buffer json = { 0 };
    enum exit_status status = ask_for_change(invocation, words, &json);
    return print_verdict(invocation, status, !is_set(buffer_text(&json), "held"), &json,
                         write_outcome);
}

enum exit_status run_commit(struct invocation *invocation)
{
    return let_through(invocation, "GENERATION.COMMIT");
}

enum exit_status run_resume(struct invocation *invocation)
{
    return let_through(invocation, "GENERATION.RESUME");
}

enum exit_status run_rollback(struct invocation *invocation)
{
    const char *words[] = { "GENERATION.ROLLBACK", invocation->operands.items[0], NULL };
    struct buffer json = { 0 };
    enum exit_status status = ask_for_change(invocation, words, &json);
    return print_verdict(invocation, status, !number_of(buffer_text(&json), "inexact"), &json,
                         write_rollback_outcome);
}
