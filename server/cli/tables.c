#include "server/cli/tables.h"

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
    WATCHES = 1 << 24,
    LISTS_CONFLICTS = 1 << 15,
    CHANGES_PACKS = 1 << 20,
    QUESTION = LOADS | ASKS,
};

const struct subcommand subcommands[] = {
    { "serve", "[PACK]...", 0, SIZE_MAX, LOADS | SERVES, run_serve,
      "Load the packs, answer lookups, and follow edits." },
    { "check", "[PACK]...", 0, SIZE_MAX, LOADS | CHECKS, run_check,
      "Load the packs and print their problems." },
    { "dump", "[PACK]...", 0, SIZE_MAX, LOADS, run_dump,
      "Load the packs and print a JSON line for each asset." },
    { "outline", "[PACK]...", 0, SIZE_MAX, LOADS, run_outline,
      "Print the names that packs define, to check other packs against." },
    { "get", "ADDRESS [PATH]", 1, 2, ASKS, run_get,
      "Ask a running daemon for a value, or part of one." },
    { "status", "", 0, 0, ASKS, run_status, "Ask a running daemon how it is doing." },
    { "pack", "list | add | remove PACK", 1, 2, ASKS | CHANGES_PACKS, run_pack,
      "List or change a running daemon's packs. `forget PACK` undoes --persist." },
    { "watch", "", 0, 0, ASKS | WATCHES, run_watch,
      "Print a running daemon's commits as they happen." },
    { "files", "[PREFIX]", 0, 1, ASKS, run_files,
      "Ask a running daemon for the files under Common/, with their hashes." },
    { "explain", "ADDRESS [PATH] [PACK]...", 1, SIZE_MAX, QUESTION, run_explain,
      "Show who set each field, and what that replaced." },
    { "conflicts", "[PACK]...", 0, SIZE_MAX, QUESTION | LISTS_CONFLICTS, run_conflicts,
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
    { "man", "1 | 5 | 7", 1, 1, 0, run_man, "Print the man page of that section." },
    { "completion", "bash | zsh | fish", 1, 1, 0, run_completion,
      "Print completions for a shell." },
    { "help", "[TOPIC]", 0, 1, 0, run_help,
      "Explain a subcommand, or list: settings, commands, routes, components, problems." },
};

#define AT(member) offsetof(struct invocation, member)

const struct option cli_options[] = {
    { "--config", "-c", "FILE", false, LOADS | ASKS | CONFIGURES | DECODES, AT(request.file),
      "Instead of ./" DEFAULT_CONFIG_FILE "." },
    { "--mods", NULL, "DIR", true, LOADS, AT(request.mods), "A folder of packs. May be repeated." },
    { "--partial", NULL, NULL, false, LOADS, AT(request.partial),
      "The base game is absent: what is missing only warns." },
    { "--outline", NULL, "FILE", true, LOADS, AT(request.outlines),
      "What the base game defines, from `assetd outline`. May be repeated." },
    { "--schemas", NULL, "DIR", false, LOADS, AT(request.schemas),
      "The schemas that the game exports, to judge each file's members." },
    { "--ignore", NULL, "CODE[:PATH]", true, LOADS, AT(request.ignored),
      "A problem not to report. May be repeated." },
    { "--state", NULL, "DIR", false, LOADS | ASKS | CONFIGURES, AT(request.state),
      "The folder of the ledger and the default socket." },
    { "--listen", NULL, "ADDR", true, LOADS, AT(request.listen),
      "unix:PATH, tcp:IP:PORT or http:IP:PORT. Replaces the defaults." },
    { "--connect", NULL, "ADDR", false, ASKS, AT(connect),
      "The daemon to ask, instead of the configured one." },
    { "--token-file", NULL, "FILE", false, ASKS | SERVES, AT(request.token_file),
      "The daemon's password, instead of token_file." },
    { "--verbose", "-v", NULL, false, CHECKS | LISTS_CONFLICTS, AT(verbose),
      "List what is otherwise only counted." },
    { "--strict", NULL, NULL, false, CHECKS, AT(strict),
      "Fail on warnings too, but for those that --partial excuses." },
    { "--watch", NULL, NULL, false, CHECKS, AT(watch), "Check again after every save." },
    { "--files", NULL, NULL, false, WATCHES, AT(files),
      "Also print changes to the files under Common/." },
    { "--sarif", NULL, NULL, false, CHECKS, AT(sarif), "Print SARIF 2.1.0, for CI." },
    { "--with", NULL, "PACK", false, DIFFS, AT(with), "The folder or archive to try." },
    { "--without", NULL, "PACK", false, DIFFS, AT(without),
      "The loaded pack to leave out, by name or path." },
    { "--between", NULL, "PACK[,PACK]", false, LISTS_CONFLICTS, AT(between),
      "Each edit that is lost between two packs, or between one and any other." },
    { "--persist", NULL, NULL, false, CHANGES_PACKS, AT(persist),
      "Keep the change across restarts." },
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

const size_t subcommand_count = COUNT_OF(subcommands);
const size_t cli_option_count = COUNT_OF(cli_options);

const struct subcommand *subcommand_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(subcommands[i].name, name) == 0)
            return &subcommands[i];
    return NULL;
}

bool subcommand_takes(const struct subcommand *subcommand, const struct option *option)
{
    return !subcommand || (option->takers & (subcommand->options | ANY));
}
