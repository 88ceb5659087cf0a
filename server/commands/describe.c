/* COMMAND and COMMAND DOCS, which give redis-cli its hints. Redis lists a subcommand inside its
 * command, where our table has only the row of two words. */
#include "codecs/base/fold.h"
#include "server/commands/handlers.h"

typedef LIST(const struct command *) command_list;

static struct text first_word(const struct command *command)
{
    return (struct text){ command->name, strcspn(command->name, " ") };
}

static bool is_subcommand(const struct command *command)
{
    return strchr(command->name, ' ') != NULL;
}

static bool starts_family(const struct command *command)
{
    return command == commands || !text_equal(first_word(command), first_word(command - 1));
}

static size_t count_subcommands(const struct command *first)
{
    size_t count = 0;
    while (first + count < commands + command_count && is_subcommand(first + count) &&
           text_equal(first_word(first + count), first_word(first)))
        count++;
    return count;
}

static const struct command *find_family(struct text name)
{
    for (const struct command *command = commands; command < commands + command_count; command++)
        if (first_word(command).length == name.length && fold_equal(first_word(command), name))
            return command;
    return NULL;
}

/* The first row of each family that the arguments name, or of all. An unknown name gives NULL. */
static command_list select_families(struct call *call)
{
    command_list selected = { 0 };
    for (size_t i = 0; i < command_count && !call->count; i++)
        if (starts_family(&commands[i]))
            list_add(&selected, &commands[i]);
    for (size_t i = 0; i < call->count; i++)
        list_add(&selected, find_family(call->arguments[i]));
    return selected;
}

static bool has_few_names(struct call *call)
{
    if (call->count > SLOW_ITEM_COUNT)
        reply_error(&call->reply, "ERR limit: at most %d names", SLOW_ITEM_COUNT);
    return call->count <= SLOW_ITEM_COUNT;
}

/* In lower case, and as "client|id" for a subcommand. */
static void reply_name(struct call *call, struct text name)
{
    char *folded = fold_copy(name);
    char *space = strchr(folded, ' ');
    if (space)
        *space = '|';
    reply_string(&call->reply, folded);
    free(folded);
}

static void reply_details(struct call *call, const struct command *command, bool as_family)
{
    struct reply *reply = &call->reply;
    size_t subcommands = as_family ? count_subcommands(command) : 0;
    struct arity arity = subcommands ? (struct arity){ 0, SIZE_MAX } : command_arity(command);
    int64_t words = (int64_t)arity.least + 1 + (!as_family && is_subcommand(command));
    bool has_key =
        !subcommands && (strncmp(command->usage, "address", 7) == 0 || strchr(command->usage, '@'));
    reply_array(reply, 10);
    reply_name(call, as_family ? first_word(command) : text_of(command->name));
    reply_integer(reply, arity.least == arity.most ? words : -words);
    reply_set(reply, 1);
    reply_status(reply, command->access.level == FOR_WRITERS ? "write" : "readonly");
    reply_integer(reply, has_key);
    reply_integer(reply, command->flags & COMMAND_ENDS_WITH_PATH ? -2
                         : command->flags & COMMAND_READS_ALL    ? -1
                                                                 : has_key);
    reply_integer(reply, has_key);
    for (int unused_lists = 0; unused_lists < 3; unused_lists++)
        reply_set(reply, 0);
    reply_array(reply, subcommands);
    for (size_t i = 0; i < subcommands; i++)
        reply_details(call, command + i, false);
}

void command_command(struct call *call)
{
    if (!has_few_names(call))
        return;
    command_list selected = select_families(call);
    reply_array(&call->reply, selected.count);
    list_each (command, &selected) {
        if (*command)
            reply_details(call, *command, true);
        else
            reply_nil(&call->reply);
    }
    list_clear(&selected);
}

void command_command_count(struct call *call)
{
    command_list all = select_families(call);
    reply_integer(&call->reply, (int64_t)all.count);
    list_clear(&all);
}

/* One word of a usage, or one group in brackets. */
static struct text take_argument(struct text *usage)
{
    bool is_optional = usage->data[0] == '[';
    struct text argument = text_cut(usage, is_optional ? ']' : ' ');
    *usage = text_trim(*usage);
    return argument;
}

static void reply_argument(struct reply *reply, struct text argument)
{
    bool is_optional = argument.data[0] == '[';
    bool repeats = text_ends_with(argument, TEXT("..."));
    reply_map(reply, 3);
    reply_string(reply, "name");
    reply_text(reply,
               text_between(argument.data + is_optional, text_end(argument) - (repeats ? 3 : 0)));
    reply_pair(reply, "type", "string");
    reply_string(reply, "flags");
    reply_set(reply, (size_t)is_optional + repeats);
    if (is_optional)
        reply_status(reply, "optional");
    if (repeats)
        reply_status(reply, "multiple");
}

static void reply_arguments(struct reply *reply, const struct command *command)
{
    size_t count = 0;
    for (struct text usage = text_of(command->usage); usage.length; count++)
        take_argument(&usage);
    reply_string(reply, "arguments");
    reply_array(reply, count);
    for (struct text usage = text_of(command->usage); usage.length;)
        reply_argument(reply, take_argument(&usage));
}

static void reply_docs(struct call *call, const struct command *command, bool as_family)
{
    struct reply *reply = &call->reply;
    size_t subcommands = as_family ? count_subcommands(command) : 0;
    reply_name(call, as_family ? first_word(command) : text_of(command->name));
    reply_map(reply, 3);
    reply_pair(reply, "summary", subcommands ? "A group of subcommands." : command->summary);
    reply_string(reply, "group");
    reply_name(call, text_of(command->group));
    if (!subcommands) {
        reply_arguments(reply, command);
        return;
    }
    reply_string(reply, "subcommands");
    reply_map(reply, subcommands);
    for (size_t i = 0; i < subcommands; i++)
        reply_docs(call, command + i, false);
}

void command_command_docs(struct call *call)
{
    if (!has_few_names(call))
        return;
    command_list selected = select_families(call);
    size_t known = 0;
    list_each (command, &selected)
        known += *command != NULL;
    reply_map(&call->reply, known);
    list_each (command, &selected)
        if (*command)
            reply_docs(call, *command, true);
    list_clear(&selected);
}

void commands_write_help(struct buffer *out)
{
    for (size_t i = 0; i < command_count; i++) {
        const struct command *command = &commands[i];
        if (!i || strcmp(command->group, commands[i - 1].group) != 0)
            buffer_format(out, "\n## %s\n\n| Command | Answer |\n|---|---|\n", command->group);
        buffer_format(out, "| `%s%s%s` | %s |\n", command->name, *command->usage ? " " : "",
                      command->usage, command->summary);
    }
}
