/* watch: prints a running daemon's commits as they happen, and with --files its changes to files.
 */
#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "server/cli/output.h"
#include "server/cli/remote.h"
#include "server/events/announcement.h"
#include "server/media/file_feed.h"

static void write_names(struct buffer *out, const char *label, struct text prefix,
                        struct text names)
{
    for (struct json_cursor name = json_enter(names); json_step(&name);) {
        buffer_format(out, "  %-14s", label);
        buffer_add_printable(out, prefix);
        if (prefix.length)
            buffer_add_char(out, ':');
        struct text shown =
            is_json_object(name.value) ? json_member(name.value, TEXT("path")) : name.value;
        buffer_add_printable(out, is_json_string(shown) ? json_unquote(shown) : shown);
        buffer_add_char(out, '\n');
    }
}

static void write_for_people(struct buffer *out, struct text message)
{
    static const char *const sections[][3] = {
        { "packs", "added", "pack added" },           { "packs", "removed", "pack removed" },
        { "packs", "changed", "pack changed" },       { "store_list", "added", "store added" },
        { "store_list", "removed", "store removed" },
    };
    static const char *const lists[] = { "loaded", "removed", "failed" };
    struct text errors = json_member(message, TEXT("errors"));
    buffer_format(out, "generation %.*s", TEXT_SHOWN(json_member(message, TEXT("generation"))));
    if (!errors.data)
        buffer_add_string(out, ": too many changes to list");
    else if (!text_equal(errors, TEXT("0")))
        buffer_format(out, " (errors: %.*s)", TEXT_SHOWN(errors));
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        write_names(
            out, sections[i][2], NO_TEXT,
            json_member(json_member(message, text_of(sections[i][0])), text_of(sections[i][1])));
    for (struct json_cursor store = json_enter(json_member(message, TEXT("stores")));
         json_step(&store);) {
        struct text name = json_member(store.value, TEXT("store"));
        for (size_t i = 0; is_json_string(name) && i < COUNT_OF(lists); i++)
            write_names(out, lists[i], json_unquote(name),
                        json_member(store.value, text_of(lists[i])));
        write_names(out, "in", NO_TEXT, json_member(store.value, TEXT("failed_files")));
    }
}

static void write_files_for_people(struct buffer *out, struct text message)
{
    static const char *const lists[] = { "added", "changed", "removed" };
    bool is_listed = json_member(message, TEXT("added")).data != NULL;
    buffer_add_string(out, is_listed ? "files\n" : "files: too many changes to list\n");
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        write_names(out, lists[i], NO_TEXT, json_member(message, text_of(lists[i])));
}

static bool join(struct remote *remote, bool with_files, struct error *error)
{
    const char *words[] = { "SUBSCRIBE", MAIN_CHANNEL, with_files ? FILES_CHANNEL : NULL, NULL };
    struct buffer reply = { 0 };
    bool ok = remote_ask(remote, words, &reply, error) == ANSWER_TEXT &&
              (!with_files || remote_read(remote, &reply, error) == ANSWER_TEXT);
    buffer_clear(&reply);
    return ok;
}

static bool print_next(struct remote *remote, bool as_json, struct error *error)
{
    struct buffer reply = { 0 };
    struct buffer message = { 0 };
    struct buffer out = { 0 };
    bool ok = remote_read(remote, &reply, error) == ANSWER_TEXT &&
              json_canonicalize(buffer_text(&reply), true, &message, NULL) == JSON_PARSED;
    if (ok && as_json)
        buffer_format(&out, "%s\n", buffer_string(&message));
    else if (ok && json_member(buffer_text(&message), TEXT("revision")).data)
        write_files_for_people(&out, buffer_text(&message));
    else if (ok)
        write_for_people(&out, buffer_text(&message));
    buffer_clear(&reply);
    buffer_clear(&message);
    return output_finish(&out, EXIT_FINE) == EXIT_FINE && ok;
}

enum exit_status run_watch(struct invocation *invocation)
{
    struct remote remote = { 0 };
    struct error error = { 0 };
    if (remote_open(&remote, invocation, &error) && join(&remote, invocation->files, &error)) {
        error_clear(&error);
        output_fail(EXIT_FINE, "watching %s", remote.address);
        while (print_next(&remote, invocation->json, &error))
            continue;
    }
    if (error.message)
        output_fail(EXIT_USAGE, "%s", error.message);
    remote_close(&remote);
    error_clear(&error);
    return EXIT_USAGE;
}
