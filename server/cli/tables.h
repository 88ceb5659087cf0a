/* The subcommands and their options. Parsing, help, the man page and the completions all read
 * these. */
#pragma once

#include "codecs/base/buffer.h"
#include "server/cli/invocation.h"

#define EXIT_STATUS_HELP                                                                           \
    "0 fine, 1 errors in content, not live or not found, 2 bad usage or configuration, 75 a port " \
    "or the "                                                                                      \
    "ledger is busy."

/* Among a subcommand's options: each of its operands is a path or a keyword. */
#define OPERANDS_ARE_PATHS (1U << 11)

struct subcommand {
    const char *name;
    const char *operands;
    size_t least;
    size_t most;
    unsigned options;
    subcommand_main *run;
    const char *summary;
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

extern const struct subcommand subcommands[];
extern const size_t subcommand_count;
extern const struct option cli_options[];
extern const size_t cli_option_count;

/* NULL for an unknown one. */
const struct subcommand *subcommand_find(const char *name);
/* A NULL subcommand takes all. */
bool subcommand_takes(const struct subcommand *subcommand, const struct option *option);

#define each_option(each, taker)                                                                 \
    for (const struct option *each = cli_options; each < cli_options + cli_option_count; each++) \
        if (subcommand_takes(taker, each))
#define each_subcommand(each) \
    for (const struct subcommand *each = subcommands; each < subcommands + subcommand_count; each++)

/* One topic of `help`, as Markdown: second-level headings and tables. */
void help_write_topic(struct buffer *out, const char *name);
