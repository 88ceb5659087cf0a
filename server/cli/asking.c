/* Asking a running daemon for JSON, and `get`, which does no more than that. */
#include "server/cli/asking.h"

#include "codecs/json/parse.h"
#include "codecs/json/write.h"
#include "server/cli/output.h"
#include "server/cli/remote.h"
#include "server/cli/snapshot.h"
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

static enum exit_status status_of_refusal(struct text message, bool needs_rights)
{
    bool is_unable = text_starts_with(message, TEXT("NOPERM")) ||
                     text_starts_with(message, TEXT("unknown command"));
    return text_starts_with(message, TEXT("NOAUTH")) || (needs_rights && is_unable) ? EXIT_USAGE
                                                                                    : EXIT_CONTENT;
}

static enum exit_status ask(struct remote *remote, const struct invocation *invocation,
                            const char *const *words, const char *missing, bool needs_rights,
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
        status = output_fail(answer == ANSWER_LOST
                                 ? EXIT_USAGE
                                 : status_of_refusal(text_of(error.message), needs_rights),
                             "%s", error.message);
    else if (json_canonicalize(buffer_text(&reply), true, json, NULL) != JSON_PARSED)
        status = output_fail(EXIT_USAGE, "%s did not answer with JSON", remote->address);
    buffer_clear(&reply);
    error_clear(&error);
    return status;
}

enum exit_status ask_remote_for_json(struct remote *remote, const struct invocation *invocation,
                                     const char *const *words, const char *missing,
                                     struct buffer *json)
{
    return ask(remote, invocation, words, missing, true, json);
}

enum exit_status ask_for_json(const struct invocation *invocation, const char *const *words,
                              const char *missing, struct buffer *json)
{
    struct remote remote = { 0 };
    enum exit_status status = ask(&remote, invocation, words, missing, false, json);
    remote_close(&remote);
    return status;
}

enum exit_status ask_for_change(const struct invocation *invocation, const char *const *words,
                                struct buffer *json)
{
    struct remote remote = { .changes_state = true };
    enum exit_status status = ask_remote_for_json(&remote, invocation, words, words[0], json);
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

enum exit_status print_verdict(const struct invocation *invocation, enum exit_status status,
                               bool is_good, struct buffer *json,
                               void (*write_for_people)(struct buffer *out, struct text json))
{
    status = print_answer(invocation, status, json, write_for_people);
    return status == EXIT_FINE && !is_good ? EXIT_CONTENT : status;
}

enum exit_status run_get(struct invocation *invocation)
{
    const char *address = invocation->operands.items[0];
    const char *path = invocation->operands.count > 1 ? invocation->operands.items[1] : NULL;
    struct buffer json = { 0 };
    enum exit_status status =
        invocation->snapshot
            ? get_from_snapshot(invocation, address, path, &json)
            : ask_for_json(invocation,
                           (const char *[]){ path ? "JSON.GET" : "GET", address, path, NULL },
                           address, &json);
    return print_answer(invocation, status, &json, json_write_indented);
}
