/* A command that needs only the registry, with a line for each word: addresses, JSON paths,
 * patterns and cursors. Its reply must be one well-formed value, prefetched or not. */
#include "server/commands/command.h"
#include "server/commands/prefetch.h"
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

static struct buffer answer(struct call call)
{
    struct buffer out = { 0 };
    struct buffer scratch = { 0 };
    call.reply = reply_begin(&out, 2, 1 << 16);
    call.scratch = &scratch;
    if (call.command->is_slow)
        call.command->is_slow(&call);
    call.command->run(&call);
    reply_end(&call.reply);
    buffer_clear(&scratch);
    return out;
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
    struct call call = { .command = command,
                         .arguments = words + name_words,
                         .count = count - name_words,
                         .registry = example(),
                         .ledger_id = "id" };
    struct buffer out = answer(call);
    struct prefetch_batch batch = { 0 };
    prefetch_begin(&batch, call.registry);
    prefetch_add(&batch, words[1], words[2]);
    prefetch_search(&batch);
    call.prefetched.lookup = batch.lookups;
    struct buffer prefetched = answer(call);
    REQUIRE(text_equal(buffer_text(&out), buffer_text(&prefetched)));
    struct text reply = buffer_text(&out);
    take_value(&reply);
    REQUIRE(!reply.length);
    buffer_clear(&out);
    buffer_clear(&prefetched);
    prefetch_clear(&batch);
}
