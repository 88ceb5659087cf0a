#include "tests/packs/game.h"

static struct memory_pack *edit(struct game *game, const char *name)
{
    return memory_pack_edit(&game->inventory->memory, text_of(name), game->config->rules);
}

static struct memory_asset block(const struct game *game, const char *key, const char *json)
{
    return (struct memory_asset){ .type = ruleset_find(game->config->rules, TEXT("Block")),
                                  .key = text_of(key),
                                  .json = text_of(json) };
}

static void put(struct game *game, const char *pack, struct memory_asset asset)
{
    memory_pack_put(edit(game, pack), &asset, &game->edits);
}

static void a_put_replaces_its_key_in_any_case_but_not_a_patch_of_it(void **state)
{
    struct game *game = *state;
    game_scan(game);
    struct memory_asset patch = block(game, "Ice", "{\"B\": 1}");
    patch.kind = SOURCE_PATCH;
    put(game, "live", block(game, "Ice", "{}"));
    put(game, "live", patch);
    game_scan(game);
    put(game, "live", block(game, "ICE", "{\"A\": 1}"));
    assert_edits(game, "+memory:live/Block/ICE {\"A\":1}, -memory:live/Block/Ice");
    game_scan(game);
    memory_pack_delete(edit(game, "live"), &patch, &game->edits);
    assert_edits(game, "-memory:live/Block/Ice.patch");
}

static void they_lie_above_the_disk_with_generated_ones_on_top(void **state)
{
    struct game *game = *state;
    game_scan(game);
    edit(game, "made")->input_store = xstrdup("Item");
    edit(game, "live");
    memory_packs_describe(&game->inventory->memory, &game->edits);
    assert_packs(game, "base, live, made");
    assert_true(game->edits.packs->packs.items[1]->is_writable);
    assert_false(game->edits.packs->packs.items[2]->is_writable);
}

static void an_edit_leaves_the_earlier_inventory_as_it_was(void **state)
{
    struct game *game = *state;
    game_scan(game);
    put(game, "live", block(game, "Ice", "{}"));
    struct inventory *earlier = shared_ref(game->inventory);
    game_scan(game);
    put(game, "live", block(game, "Stone", "{}"));
    assert_int_equal(memory_pack_find(&earlier->memory, TEXT("live"))->files.count, 1);
    assert_int_equal(edit(game, "live")->files.count, 2);
    shared_unref(earlier);
}

static void what_one_key_generated_goes_together(void **state)
{
    struct game *game = *state;
    static const char *const made[][2] = { { "A", "axe" }, { "B", "axe" }, { "C", "saw" } };
    game_scan(game);
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        struct memory_asset asset = block(game, made[i][0], "{}");
        asset.origin = text_of(made[i][1]);
        put(game, "made", asset);
    }
    game_scan(game);
    memory_pack_delete_origin(edit(game, "made"), TEXT("axe"), &game->edits);
    assert_edits(game, "-memory:made/Block/A, -memory:made/Block/B");
    game_scan(game);
    memory_pack_remove(&game->inventory->memory, TEXT("made"), &game->edits);
    assert_edits(game, "-memory:made/Block/C");
    assert_null(memory_pack_find(&game->inventory->memory, TEXT("made")));
}

static void a_key_that_goes_uncovers_what_the_last_before_it_generated(void **state)
{
    struct game *game = *state;
    static const char *const made[][2] = { { "bow", "{\"N\":2}" },
                                           { "saw", "{\"N\":3}" },
                                           { "axe", "{\"N\":1}" } };
    game_scan(game);
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        struct memory_asset asset = block(game, "A", made[i][1]);
        asset.origin = text_of(made[i][0]);
        put(game, "made", asset);
    }
    game_scan(game);
    memory_pack_delete_origin(edit(game, "made"), TEXT("saw"), &game->edits);
    assert_edits(game, "+memory:made/Block/A {\"N\":2}, -memory:made/Block/A");
    game_scan(game);
    memory_pack_delete_origin(edit(game, "made"), TEXT("axe"), &game->edits);
    memory_pack_delete_origin(edit(game, "made"), TEXT("bow"), &game->edits);
    assert_edits(game, "-memory:made/Block/A");
    assert_int_equal(edit(game, "made")->bytes, 0);
}

static void new_rules_decode_them_again(void **state)
{
    struct game *game = *state;
    game_scan(game);
    put(game, "live", block(game, "Ice", "{\"A\": 1}"));
    game_configure(game, "limits: {file_bytes: 4}");
    game_scan(game);
    assert_edits(game, "+memory:live/Block/Ice limit, -memory:live/Block/Ice");
}

static void even_empty_assets_count_against_the_limit(void **state)
{
    struct game *game = *state;
    struct error error = { 0 };
    game_configure(game, "limits: {memory_pack_bytes: 1000}");
    game_scan(game);
    put(game, "a", block(game, "Ice", "{}"));
    assert_true(memory_packs_check_limits(&game->inventory->memory, &error));
    put(game, "b", block(game, "Ice", "{}"));
    assert_false(memory_packs_check_limits(&game->inventory->memory, &error));
    assert_error(&error, "limits.memory_pack_bytes");
}

static void a_mod_cannot_take_the_name_of_one(void **state)
{
    struct game *game = *state;
    game_scan(game);
    edit(game, "live");
    put_mod("live", "");
    game_scan(game);
    assert_packs(game, "base");
    assert_scan_problems(game, "error pack-duplicate mods/live");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(a_put_replaces_its_key_in_any_case_but_not_a_patch_of_it),
        game_test(they_lie_above_the_disk_with_generated_ones_on_top),
        game_test(an_edit_leaves_the_earlier_inventory_as_it_was),
        game_test(what_one_key_generated_goes_together),
        game_test(a_key_that_goes_uncovers_what_the_last_before_it_generated),
        game_test(new_rules_decode_them_again),
        game_test(even_empty_assets_count_against_the_limit),
        game_test(a_mod_cannot_take_the_name_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
