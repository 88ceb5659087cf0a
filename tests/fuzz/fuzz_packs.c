/* Edits to packs, a line for each: `pack Store:Key JSON`, as world_put takes them. An empty line
 * commits. This reaches inline assets, merging, tags, templates, patches and their requirements. */
#include "store/questions/questions.h"
#include "tests/fuzz/targets.h"
#include "tests/support/world.h"

static void edit(struct world *world, struct text line)
{
    char *pack = text_copy(text_cut(&line, ' '));
    struct text key = text_cut(&line, ' ');
    char *address = text_copy(key);
    char *json = line.data ? text_copy(line) : NULL;
    struct text store = text_cut(&key, ':');
    const struct store_type *type = key.length ? ruleset_find(world->config->rules, store) : NULL;
    if (type && string_list_has(&world->packs, pack) && text_is_plain(key, 100) &&
        key.data[0] != '.' && !text_contains(key, TEXT("/")))
        world_put(world, pack, address, json);
    free(pack);
    free(address);
    free(json);
}

static void ask_all(const struct registry *registry, struct text address)
{
    static question *const questions[] = { ask_explain, ask_uses, ask_used_by };
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        struct buffer json = { 0 };
        struct error error = { 0 };
        if (questions[i](registry, &address, 1, &json, &error))
            require_canonical(buffer_text(&json));
        buffer_clear(&json);
        error_clear(&error);
    }
}

static void commit(struct world *world)
{
    entry_list entries = { 0 };
    struct buffer json = { 0 };
    registry_list(world_commit(world), &entries);
    world_assert_equal_to_cold(world);
    list_each (entry, &entries) {
        char *address = entry_address(*entry);
        require_canonical((*entry)->value);
        ask_all(world->registry, text_of(address));
        free(address);
    }
    write_diff(&json, world->changes);
    require_canonical(buffer_text(&json));
    buffer_clear(&json);
    list_clear(&entries);
}

void fuzz_packs(struct text input)
{
    struct world *world = world_new("on_error: drop");
    while (input.length) {
        struct text line = fuzz_take_line(&input);
        if (line.length)
            edit(world, line);
        else
            commit(world);
    }
    commit(world);
    world_free(world);
}
