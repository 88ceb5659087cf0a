/* A command that needs only the registry, with a line for each word: addresses, JSON paths,
 * patterns and cursors. Its reply must be one well-formed value. */
#include "server/commands/address.h"
#include "tests/fuzz/targets.h"
#include "tests/support/site.h"

enum {
    MAX_WORDS = 8
};

static const struct registry *example(void)
{
    static struct site *site;
    if (site)
        return site->registry;
    site = site_new("");
    site_put(site, "base", "Sound:Tap", "{}");
    site_put(site, "base", "Block:Stone",
             "{'A':{'B':[1,{'C':2.5},'\\n']},'Sound':'Tap','Tags':{'T':['x']},'States':{'X':{}}}");
    site_put(site, "a", "Block:Stone", "{'Parent':'super','A':{'D':null}}");
    site_put(site, "b", "Block:Stone.patch", "{'A':{'B+':[3]}}");
    site_put(site, "a", "Item:Straße", "{'Block':{'Parent':'Stone'},'Recipe':{}}");
    site_put(site, "a", "Item:Broken", "{");
    return site_commit(site);
}

static void take_value(struct text *rest)
{
    struct text line = text_cut(rest, '\n');
    REQUIRE(rest->data && line.length >= 2 &&
            memchr(line.data, '\r', line.length) == text_end(line) - 1);
    int64_t number = 0;
    if (line.data[0] == '$' || line.data[0] == '*')
        REQUIRE(text_to_integer((struct text){ line.data + 1, line.length - 2 }, &number));
    if (line.data[0] == '$' && number >= 0) {
        REQUIRE((size_t)number + 2 <= rest->length);
        *rest = text_from(*rest, (size_t)number + 2);
    }
    for (; line.data[0] == '*' && number > 0; number--)
        take_value(rest);
}

static bool needs_only_registry(const struct command *command)
{
    return command->is_slow || (command->flags & COMMAND_READS_FIRST) ||
           strcmp(command->group, "Assets") == 0;
}

void fuzz_commands(struct text input)
{
    struct text words[MAX_WORDS] = { fuzz_take_line(&input) };
    size_t count = 1;
    while (input.length && count < MAX_WORDS)
        words[count++] = fuzz_take_line(&input);
    size_t name_words;
    const struct command *command = command_find(words, count, &name_words);
    if (!command || !needs_only_registry(command) ||
        count - name_words < command_arity(command).least ||
        count - name_words > command_arity(command).most)
        return;
    struct buffer out = { 0 };
    struct buffer scratch = { 0 };
    struct call call = { .command = command,
                         .arguments = words + name_words,
                         .count = count - name_words,
                         .reply = reply_begin(&out, 2, 1 << 16),
                         .registry = example(),
                         .ledger_id = "id",
                         .scratch = &scratch };
    struct prefetched prefetched[MAX_WORDS];
    address_prefetch(call.registry, words, count, &scratch, prefetched);
    call.prefetched = prefetched[count > 1];
    if (command->is_slow)
        command->is_slow(&call);
    command->run(&call);
    reply_end(&call.reply);
    struct text reply = buffer_text(&out);
    take_value(&reply);
    REQUIRE(!reply.length);
    buffer_clear(&out);
    buffer_clear(&scratch);
}
