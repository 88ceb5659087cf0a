/* index export and index import. */
#include "config/trust.h"
#include "packs/disk/files.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "server/os/log.h"
#include "server/state/database.h"
#include "server/state/state.h"
#include "store/ledger/text.h"

#include <errno.h>

static enum exit_status export_ledger(const struct config *config)
{
    struct error error = { 0 };
    struct buffer out = { 0 };
    char *path = state_ledger_path(config);
    struct ledger *ledger = database_open_ledger(path, &error);
    bool ok = ledger && ledger_check(ledger, &error) &&
              ledger_export(ledger, config->rules, &out, &error);
    if (!ok) {
        out.length = 0;
        output_fail(EXIT_USAGE, "%s", error.message);
    }
    ledger_close(ledger);
    free(path);
    error_clear(&error);
    return output_finish(&out, ok ? EXIT_FINE : EXIT_USAGE);
}

static int read_input(const char *path, struct buffer *out)
{
    FILE *file = stdin;
    int failure = strcmp(path, "-") == 0 ? 0 : file_open(path, &file);
    if (failure)
        return failure;
    for (size_t count; (count = fread(buffer_reserve(out, 65536), 1, 65536, file));)
        out->length += count;
    failure = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    return failure;
}

static enum exit_status adopt(const struct config *config, const struct ledger_text *text,
                              struct error *error)
{
    struct import_result result = { 0 };
    log_start();
    struct state *state = state_open(config, text->id, error);
    bool is_usable = state && state_check(state, error);
    bool ok = is_usable && state_import(state, text, config->rules, &result, error);
    struct error age = { 0 };
    if (ok && state_check_age(state, &age))
        state_back_up(state);
    else if (ok)
        log_line("warning: the daemon will not start yet: %s", age.message);
    error_clear(&age);
    state_close(state);
    log_stop();
    if (!ok)
        return is_usable && error->kind != ERROR_LOCKED ? EXIT_CONTENT : EXIT_USAGE;
    struct buffer out = { 0 };
    buffer_format(&out, "%zu numbers added, %zu already there, %zu reserved to fill gaps\n",
                  result.added, result.known, result.reserved);
    return output_finish(&out, EXIT_FINE);
}

static enum exit_status import_ledger(const struct config *config, const char *path)
{
    struct buffer bytes = { 0 };
    struct error error = { 0 };
    struct ledger_text text = { 0 };
    int failure = read_input(path, &bytes);
    enum exit_status status = EXIT_USAGE;
    if (failure)
        error_set(&error, "cannot read %s: %s", path, errno_text(failure));
    else
        status = ledger_text_parse(&text, path, buffer_text(&bytes), &error)
                     ? adopt(config, &text, &error)
                     : EXIT_CONTENT;
    if (error.message)
        output_fail(status, "%s; nothing was imported", error.message);
    ledger_text_clear(&text);
    error_clear(&error);
    buffer_clear(&bytes);
    return status;
}

enum exit_status run_index(struct invocation *invocation)
{
    const string_list *words = &invocation->operands;
    bool exports = strcmp(words->items[0], "export") == 0 && words->count == 1;
    if (!exports && (strcmp(words->items[0], "import") != 0 || words->count != 2))
        return output_fail(EXIT_USAGE, "usage: assetd index export, or assetd index import FILE");
    const struct config *config = cli_configure(invocation, false);
    if (!config)
        return EXIT_USAGE;
    struct error error = { 0 };
    enum exit_status status = !trust_check_state(config, &error)
                                  ? output_fail(EXIT_USAGE, "%s", error.message)
                              : exports ? export_ledger(config)
                                        : import_ledger(config, words->items[1]);
    error_clear(&error);
    shared_unref(config);
    return status;
}
