/* completion: the tables of the command line, for a shell. */
#include "server/cli/output.h"
#include "server/cli/tables.h"

static bool names_files(const char *placeholder)
{
    static const char *const kinds[] = { "FILE", "DIR", "PACK", "PATH", "SOURCE" };
    for (size_t i = 0; placeholder && i < COUNT_OF(kinds); i++)
        if (strstr(placeholder, kinds[i]))
            return true;
    return false;
}

/* The words in small letters among its operands, each after a space. */
static void write_keywords(struct buffer *out, const struct subcommand *subcommand)
{
    for (struct text rest = text_of(subcommand->operands); rest.length;) {
        struct text word = text_cut(&rest, ' ');
        if (word.length && ascii_lower(word.data[0]) == word.data[0] && !strchr("[|", word.data[0]))
            buffer_format(out, " %.*s", TEXT_SHOWN(word));
    }
}

/* For a place between single quotes. `special` characters also get a backslash. */
static void write_quoted(struct buffer *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'') {
            buffer_add_string(out, "'\\''");
            continue;
        }
        if (strchr(special, *text))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *text);
    }
}

static void write_bash(struct buffer *out)
{
    buffer_add_string(
        out, "_assetd() {\n    local typed=${COMP_WORDS[COMP_CWORD]} words='' options='--help "
             "--version'\n    COMPREPLY=()\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n    =");
    each_option (option, NULL) {
        if (option->value)
            buffer_format(out, " | %s", option->name);
        if (option->value && option->alias)
            buffer_format(out, " | %s", option->alias);
    }
    buffer_add_string(out, ") return ;;\n    esac\n    case $((COMP_CWORD > 1)):${COMP_WORDS[1]} "
                           "in\n    0:*) words='");
    each_subcommand (subcommand)
        buffer_format(out, " %s", subcommand->name);
    buffer_add_string(out, "' ;;\n");
    each_subcommand (subcommand) {
        buffer_format(out, "    1:%s) words='", subcommand->name);
        write_keywords(out, subcommand);
        buffer_add_string(out, "' options='");
        each_option (option, subcommand)
            buffer_format(out, " %s", option->name);
        buffer_add_string(out, "' ;;\n");
    }
    buffer_add_string(out, "    esac\n    ((COMP_CWORD > 2)) && words=''\n    [[ $typed == -* ]] "
                           "&& words=$options\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" "
                           "-- \"$typed\")\n}\ncomplete -o default -F _assetd assetd\n");
}

static void write_zsh_arguments(struct buffer *out, const struct subcommand *subcommand)
{
    struct buffer keywords = { 0 };
    buffer_format(out, "%s) _arguments", subcommand->name);
    each_option (option, subcommand) {
        buffer_format(out, " \\\n    '%s%s%s[", option->repeats ? "*" : "", option->name,
                      option->value ? "=" : "");
        write_quoted(out, option->summary, "[]:");
        buffer_add_char(out, ']');
        if (option->value)
            buffer_format(out, ":%s:%s", option->value,
                          names_files(option->value) ? "_files" : " ");
        buffer_add_char(out, '\'');
    }
    write_keywords(&keywords, subcommand);
    if (keywords.length)
        buffer_format(out, " '1:what:(%s )'", buffer_string(&keywords));
    buffer_format(out, " '*:operand:%s' ;;\n", names_files(subcommand->operands) ? "_files" : " ");
    buffer_clear(&keywords);
}

static void write_zsh(struct buffer *out)
{
    buffer_add_string(out,
                      "#compdef assetd\nif ((CURRENT == 2)); then\n    local -a subcommands=(\n");
    each_subcommand (subcommand) {
        buffer_format(out, "        '%s:", subcommand->name);
        write_quoted(out, subcommand->summary, "");
        buffer_add_string(out, "'\n");
    }
    buffer_add_string(out, "    )\n    _describe subcommand subcommands\n    return\nfi\nshift "
                           "words\n((CURRENT--))\ncase $words[1] in\n");
    each_subcommand (subcommand)
        write_zsh_arguments(out, subcommand);
    buffer_add_string(out, "esac\n");
}

static void write_fish(struct buffer *out)
{
    each_subcommand (subcommand) {
        buffer_format(out, "complete -c assetd -f -n __fish_use_subcommand -a %s -d '",
                      subcommand->name);
        write_quoted(out, subcommand->summary, "");
        buffer_format(out, "'\ncomplete -c assetd %s -n '__fish_seen_subcommand_from %s' -a '",
                      names_files(subcommand->operands) ? "-F" : "-f", subcommand->name);
        write_keywords(out, subcommand);
        buffer_add_string(out, "'\n");
    }
    each_option (option, NULL) {
        buffer_add_string(out, "complete -c assetd -n '__fish_seen_subcommand_from");
        each_subcommand (subcommand)
            if (subcommand_takes(subcommand, option))
                buffer_format(out, " %s", subcommand->name);
        buffer_format(out, "' -l %s", option->name + 2);
        if (option->alias)
            buffer_format(out, " -s %s", option->alias + 1);
        buffer_format(out, "%s -d '",
                      !option->value               ? ""
                      : names_files(option->value) ? " -r -F"
                                                   : " -x");
        write_quoted(out, option->summary, "");
        buffer_add_string(out, "'\n");
    }
}

enum exit_status run_completion(struct invocation *invocation)
{
    static const struct {
        const char *name;
        void (*write)(struct buffer *out);
    } shells[] = { { "bash", write_bash }, { "zsh", write_zsh }, { "fish", write_fish } };
    struct buffer out = { 0 };
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        if (strcmp(shells[i].name, invocation->operands.items[0]) == 0)
            shells[i].write(&out);
    return out.length ? output_finish(&out, EXIT_FINE)
                      : output_fail(EXIT_USAGE, "there are completions for bash, zsh and fish");
}
