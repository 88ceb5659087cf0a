/* find, explain, conflicts, uses, used-by, diff and audit. They ask the daemon if one runs, and
 * otherwise load the packs themselves. */
#include "store/questions/questions.h"
#include "codecs/json/scan.h"
#include "packs/disk/files.h"
#include "server/cli/answers.h"
#include "server/cli/asking.h"
#include "server/cli/found.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "server/cli/tables.h"
#include "server/load/conflicts.h"
#include "store/questions/find.h"

struct cli_query {
    const char *words[4 + FIND_MAX_FIELDS]; /* The request, ending with NULL. */
    question *ask;
    const struct load_request *trial; /* Instead of `ask`. */
    answer_writer *write;
    bool asks_conflicts; /* Instead of `ask`, since that reads files too. */
};

static bool answer_here(const struct cli_query *query, const struct config *config,
                        struct buffer *json, struct error *error)
{
    struct text arguments[COUNT_OF(query->words)] = { 0 };
    size_t count = 0;
    for (; query->words[count + 1]; count++)
        arguments[count] = text_of(query->words[count + 1]);
    /* The audit is of the configuration alone. */
    struct generation generation =
        query->ask == ask_audit ? generation_new(config) : cli_load(config);
    bool ok = query->ask && query->ask(generation.registry, arguments, count, json, error);
    if (query->asks_conflicts)
        ok = conflicts_write(json, generation.registry, generation.inventory, arguments, count,
                             error);
    if (query->trial) {
        struct load load = { generation_share(&generation), .request = *query->trial };
        ok = load_run(&load) || error_set(error, "%s", load.error.message);
        if (ok)
            write_diff(json, load.changes);
        load_clear(&load);
    }
    generation_clear(&generation);
    return ok;
}

static enum exit_status answer_offline(struct invocation *invocation, const struct cli_query *query,
                                       struct buffer *json)
{
    const struct config *config = cli_configure(invocation, query->ask != ask_audit);
    if (!config)
        return EXIT_USAGE;
    struct error error = { 0 };
    enum exit_status status = answer_here(query, config, json, &error)
                                  ? EXIT_FINE
                                  : output_fail(EXIT_CONTENT, "%s", error.message);
    error_clear(&error);
    shared_unref(config);
    return status;
}

/* The first option given that says what to load, which a running daemon would not heed. */
static const char *find_content_option(const struct invocation *invocation)
{
    static const char *const names[] = { "--mods", "--partial", "--outline", "--schemas" };
    each_option (option, invocation->subcommand) {
        const void *slot = (const char *)invocation + option->offset;
        bool is_given = option->repeats ? ((const string_list *)slot)->count > 0
                        : option->value ? *(const char *const *)slot != NULL
                                        : *(const bool *)slot;
        for (size_t i = 0; is_given && i < COUNT_OF(names); i++)
            if (strcmp(option->name, names[i]) == 0)
                return option->name;
    }
    return NULL;
}

/* The operands from `first_pack` on are packs. Naming any means that the question is about those.
 */
static enum exit_status run_query(struct invocation *invocation, const struct cli_query *query,
                                  size_t first_pack)
{
    struct config_request *request = &invocation->request;
    request->packs =
        (string_list){ invocation->operands.items, invocation->operands.count - first_pack, 0 };
    if (request->packs.count)
        request->packs.items += first_pack;
    const char *content = request->packs.count ? "packs" : find_content_option(invocation);
    bool names_content = content != NULL;
    if (names_content && invocation->connect)
        return output_fail(EXIT_USAGE,
                           "--connect asks a daemon about its own packs, so it cannot go with %s",
                           content);
    struct buffer json = { 0 };
    enum exit_status status =
        invocation->connect || (!names_content && daemon_is_running(invocation))
            ? ask_for_json(invocation, query->words, query->words[0], &json)
            : answer_offline(invocation, query, &json);
    if (status == EXIT_FINE && query->trial &&
        (json_member(buffer_text(&json), TEXT("broken")).length > 2 ||
         json_member(buffer_text(&json), TEXT("broken_mods")).data))
        return print_answer(invocation, EXIT_FINE, &json, query->write) ? EXIT_USAGE : EXIT_CONTENT;
    return print_answer(invocation, status, &json, query->write);
}

/* The second operand, unless it is missing or is the first of the packs. */
static const char *path_operand(const struct invocation *invocation)
{
    if (invocation->operands.count < 2)
        return NULL;
    const char *word = invocation->operands.items[1];
    enum path_kind kind = path_kind(word, LINKS_FOLLOWED);
    bool is_pack =
        kind == PATH_FOLDER || (kind != PATH_MISSING && path_names_archive(text_of(word)));
    return is_pack ? NULL : word;
}

static bool ask_find(const struct registry *registry, const struct text *arguments, size_t count,
                     struct buffer *json, struct error *error)
{
    return find_write_table(json, registry, arguments, count, SIZE_MAX, NULL, error);
}

/* At the commas that stand outside brackets, so that Drops[0,1] is one field. */
static void split_fields(const char *list, string_list *out)
{
    const char *start = list;
    int depth = 0;
    int quote = 0;
    for (const char *at = list; *at; at++) {
        if (quote && *at == '\\' && at[1]) {
            at++;
        } else if (quote) {
            quote = *at == quote ? 0 : quote;
        } else if (depth && (*at == '"' || *at == '\'')) {
            quote = (unsigned char)*at;
        } else if (*at == ',' && !depth) {
            list_add(out, text_copy(text_trim(text_between(start, at))));
            start = at + 1;
        } else {
            depth += (*at == '[') - (*at == ']');
        }
    }
    list_add(out, text_copy(text_trim(text_of(start))));
}

enum exit_status run_find(struct invocation *invocation)
{
    if (invocation->csv && invocation->json)
        return output_fail(EXIT_USAGE, "--csv cannot go with --json");
    const char *given = path_operand(invocation);
    const char *filter = given ? given : "@";
    struct cli_query query = { .words = { "FIND.TABLE", invocation->operands.items[0], filter },
                               .ask = ask_find,
                               .write = invocation->csv ? write_found_csv : write_found_table };
    string_list fields = { 0 };
    list_each (list, &invocation->fields)
        split_fields(*list, &fields);
    struct text texts[FIND_MAX_FIELDS];
    for (size_t i = 0; i < fields.count && i < FIND_MAX_FIELDS; i++)
        texts[i] = text_of(query.words[3 + i] = fields.items[i]);
    /* Before the packs are loaded, which may take long. */
    struct error error = { 0 };
    enum exit_status status = find_check(text_of(filter), texts, fields.count, &error)
                                  ? run_query(invocation, &query, given ? 2 : 1)
                                  : output_fail(EXIT_USAGE, "%s", error.message);
    error_clear(&error);
    string_list_clear(&fields);
    return status;
}

enum exit_status run_explain(struct invocation *invocation)
{
    char **operands = invocation->operands.items;
    const char *path = path_operand(invocation);
    return run_query(invocation,
                     &(struct cli_query){
                         { "EXPLAIN", operands[0], path }, ask_explain, NULL, write_explanation },
                     path ? 2 : 1);
}

enum exit_status run_conflicts(struct invocation *invocation)
{
    struct text rest = text_of(invocation->between);
    char *first = rest.data ? text_copy(text_trim(text_cut(&rest, ','))) : NULL;
    char *second = rest.data ? text_copy(text_trim(rest)) : NULL;
    struct cli_query query = { .words = { "CONFLICTS", first, second },
                               .asks_conflicts = true,
                               .write = first                 ? write_chosen_conflicts
                                        : invocation->verbose ? write_conflicts
                                                              : write_conflict_summary };
    enum exit_status status = run_query(invocation, &query, 0);
    free(first);
    free(second);
    return status;
}

enum exit_status run_uses(struct invocation *invocation)
{
    return run_query(invocation,
                     &(struct cli_query){
                         { "USES", invocation->operands.items[0] }, ask_uses, NULL, write_edges },
                     1);
}

enum exit_status run_used_by(struct invocation *invocation)
{
    return run_query(
        invocation,
        &(struct cli_query){
            { "USED.BY", invocation->operands.items[0] }, ask_used_by, NULL, write_edges },
        1);
}

enum exit_status run_audit(struct invocation *invocation)
{
    return run_query(invocation, &(struct cli_query){ { "AUDIT" }, ask_audit, NULL, write_audit },
                     0);
}

enum exit_status run_diff(struct invocation *invocation)
{
    if (!invocation->with == !invocation->without)
        return output_fail(EXIT_USAGE, "diff needs either --with PACK or --without PACK");
    /* The daemon may be in another folder. */
    char *path = invocation->with ? path_real(invocation->with) : NULL;
    const char *pack = path ? path : invocation->with ? invocation->with : invocation->without;
    struct load_request trial = { LOAD_WITHOUT_PACK, .pack = text_of(pack), .is_dry_run = true };
    if (invocation->with)
        trial = (struct load_request){ LOAD_WITH_PACK, .path = text_of(pack),
                                       .may_name_any_path = true, .is_dry_run = true };
    struct cli_query query = { .words = { "DIFF", invocation->with ? "WITH" : "WITHOUT", pack },
                               .trial = &trial,
                               .write = write_differences };
    enum exit_status status = run_query(invocation, &query, 0);
    free(path);
    return status;
}
