/* get and status: the subcommands that ask a running daemon. */
#include "server/cli/asking.h"

#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/cli/output.h"
#include "server/cli/remote.h"
#include "server/os/sockets.h"

bool daemon_is_running(const struct invocation *invocation)
{
    struct error unused = { 0 };
    struct config *config =
        config_load(&(struct config_request){ .file = invocation->request.file,
                                              .state = invocation->request.state,
                                              .skips_outlines = true,
                                              .skips_schemas = true },
                    &unused);
    FILE *connection = config && remote_may_connect(config, config->listen.items, &unused)
                           ? socket_connect(config->listen.items)
                           : NULL;
    bool is_running = connection != NULL;
    if (connection)
        fclose(connection);
    shared_unref(config);
    error_clear(&unused);
    return is_running;
}

enum exit_status ask_remote_for_json(struct remote *remote, const struct invocation *invocation,
                                     const char *const *words, const char *missing,
                                     struct buffer *json)
{
    struct error error = { 0 };
    struct buffer reply = { 0 };
    enum answer answer = remote->stream || remote_open(remote, invocation, &error)
                             ? remote_ask(remote, words, &reply, &error)
                             : ANSWER_LOST;
    enum exit_status status = EXIT_FINE;
    if (answer == ANSWER_NIL)
        status = output_fail(EXIT_CONTENT, "not found: %s", missing);
    else if (answer != ANSWER_TEXT)
        status = output_fail(answer == ANSWER_LOST || strncmp(error.message, "NOAUTH", 6) == 0
                                 ? EXIT_USAGE
                                 : EXIT_CONTENT,
                             "%s", error.message);
    else if (json_canonicalize(buffer_text(&reply), true, json, NULL) != JSON_PARSED)
        status = output_fail(EXIT_USAGE, "%s did not answer with JSON", remote->address);
    buffer_clear(&reply);
    error_clear(&error);
    return status;
}

enum exit_status ask_for_json(const struct invocation *invocation, const char *const *words,
                              const char *missing, struct buffer *json)
{
    struct remote remote = { 0 };
    enum exit_status status = ask_remote_for_json(&remote, invocation, words, missing, json);
    remote_close(&remote);
    return status;
}

enum exit_status print_answer(const struct invocation *invocation, enum exit_status status,
                              struct buffer *json,
                              void (*write_for_people)(struct buffer *out, struct text json))
{
    struct buffer out = { 0 };
    if (status == EXIT_FINE && invocation->json)
        buffer_format(&out, "%s\n", buffer_string(json));
    else if (status == EXIT_FINE)
        write_for_people(&out, buffer_text(json));
    buffer_clear(json);
    return output_finish(&out, status);
}

enum exit_status run_get(struct invocation *invocation)
{
    const char *address = invocation->operands.items[0];
    const char *path = invocation->operands.count > 1 ? invocation->operands.items[1] : NULL;
    struct buffer json = { 0 };
    enum exit_status status =
        ask_for_json(invocation, (const char *[]){ path ? "JSON.GET" : "GET", address, path, NULL },
                     address, &json);
    return print_answer(invocation, status, &json, json_write_indented);
}

static void write_plain(struct buffer *out, struct text value)
{
    if (!is_json_array(value)) {
        buffer_add_printable(out, is_json_string(value) ? json_unquote(value) : value);
        return;
    }
    const char *separator = "";
    for (struct json_cursor element = json_enter(value); json_step(&element); separator = ", ") {
        buffer_add_string(out, separator);
        write_plain(out, element.value);
    }
}

static void write_members(struct buffer *out, struct text object)
{
    for (struct json_cursor member = json_enter(object); json_step(&member);) {
        if (is_json_null(member.value))
            continue;
        buffer_format(out, "%-16.*s", TEXT_SHOWN(member.name));
        write_plain(out, member.value);
        buffer_add_char(out, '\n');
    }
}

enum exit_status run_status(struct invocation *invocation)
{
    struct buffer json = { 0 };
    enum exit_status status =
        ask_for_json(invocation, (const char *[]){ "STATUS", NULL }, "status", &json);
    return print_answer(invocation, status, &json, write_members);
}
