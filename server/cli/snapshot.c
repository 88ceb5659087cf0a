/* snapshot, and get --snapshot. */
#include "server/cli/snapshot.h"

#include "codecs/base/suggest.h"
#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/jsonpath/path.h"
#include "codecs/model/address.h"
#include "codecs/snapshot/address.h"
#include "config/trust.h"
#include "packs/disk/files.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "server/cli/remote.h"
#include "server/state/database.h"
#include "server/state/state.h"
#include "store/snapshot.h"

#include <errno.h>

enum {
    /* The daemon may write a newer snapshot while one is being read. */
    FETCH_ATTEMPTS = 5
};

/* NULL after an error. Without a ledger, its numberings are empty. */
static struct registry *read_numbers(const struct config *config, struct error *error)
{
    struct registry *numbers = registry_new(config->rules);
    struct file_status status;
    char *path = state_ledger_path(config);
    bool is_missing = path_status(path, LINKS_NOT_FOLLOWED, &status) == ENOENT;
    struct ledger *ledger = NULL;
    bool ok =
        is_missing || (trust_check_state(config, error) && database_check_files(path, error) &&
                       (ledger = ledger_open_to_read(path, error)) && ledger_check(ledger, error) &&
                       ledger_load(ledger, numbers, error));
    const char *id = ledger ? ledger_id(ledger) : NULL;
    ok = ok && (!id || state_check_ledger_id(path, id, config->ledger_id, error));
    ledger_close(ledger);
    free(path);
    if (!ok)
        shared_unref(numbers);
    return ok ? numbers : NULL;
}

static bool make_from_packs(const struct config *config, struct buffer *bytes, struct error *error)
{
    const struct registry *numbers = read_numbers(config, error);
    if (!numbers)
        return false;
    struct generation generation = cli_load(config);
    struct snapshot_content content = { 0 };
    registry_describe(generation.registry, numbers, &content);
    bool ok =
        snapshot_write(&content, snapshot_sink_into(bytes), &(struct snapshot_facts){ 0 }, error);
    cli_warn_of_errors(generation.registry);
    snapshot_content_clear(&content);
    generation_clear(&generation);
    shared_unref(numbers);
    return ok;
}

static enum answer fetch_once(struct remote *remote, struct buffer *bytes, struct error *error)
{
    struct buffer reply = { 0 };
    struct buffer json = { 0 };
    struct buffer id = { 0 };
    int64_t length = 0;
    enum answer answer =
        remote_ask(remote, (const char *[]){ "SNAPSHOT.SAVE", NULL }, &reply, error);
    if (answer == ANSWER_TEXT &&
        json_canonicalize(buffer_text(&reply), true, &json, NULL) == JSON_PARSED &&
        text_to_integer(json_member(buffer_text(&json), TEXT("bytes")), &length) &&
        is_json_string(json_member(buffer_text(&json), TEXT("id"))))
        buffer_add(&id, json_unquote(json_member(buffer_text(&json), TEXT("id"))));
    bytes->length = 0;
    while (answer == ANSWER_TEXT && reply.length && (int64_t)bytes->length < length &&
           length <= SNAPSHOT_MAX_BYTES) {
        char *offset = xformat("%zu", bytes->length);
        answer = remote_ask(
            remote,
            (const char *[]){ "SNAPSHOT.READ", buffer_string(&id), offset, "4194304", NULL },
            &reply, error);
        buffer_add(bytes, buffer_text(&reply));
        free(offset);
    }
    buffer_clear(&reply);
    buffer_clear(&json);
    buffer_clear(&id);
    return answer;
}

static bool fetch_from_daemon(const struct invocation *invocation, struct buffer *bytes,
                              struct error *error)
{
    struct remote remote = { 0 };
    bool ok = false;
    bool may_retry = remote_open(&remote, invocation, error);
    for (int attempt = 0; may_retry && attempt < FETCH_ATTEMPTS; attempt++) {
        error_clear(error);
        ok = fetch_once(&remote, bytes, error) == ANSWER_TEXT;
        may_retry = text_starts_with(text_of(error->message), TEXT("GONE"));
    }
    if (!ok && !error->message)
        error_set(error, "%s sent no snapshot", remote.address);
    remote_close(&remote);
    return ok;
}

static void write_summary(struct buffer *out, const struct invocation *invocation,
                          const struct snapshot_view *view)
{
    const char *path = invocation->operands.items[0];
    size_t assets = 0;
    size_t unnumbered = 0;
    struct snapshot_store store;
    for (uint32_t row = 0; snapshot_store_at(view, row, &store); row++) {
        struct snapshot_cursor cursor = snapshot_keys(view, row);
        for (struct snapshot_record record; snapshot_next(&cursor, &record); assets++)
            unnumbered += store.placeholder.data && record.index == SNAPSHOT_NONE;
    }
    if (invocation->json) {
        buffer_add_char(out, '{');
        json_put_string(out, "file", path);
        json_put_string(out, "id", snapshot_id_show(snapshot_id_bytes(&view->whole)).digits);
        json_put_integer(out, "bytes", (int64_t)view->whole.bytes.length);
        json_put_integer(out, "assets", (int64_t)assets);
        json_put_integer(out, "without_index", (int64_t)unnumbered);
        buffer_add_string(out, "}\n");
        return;
    }
    buffer_add_printable(out, text_of(path));
    buffer_add_string(out, ": ");
    buffer_add_count(out, assets, "asset");
    buffer_format(out, " in %zu bytes", view->whole.bytes.length);
    if (unnumbered)
        buffer_format(out,
                      "; %zu in indexed stores %s no index, since only a daemon gives those out",
                      unnumbered, unnumbered == 1 ? "has" : "have");
    buffer_add_char(out, '\n');
}

/* The first operand is easily taken for a pack. */
static bool may_replace(const char *path, struct error *error)
{
    enum path_kind kind = path_kind(path, LINKS_FOLLOWED);
    return kind == PATH_MISSING || (kind == PATH_FILE && !path_names_archive(text_of(path))) ||
           error_set(error, "%s is %s, and is not replaced; usage: assetd snapshot FILE [PACK]...",
                     path, kind == PATH_FILE ? "an archive" : "not a plain file");
}

static bool save(const struct invocation *invocation, struct text bytes, struct buffer *summary,
                 struct error *error)
{
    struct snapshot_view view = { 0 };
    const char *fault = snapshot_open(&view.whole, bytes);
    if (fault)
        return error_set(error, "the daemon's snapshot is refused: %s", fault);
    char *real = path_real(invocation->operands.items[0]);
    bool ok = file_write(real ? real : invocation->operands.items[0], bytes, error);
    if (ok)
        write_summary(summary, invocation, &view);
    free(real);
    return ok;
}

enum exit_status run_snapshot(struct invocation *invocation)
{
    struct config_request *request = &invocation->request;
    request->packs = (string_list){ .items = invocation->operands.items + 1,
                                    .count = invocation->operands.count - 1 };
    if (invocation->connect && (request->packs.count || request->mods.count || request->partial))
        return output_fail(EXIT_USAGE, "with --connect the daemon says what is loaded; leave out "
                                       "the packs, --mods and --partial");
    struct error error = { 0 };
    struct buffer bytes = { 0 };
    struct buffer summary = { 0 };
    const struct config *config = NULL;
    bool ok = may_replace(invocation->operands.items[0], &error) &&
              (invocation->connect ? fetch_from_daemon(invocation, &bytes, &error)
                                   : (config = cli_configure(invocation, true)) &&
                                         make_from_packs(config, &bytes, &error)) &&
              save(invocation, buffer_text(&bytes), &summary, &error);
    if (error.message)
        output_fail(EXIT_USAGE, "%s", error.message);
    shared_unref(config);
    buffer_clear(&bytes);
    error_clear(&error);
    return output_finish(&summary, ok ? EXIT_FINE : EXIT_USAGE);
}

static enum exit_status fail_unknown_store(const struct snapshot_view *view, struct text name)
{
    struct suggestion nearest = { .wanted = name };
    struct buffer advice = { 0 };
    struct snapshot_store store;
    for (uint32_t row = 0; snapshot_store_at(view, row, &store); row++)
        suggestion_offer(&nearest, store.name.data);
    suggestion_append(&nearest, &advice);
    output_fail(EXIT_CONTENT, "unknown store: no store \"%.*s\"%s", TEXT_SHOWN(name),
                buffer_string(&advice));
    buffer_clear(&advice);
    return EXIT_CONTENT;
}

static enum exit_status explain_lack(const struct snapshot_view *view, const char *address,
                                     const struct snapshot_target *target)
{
    struct address_parts parts = address_split(text_of(address));
    switch (target->kind) {
    case TARGET_NO_STORE:
        return fail_unknown_store(view, parts.store);
    case TARGET_NO_ADDRESS:
        return output_fail(EXIT_CONTENT,
                           "'%s' is not an address; write Store:Key, or Store#12 for an index",
                           address);
    case TARGET_TAG:
        return output_fail(EXIT_CONTENT, "WRONGTYPE '%s' is a set of keys, and not a value",
                           address);
    case TARGET_NOT_INDEXED:
        return output_fail(EXIT_CONTENT, "the store %s is not indexed", target->store.name.data);
    case TARGET_NO_INTEGER:
        return output_fail(EXIT_CONTENT, "'%s' is not an integer", parts.rest.data);
    default:
        return output_fail(EXIT_CONTENT, "not found: %s%s", address,
                           parts.mark == '#' && !target->store.index_count
                               ? "; no ledger had numbered that store when the snapshot was made"
                               : "");
    }
}

static enum exit_status select_part(struct buffer *json, struct text path)
{
    struct buffer value = *json;
    struct error error = { 0 };
    *json = (struct buffer){ 0 };
    enum exit_status status = json_path_write(json, buffer_text(&value), path,
                                              json_path_is_legacy(path), SIZE_MAX, &error)
                                  ? EXIT_FINE
                                  : output_fail(EXIT_CONTENT, "%s", error.message);
    error_clear(&error);
    buffer_clear(&value);
    return status;
}

enum exit_status get_from_snapshot(const struct invocation *invocation, const char *address,
                                   const char *path, struct buffer *json)
{
    const char *file = invocation->snapshot;
    if (invocation->connect)
        return output_fail(EXIT_USAGE, "give either --snapshot or --connect");
    struct buffer bytes = { 0 };
    struct buffer scratch = { 0 };
    struct snapshot_view view = { 0 };
    int failure = file_read_named(file, SNAPSHOT_MAX_BYTES, &bytes);
    const char *fault =
        failure ? errno_text(failure) : snapshot_open(&view.whole, buffer_text(&bytes));
    struct snapshot_target target = snapshot_look_up(&view, text_of(address), &scratch);
    /* A checksum does not show that assetd wrote it. */
    if (target.value.data && json_canonicalize(target.value, true, json, NULL) != JSON_PARSED)
        fault = "the file is damaged: a value is not JSON";
    enum exit_status status =
        fault ? output_fail(EXIT_USAGE, "cannot read the snapshot %s: %s", file, fault)
        : !target.value.data ? explain_lack(&view, address, &target)
        : path               ? select_part(json, text_of(path))
                             : EXIT_FINE;
    buffer_clear(&bytes);
    buffer_clear(&scratch);
    return status;
}
