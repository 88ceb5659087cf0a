/* status and ready: how a running daemon is doing. */
#include "server/cli/asking.h"
#include "server/cli/drift_text.h"
#include "server/cli/forms.h"

static void write_cell(struct buffer *out, struct text value)
{
    if (!is_json_array(value)) {
        buffer_add_printable(out, is_json_string(value) ? json_unquote(value) : value);
        return;
    }
    const char *separator = "";
    for (struct json_cursor element = json_enter(value); json_step(&element); separator = ", ") {
        buffer_add_string(out, separator);
        write_cell(out, element.value);
    }
}

/* Scripts pick rows by their first word, so each sentence after them starts with a capital. */
static void write_status(struct buffer *out, struct text status)
{
    for (struct json_cursor row = json_enter(status); json_step(&row);) {
        if (is_json_null(row.value))
            continue;
        buffer_format(out, "%-16.*s", TEXT_SHOWN(row.name));
        write_cell(out, row.value);
        buffer_add_char(out, '\n');
    }
    struct buffer sentences = { 0 };
    write_drift(&sentences, status);
    if (sentences.length)
        buffer_format(out, "\n%s", buffer_string(&sentences));
    buffer_clear(&sentences);
}

enum exit_status run_status(struct invocation *invocation)
{
    struct buffer json = { 0 };
    enum exit_status status =
        ask_for_json(invocation, (const char *[]){ "STATUS", NULL }, "status", &json);
    return print_answer(invocation, status, &json, write_status);
}

static void write_readiness(struct buffer *out, struct text json)
{
    buffer_add_string(out, !is_set(json, "ready") ? "Not ready.\n"
                           : is_set(json, "current")
                               ? "Ready, and the files are what is served.\n"
                               : "Ready, but the files are not what is served.\n");
    write_each(out, "  ", member(json, "reasons"));
}

enum exit_status run_ready(struct invocation *invocation)
{
    const char *words[] = { "READY", invocation->strict ? "STRICT" : NULL, NULL };
    struct remote remote = { 0 };
    struct buffer json = { 0 };
    enum exit_status status = ask_remote_for_json(&remote, invocation, words, "ready", &json);
    remote_close(&remote);
    bool is_good = is_set(buffer_text(&json), invocation->strict ? "current" : "ready");
    return print_verdict(invocation, status, is_good, &json, write_readiness);
}
