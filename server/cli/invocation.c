#include "server/cli/invocation.h"

#include "codecs/base/suggest.h"
#include "packs/disk/paths.h"
#include "server/cli/output.h"
#include "server/cli/tables.h"

#include <stdio.h>

void usage_write(struct buffer *out, const struct subcommand *subcommand)
{
    if (subcommand) {
        buffer_format(out, "Usage: assetd %s [OPTION]... %s\n\n%s\n", subcommand->name,
                      subcommand->operands, subcommand->summary);
    } else {
        buffer_add_string(
            out, "Usage: assetd SUBCOMMAND [OPTION]...\n\n"
                 "Serves layered packs of game content to plugins, in the Redis protocol.\n\n");
        each_subcommand (each)
            buffer_format(out, "  %-13s%-29s%s\n", each->name, each->operands, each->summary);
    }
    buffer_add_string(out, "\nOptions:\n");
    each_option (option, subcommand) {
        char *form =
            xformat("%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                    option->name, option->value ? option->value : "");
        buffer_format(out, "  %-24s%s\n", form, option->summary);
        free(form);
    }
    buffer_add_string(out, "\nExit status: " EXIT_STATUS_HELP "\n");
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
    each_option (option, NULL) {
        if (text_equal(name, text_of(option->name)) || text_equal(name, text_of(option->alias)))
            return option;
        suggestion_offer(&nearest, option->name);
    }
    fail_unknown(error, "option", &nearest);
    return NULL;
}

static bool takes_path(const struct option *option)
{
    struct text kind = text_of(option->value);
    return text_is(kind, "FILE") || text_is(kind, "DIR") || text_is(kind, "PACK");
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
    if (takes_path(option)) {
        path_respell((char *)value);
        path_allow_share(text_of(value));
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

static bool take_operand(struct invocation *invocation, char *word, struct error *error)
{
    if (invocation->subcommand) {
        if (invocation->subcommand->options & OPERANDS_ARE_PATHS)
            path_respell(word);
        path_allow_share(text_of(word));
        list_add(&invocation->operands, xstrdup(word));
        return *word || error_set(error, "an argument is empty");
    }
    if ((invocation->subcommand = subcommand_find(word)))
        return true;
    struct suggestion nearest = { .wanted = text_of(word) };
    each_subcommand (each)
        suggestion_offer(&nearest, each->name);
    return fail_unknown(error, "subcommand", &nearest);
}

static bool parse(struct invocation *invocation, char **words, struct error *error)
{
    uint64_t given = 0; /* A bit for each option. */
    for (bool options_ended = false; *words; words++) {
        if (!options_ended && strcmp(*words, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && **words == '-' && (*words)[1]) {
            const struct option *option = take_option(invocation, &words, error);
            if (!option)
                return false;
            given |= UINT64_C(1) << (option - cli_options);
        } else if (!take_operand(invocation, *words, error)) {
            return false;
        }
    }
    const struct subcommand *subcommand = invocation->subcommand;
    if (!subcommand || invocation->help || invocation->version)
        return true;
    for (size_t i = 0; i < cli_option_count; i++)
        if ((given >> i & 1) && !subcommand_takes(subcommand, &cli_options[i]))
            return error_set(error, "%s does not take %s", subcommand->name, cli_options[i].name);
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
    string_list_clear(&invocation.fields);
    string_list_clear(&invocation.request.mods);
    string_list_clear(&invocation.request.listen);
    string_list_clear(&invocation.request.outlines);
    string_list_clear(&invocation.request.ignored);
    return status;
}
