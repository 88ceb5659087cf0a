/* pack: lists and changes the packs of a running daemon. */
#include "codecs/json/scan.h"
#include "packs/disk/files.h"
#include "server/cli/asking.h"
#include "server/cli/forms.h"
#include "server/cli/output.h"

static const struct verb {
    const char *name;
    const char *command;
    const char *done;
    bool takes_path;
    bool may_persist;
} verbs[] = {
    { "add", "PACK.ADD", "added", .takes_path = true, .may_persist = true },
    { "remove", "PACK.REMOVE", "removed", .may_persist = true },
    { "forget", "PACK.FORGET", "forgot the lasting change to" },
};

/* A string member, if it is there, and then `after`. */
static void write_member(struct buffer *out, struct text object, const char *name,
                         const char *after)
{
    char *string = json_string_copy(json_member(object, text_of(name)));
    if (string) {
        buffer_add_printable(out, text_of(string));
        buffer_add_string(out, after);
    }
    free(string);
}

static void write_list(struct buffer *out, struct text json)
{
    for (struct json_cursor pack = json_enter(json_member(json, TEXT("packs")));
         json_step(&pack);) {
        bool is_on_disk = is_json_string(json_member(pack.value, TEXT("path")));
        write_member(out, pack.value, "name", is_on_disk ? "  " : "  (in memory)");
        write_member(out, pack.value, "path", is_set(pack.value, "stale") ? "  (stale)" : "");
        buffer_add_char(out, '\n');
    }
    struct text changes = json_member(json, TEXT("persisted"));
    if (json_count(changes))
        buffer_add_string(out, "\nLasting changes:\n");
    for (struct json_cursor change = json_enter(changes); json_step(&change);) {
        write_member(out, change.value, "change", "  ");
        write_member(out, change.value, "name", "  ");
        write_member(out, change.value, "path",
                     is_set(change.value, "in_force") ? "\n" : "  (not in force now)\n");
    }
}

static enum exit_status list_packs(const struct invocation *invocation)
{
    struct buffer packs = { 0 };
    struct buffer changes = { 0 };
    struct buffer json = { 0 };
    struct remote remote = { 0 };
    enum exit_status status = ask_remote_for_json(
        &remote, invocation, (const char *[]){ "PACK.LIST", NULL }, "packs", &packs);
    if (status == EXIT_FINE)
        status = ask_remote_for_json(&remote, invocation,
                                     (const char *[]){ "PACK.PERSISTED", NULL }, "packs", &changes);
    remote_close(&remote);
    buffer_format(&json, "{\"packs\":%s,\"persisted\":%s}", buffer_string(&packs),
                  buffer_string(&changes));
    buffer_clear(&packs);
    buffer_clear(&changes);
    return print_answer(invocation, status, &json, write_list);
}

static bool brings_errors(struct text reply)
{
    for (struct json_cursor problem = json_enter(json_member(reply, TEXT("new_problems")));
         json_step(&problem);)
        if (member_is(problem.value, "severity", "error"))
            return true;
    return false;
}

static void write_outcome(struct buffer *out, const struct invocation *invocation,
                          const struct verb *verb, struct text reply)
{
    buffer_format(out, "%s %s", verb->done, invocation->operands.items[1]);
    if (verb->may_persist)
        buffer_add_string(out, invocation->persist ? " for good" : " until the daemon ends");
    if (is_set(reply, "held"))
        buffer_add_string(out, ": held, and not live\n");
    else
        buffer_format(out, ": generation %.*s, %s%zu loaded, %zu removed\n",
                      TEXT_SHOWN(json_member(reply, TEXT("generation"))),
                      is_set(reply, "truncated") ? "at least " : "",
                      json_count(json_member(reply, TEXT("loaded"))),
                      json_count(json_member(reply, TEXT("removed"))));
    for (struct json_cursor problem = json_enter(json_member(reply, TEXT("new_problems")));
         json_step(&problem);)
        write_problem(out, problem.value);
}

/* The daemon has a working folder of its own. */
static char *as_sent(const struct verb *verb, const char *operand)
{
    struct text rest = text_of(operand);
    struct text first = text_cut(&rest, '/');
    if (!verb->takes_path || !(text_is(first, ".") || text_is(first, "..")))
        return xstrdup(operand);
    char *here = path_absolute(".");
    char *path = path_resolve(here, text_of(operand));
    free(here);
    return path;
}

static enum exit_status change_packs(const struct invocation *invocation, const struct verb *verb)
{
    char *operand = as_sent(verb, invocation->operands.items[1]);
    const char *words[] = { verb->command, operand, invocation->persist ? "PERSIST" : NULL, NULL };
    struct buffer json = { 0 };
    struct buffer out = { 0 };
    enum exit_status status = ask_for_change(invocation, words, &json);
    struct text reply = buffer_text(&json);
    if (status == EXIT_FINE && invocation->json)
        buffer_format(&out, "%s\n", buffer_string(&json));
    else if (status == EXIT_FINE)
        write_outcome(&out, invocation, verb, reply);
    if (status == EXIT_FINE && (is_set(reply, "held") || brings_errors(reply)))
        status = EXIT_CONTENT;
    buffer_clear(&json);
    free(operand);
    return output_finish(&out, status);
}

enum exit_status run_pack(struct invocation *invocation)
{
    const char *name = invocation->operands.items[0];
    size_t count = invocation->operands.count;
    if (count == 1 && strcmp(name, "list") == 0 && !invocation->persist)
        return list_packs(invocation);
    for (const struct verb *verb = verbs; count == 2 && verb < verbs + COUNT_OF(verbs); verb++)
        if (strcmp(name, verb->name) == 0 && (verb->may_persist || !invocation->persist))
            return change_packs(invocation, verb);
    return output_fail(EXIT_USAGE, "usage: assetd pack list | add PATH [--persist] | "
                                   "remove NAME [--persist] | forget NAME");
}
