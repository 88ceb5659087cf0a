#include "server/cli/rename.h"

#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "server/os/interruption.h"
#include "server/os/process.h"
#include "server/report/texts.h"

/* A refusal may end with lines to copy. */
static enum exit_status refuse(const char *message)
{
    struct text rest = text_of(message);
    struct text first = text_cut(&rest, '\n');
    output_fail(EXIT_USAGE, "%.*s", (int)first.length, first.data);
    struct buffer lines = { 0 };
    while (rest.data) {
        buffer_add_printable(&lines, text_cut(&rest, '\n'));
        buffer_add_char(&lines, '\n');
    }
    stderr_write(buffer_text(&lines));
    buffer_clear(&lines);
    return EXIT_USAGE;
}

/* All of its changes, or none. */
static bool write_files(const struct renaming *renaming, struct error *error)
{
    file_change_list changes = { 0 };
    interruption_defer();
    if (renaming_change_files(renaming, &changes, error)) {
        file_changes_keep(&changes);
        return true;
    }
    size_t length = strlen(error->message);
    file_changes_undo(&changes, error);
    if (strlen(error->message) == length)
        error_set(error, "%s; nothing was changed", error->message);
    return false;
}

static enum exit_status carry_out(const struct invocation *invocation,
                                  const struct renaming *renaming, struct error *error)
{
    struct buffer out = { 0 };
    if (!invocation->json)
        rename_write_preview(&out, renaming);
    if (output_finish(&out, EXIT_FINE) != EXIT_FINE)
        return EXIT_USAGE;
    if (!invocation->dry_run && !write_files(renaming, error))
        return refuse(error->message);
    (invocation->json ? rename_write_json : rename_write_last_line)(&out, renaming,
                                                                    invocation->dry_run);
    return output_finish(&out, renaming_is_complete(renaming) ? EXIT_FINE : EXIT_CONTENT);
}

enum exit_status run_rename(struct invocation *invocation)
{
    char **operands = invocation->operands.items;
    invocation->request.packs =
        (string_list){ .items = operands + 2, .count = invocation->operands.count - 2 };
    const struct config *config = cli_configure(invocation, true);
    if (!config)
        return EXIT_USAGE;
    struct error error = { 0 };
    struct name name;
    enum exit_status status;
    if (rename_read_address(config->rules, text_of(operands[0]), &name, &error)) {
        struct generation generation = cli_load(config);
        struct texts texts;
        texts_init(&texts, generation.registry, NULL);
        struct renaming renaming = { .before = &generation, .workspace = &texts.workspace };
        status = renaming_prepare(&renaming, name, text_of(operands[1]), &error)
                     ? carry_out(invocation, &renaming, &error)
                     : refuse(error.message);
        renaming_clear(&renaming);
        texts_clear(&texts);
        generation_clear(&generation);
    } else {
        status = refuse(error.message);
    }
    error_clear(&error);
    shared_unref(config);
    return status;
}
