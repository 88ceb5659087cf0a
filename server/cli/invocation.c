#include "server/cli/invocation.h"

#include "codecs/base/suggest.h"
#include "server/cli/output.h"

/* Which subcommands take an option. */
enum {
    LOADS = 1 << 0,
    ASKS = 1 << 1,
    CHECKS = 1 << 2,
    DIFFS = 1 << 3,
    WRITES_SCHEMAS = 1 << 4,
    CONFIGURES = 1 << 5,
    DECODES = 1 << 6,
    INSPECTS = 1 << 7,
    IMPORTS = 1 << 8,
    SERVES = 1 << 9,
    ANY = 1 << 10,
    QUESTION = LOADS | ASKS,
};

struct subcommand {
    const char *name;
    const char *operands;
    size_t least;
    size_t most;
    unsigned options;
    subcommand_main *run;
    const char *summary;
};

static const struct subcommand subcommands[] = {
    { "serve", "[PACK]...", 0, SIZE_MAX, LOADS | SERVES, run_serve,
      "Load the packs, answer lookups, and follow edits." },
    { "check", "[PACK]...", 0, SIZE_MAX, LOADS | CHECKS, run_check,
      "Load the packs and print their problems." },
    { "dump", "[PACK]...", 0, SIZE_MAX, LOADS, run_dump,
      "Load the packs and print a JSON line for each asset." },
    { "get", "ADDRESS [PATH]", 1, 2, ASKS, run_get,
      "Ask a running daemon for a value, or part of one." },
    { "status", "", 0, 0, ASKS, run_status, "Ask a running daemon how it is doing." },
    { "watch", "", 0, 0, ASKS, run_watch, "Print a running daemon's commits as they happen." },
    { "explain", "ADDRESS [PATH] [PACK]...", 1, SIZE_MAX, QUESTION, run_explain,
      "Show who set each field, and what that replaced." },
    { "conflicts", "[PACK]...", 0, SIZE_MAX, QUESTION, run_conflicts,
      "List the edits of one pack that another discards." },
    { "uses", "ADDRESS [PACK]...", 1, SIZE_MAX, QUESTION, run_uses,
      "List what an asset inherits from, contains and refers to." },
    { "used-by", "ADDRESS [PACK]...", 1, SIZE_MAX, QUESTION, run_used_by,
      "List what needs an asset, or Common/PATH." },
    { "diff", "[PACK]...", 0, SIZE_MAX, QUESTION | DIFFS, run_diff,
      "Show what installing or removing a pack would do." },
    { "audit", "", 0, 0, QUESTION, run_audit, "Compare each store's loads_after with its fields." },
    { "schema", "[PACK]...", 0, SIZE_MAX, LOADS | WRITES_SCHEMAS, run_schema,
      "Write schemas and settings for VS Code." },
    { "inspect", "FILE", 1, 1, DECODES | INSPECTS, run_inspect,
      "Describe a model, image, sound, shader or .hlasset." },
    { "import", "SOURCE DEST", 2, 2, DECODES | IMPORTS, run_import,
      "Make a .hlasset of a file, or of each in a folder." },
    { "outdated", "PATH...", 1, SIZE_MAX, DECODES, run_outdated,
      "Hold .hlasset files against their sources." },
    { "reimport", "PATH...", 1, SIZE_MAX, DECODES, run_reimport,
      "Import those again that are outdated." },
    { "index", "export | import FILE", 1, 2, CONFIGURES, run_index,
      "Move the index ledger as text." },
    { "init", "config | pack [DIR]", 0, 2, CONFIGURES, run_init,
      "Start a configuration, or a pack." },
    { "profile", "NAME", 1, 1, 0, run_profile, "Print a built-in profile: hytale." },
    { "help", "[TOPIC]", 0, 1, 0, run_help,
      "Explain a subcommand, or list: settings, commands, routes, components, problems." },
};

struct option {
    const char *name;
    const char *alias;
    const char *value; /* NULL for a flag. */
    bool repeats;
    unsigned takers;
    size_t offset;
    const char *summary;
};

#define AT(member) offsetof(struct invocation, member)

static const struct option options[] = {
    { "--config", "-c", "FILE", false, LOADS | ASKS | CONFIGURES | DECODES, AT(request.file),
      "Instead of ./" DEFAULT_CONFIG_FILE "." },
    { "--mods", NULL, "DIR", true, LOADS, AT(request.mods), "A folder of packs. May be repeated." },
    { "--partial", NULL, NULL, false, LOADS, AT(request.partial),
      "The base game is absent: what is missing only warns." },
    { "--state", NULL, "DIR", false, LOADS | ASKS | CONFIGURES, AT(request.state),
      "The folder of the ledger and the default socket." },
    { "--listen", NULL, "ADDR", true, LOADS, AT(request.listen),
      "unix:PATH, tcp:IP:PORT or http:IP:PORT. Replaces the defaults." },
    { "--connect", NULL, "ADDR", false, ASKS, AT(connect),
      "The daemon to ask, instead of the configured one." },
    { "--token-file", NULL, "FILE", false, ASKS | SERVES, AT(request.token_file),
      "The daemon's password, instead of token_file." },
    { "--verbose", "-v", NULL, false, CHECKS, AT(verbose), "List what is otherwise only counted." },
    { "--strict", NULL, NULL, false, CHECKS, AT(strict),
      "Fail on warnings too, but for those that --partial excuses." },
    { "--watch", NULL, NULL, false, CHECKS, AT(watch), "Check again after every save." },
    { "--sarif", NULL, NULL, false, CHECKS, AT(sarif), "Print SARIF 2.1.0, for CI." },
    { "--with", NULL, "PACK", false, DIFFS, AT(with), "The folder or archive to try." },
    { "--without", NULL, "PACK", false, DIFFS, AT(without),
      "The loaded pack to leave out, by name or path." },
    { "--out", NULL, "DIR", false, WRITES_SCHEMAS, AT(out),
      "The editor's folder, instead of the configuration's." },
    { "--root", NULL, "DIR", false, DECODES, AT(root),
      "The folder that paths start from and stay in." },
    { "--type", NULL, "NAME", false, INSPECTS | IMPORTS, AT(type),
      "The importer, instead of the extension's." },
    { "--metadata", NULL, NULL, false, INSPECTS, AT(metadata),
      "Only a model's nodes. No buffer is opened." },
    { "--meta", NULL, "KEY=VALUE", true, IMPORTS, AT(meta),
      "A pair for the .hlasset. May be repeated." },
    { "--json", NULL, NULL, false, ANY, AT(json), "Print JSON." },
    { "--help", "-h", NULL, false, ANY, AT(help), "Print help." },
    { "--version", NULL, NULL, false, ANY, AT(version), "Print the version." },
};

const struct subcommand *subcommand_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(subcommands[i].name, name) == 0)
            return &subcommands[i];
    return NULL;
}

static bool takes(const struct subcommand *subcommand, const struct option *option)
{
    return !subcommand || (option->takers & (subcommand->options | ANY));
}

void usage_write(struct buffer *out, const struct subcommand *subcommand)
{
    if (subcommand) {
        buffer_format(out, "Usage: assetd %s [OPTION]... %s\n\n%s\n", subcommand->name,
                      subcommand->operands, subcommand->summary);
    } else {
        buffer_add_string(
            out, "Usage: assetd SUBCOMMAND [OPTION]...\n\n"
                 "Serves layered packs of game content to plugins, in the Redis protocol.\n\n");
        for (size_t i = 0; i < COUNT_OF(subcommands); i++)
            buffer_format(out, "  %-10s%-26s%s\n", subcommands[i].name, subcommands[i].operands,
                          subcommands[i].summary);
    }
    buffer_add_string(out, "\nOptions:\n");
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        char *form =
            xformat("%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                    option->name, option->value ? option->value : "");
        if (takes(subcommand, option))
            buffer_format(out, "  %-24s%s\n", form, option->summary);
        free(form);
    }
    buffer_add_string(out,
                      "\nExit status: 0 fine, 1 errors in content or not found, 2 bad usage or "
                      "configuration.\n");
}

static bool fail_unknown(struct error *error, const char *kind, const struct suggestion *nearest)
{
    struct buffer hint = { 0 };
    suggestion_append(nearest, &hint);
    error_set(error, "unknown %s \"%.*s\"%s", kind, TEXT_SHOWN(nearest->wanted),
              buffer_string(&hint));
    buffer_clear(&hint);
    return false;
}

static const struct option *find_option(struct text name, struct error *error)
{
    struct suggestion nearest = { .wanted = name };
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        if (text_equal(name, text_of(option->name)) || text_equal(name, text_of(option->alias)))
            return option;
        suggestion_offer(&nearest, option->name);
    }
    fail_unknown(error, "option", &nearest);
    return NULL;
}

/* Moves `*words` past the option's value, if that is a word of its own. */
static const struct option *take_option(struct invocation *invocation, char ***words,
                                        struct error *error)
{
    struct text attached = text_of(**words);
    const struct option *option = find_option(text_cut(&attached, '='), error);
    if (!option)
        return NULL;
    const char *value = attached.data || !option->value || !(*words)[1] ? attached.data : *++*words;
    if (option->value ? !value || !*value : value != NULL) {
        error_set(error, "%s %s%s", option->name, option->value ? "needs " : "takes no value",
                  option->value ? option->value : "");
        return NULL;
    }
    void *field = (char *)invocation + option->offset;
    if (option->repeats)
        list_add((string_list *)field, xstrdup(value));
    else if (option->value)
        *(const char **)field = value;
    else
        *(bool *)field = true;
    return option;
}

static bool take_operand(struct invocation *invocation, const char *word, struct error *error)
{
    if (invocation->subcommand) {
        list_add(&invocation->operands, xstrdup(word));
        return *word || error_set(error, "an argument is empty");
    }
    if ((invocation->subcommand = subcommand_find(word)))
        return true;
    struct suggestion nearest = { .wanted = text_of(word) };
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        suggestion_offer(&nearest, subcommands[i].name);
    return fail_unknown(error, "subcommand", &nearest);
}

static bool parse(struct invocation *invocation, char **words, struct error *error)
{
    bool given[COUNT_OF(options)] = { false };
    for (bool options_ended = false; *words; words++) {
        if (!options_ended && strcmp(*words, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && **words == '-' && (*words)[1]) {
            const struct option *option = take_option(invocation, &words, error);
            if (!option)
                return false;
            given[option - options] = true;
        } else if (!take_operand(invocation, *words, error)) {
            return false;
        }
    }
    const struct subcommand *subcommand = invocation->subcommand;
    if (!subcommand || invocation->help || invocation->version)
        return true;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (given[i] && !takes(subcommand, &options[i]))
            return error_set(error, "%s does not take %s", subcommand->name, options[i].name);
    size_t count = invocation->operands.count;
    return (count >= subcommand->least && count <= subcommand->most) ||
           error_set(error, "usage: assetd %s [OPTION]... %s", subcommand->name,
                     subcommand->operands);
}

static enum exit_status run(struct invocation *invocation)
{
    struct buffer out = { 0 };
    if (invocation->version) {
        buffer_add_string(&out, "assetd " ASSETD_VERSION "\n");
        return output_finish(&out, EXIT_FINE);
    }
    if (invocation->subcommand && !invocation->help)
        return invocation->subcommand->run(invocation);
    usage_write(&out, invocation->subcommand);
    if (invocation->help)
        return output_finish(&out, EXIT_FINE);
    fputs(buffer_string(&out), stderr);
    buffer_clear(&out);
    return EXIT_USAGE;
}

enum exit_status invoke(int argc, char **argv)
{
    struct invocation invocation = { 0 };
    struct error error = { 0 };
    enum exit_status status =
        parse(&invocation, argv + (argc > 0), &error)
            ? run(&invocation)
            : output_fail(EXIT_USAGE, "%s (see assetd --help)", error.message);
    error_clear(&error);
    string_list_clear(&invocation.operands);
    string_list_clear(&invocation.meta);
    string_list_clear(&invocation.request.mods);
    string_list_clear(&invocation.request.listen);
    return status;
}
