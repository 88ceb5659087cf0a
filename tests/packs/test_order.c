#include "tests/packs/game.h"

static void mods_load_in_waves_sorted_by_name(void **state)
{
    struct game *game = *state;
    put_mod("A", "\"Dependencies\": {\"B\": \"*\"}");
    put_mod("B", "");
    put_mod("C", "");
    game_scan(game);
    assert_packs(game, "base, B, C, A");
}

static void load_before_and_optional_dependencies_order_what_is_there(void **state)
{
    struct game *game = *state;
    put_mod("A", "\"OptionalDependencies\": {\"B\": \"*\", \"Absent\": \"*\"}");
    put_mod("B", "");
    put_mod("C", "\"LoadBefore\": {\"B\": \"*\"}");
    game_scan(game);
    assert_packs(game, "base, C, B, A");
    assert_scan_problems(game, "");
}

static void the_settings_can_choose_a_base_and_an_order(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    put_mod("B", "");
    put_mod("Z", "");
    game_configure(game, "mods: [mods]\nbase_pack: Z\nmod_order: [B, A]");
    game_scan(game);
    assert_packs(game, "Z, B, A");
}

static void a_cycle_is_reported_and_broken_at_its_first_name(void **state)
{
    struct game *game = *state;
    put_mod("A", "\"Dependencies\": {\"B\": \"*\"}");
    put_mod("B", "\"Dependencies\": {\"A\": \"*\"}");
    game_scan(game);
    assert_packs(game, "base, A, B");
    assert_scan_problems(game, "error pack-order mods/A/manifest.json");
}

static void a_missing_dependency_is_an_error_unless_the_game_provides_it(void **state)
{
    struct game *game = *state;
    put_mod("A", "\"Dependencies\": {\"Game:Core\": \"*\"}");
    game_scan(game);
    assert_packs(game, "base, A");
    assert_scan_problems(game, "error pack-missing mods/A/manifest.json");
    game_configure(game, "mods: [mods]\nprovided_packs: ['Game:*']");
    game_scan(game);
    assert_scan_problems(game, "");
}

static void a_dependency_of_another_version_is_reported(void **state)
{
    struct game *game = *state;
    put_mod("A", "\"Dependencies\": {\"B\": \">=2.0.0\"}");
    put_mod("B", "\"Version\": \"1.0.0\"");
    game_scan(game);
    assert_scan_problems(game, "warning pack-version mods/A/manifest.json");
}

static void listed_packs_stay_as_listed_whatever_they_ask(void **state)
{
    struct game *game = *state;
    put_mod("A", "\"Dependencies\": {\"B\": \"*\"}");
    put_mod("B", "");
    game_configure(game, "packs: [mods/A, mods/B]");
    game_scan(game);
    assert_packs(game, "A, B");
    assert_scan_problems(game, "warning pack-order mods/A/manifest.json");
}

static void a_plugin_adds_packs_on_top_and_can_remove_any(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    put_folder("extra");
    list_add(&game->overrides.added, xstrdup("extra"));
    list_add(&game->overrides.removed, xstrdup("base"));
    game_scan(game);
    assert_packs(game, "A, extra");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(mods_load_in_waves_sorted_by_name),
        game_test(load_before_and_optional_dependencies_order_what_is_there),
        game_test(the_settings_can_choose_a_base_and_an_order),
        game_test(a_cycle_is_reported_and_broken_at_its_first_name),
        game_test(a_missing_dependency_is_an_error_unless_the_game_provides_it),
        game_test(a_dependency_of_another_version_is_reported),
        game_test(listed_packs_stay_as_listed_whatever_they_ask),
        game_test(a_plugin_adds_packs_on_top_and_can_remove_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
