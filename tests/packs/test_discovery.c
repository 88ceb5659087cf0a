#include "packs/manifest.h"
#include "tests/packs/game.h"

static void a_mod_is_a_folder_or_an_archive_with_a_manifest(void **state)
{
    struct game *game = *state;
    put_mod("Winter", "\"Group\": \"Us\", \"Version\": \"1.2.0\"");
    put_archive("mods/a.zip", (const char *[]){ "manifest.json", "{\"Name\": \"Zipped\"}", NULL });
    put_file("mods/readme.txt", "");
    put_file("mods/.hidden/manifest.json", "{}");
    game_scan(game);
    assert_packs(game, "base, Us:Winter, Zipped");
    assert_string_equal(game->edits.packs->packs.items[1]->version, "1.2.0");
    assert_true(game->edits.packs->packs.items[2]->is_archive);
    assert_scan_problems(game, "");
}

static void a_mod_without_a_manifest_is_a_warning_only_if_it_looks_like_a_pack(void **state)
{
    struct game *game = *state;
    put_folder("mods/forgot/Server");
    put_folder("mods/logs");
    game_scan(game);
    assert_packs(game, "base");
    assert_scan_problems(game, "warning pack-skipped mods/forgot, note pack-skipped mods/logs");
}

static void settings_turn_mods_on_and_off(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    put_mod("B", "\"DisabledByDefault\": true");
    game_scan(game);
    assert_packs(game, "base, A");
    game_configure(game, "mods: [mods]\ndisable_mods: [A, Typo]\nenable_mods: [B]");
    game_scan(game);
    assert_packs(game, "B");
    assert_scan_problems(game, "warning config -");
}

static void of_two_mods_with_one_name_the_newer_loads(void **state)
{
    struct game *game = *state;
    put_file("mods/a/manifest.json", "{\"Name\": \"M\", \"Version\": \"1.10.0\"}");
    put_file("mods/b/manifest.json", "{\"Name\": \"M\", \"Version\": \"1.9.0\"}");
    game_scan(game);
    assert_packs(game, "base, M");
    assert_string_equal(game->edits.packs->packs.items[1]->path, "mods/a");
    assert_scan_problems(game, "error pack-duplicate mods/b");
}

static void a_mod_that_is_also_listed_through_a_link_is_one_pack(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    put_link("alias", "mods/A");
    game_configure(game, "packs: [alias]\nmods: [mods]");
    game_scan(game);
    assert_packs(game, "A");
    assert_string_equal(game->edits.packs->packs.items[0]->path, "alias");
    assert_scan_problems(game, "");
}

static void a_jar_of_code_is_no_pack_but_meets_a_dependency(void **state)
{
    struct game *game = *state;
    put_archive("mods/lib.jar",
                (const char *[]){ "manifest.json", "{\"Name\": \"Lib\", \"Main\": \"x\"}", NULL });
    put_mod("A", "\"Dependencies\": {\"Lib\": \"*\"}");
    game_scan(game);
    assert_packs(game, "base, A");
    assert_scan_problems(game, "note pack-skipped mods/lib.jar");
}

static void a_manifest_that_breaks_leaves_the_last_good_one_in_force(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    game_scan(game);
    put_file("mods/A/manifest.json", "{\"Name\": ");
    game_scan(game);
    assert_packs(game, "base, A");
    assert_scan_problems(game, "error syntax mods/A/manifest.json");
}

static void a_manifest_that_is_a_link_is_not_read(void **state)
{
    struct game *game = *state;
    put_file("elsewhere.json", "{\"Name\": \"A\"}");
    put_link("mods/A/manifest.json", "../../elsewhere.json");
    game_scan(game);
    assert_packs(game, "base");
    assert_scan_problems(game, "note pack-skipped mods/A, error unreadable mods/A/manifest.json");
}

static void what_cannot_be_a_pack_or_a_mods_folder_is_reported(void **state)
{
    struct game *game = *state;
    put_file("notes.txt", "");
    game_configure(game, "packs: [notes.txt, gone]\nmods: [absent]");
    game_scan(game);
    assert_packs(game, "");
    assert_scan_problems(
        game, "warning unreadable absent, error unreadable gone, error unreadable notes.txt");
}

TEST(a_manifest_ignores_placeholders_and_members_of_the_wrong_type)
{
    problem_list problems = { 0 };
    struct text json = TEXT("{\"Group\": \"${group}\", \"Name\": \"A\", \"Version\": 3,\n"
                            " \"LoadBefore\": {\"B\": \">=1.0.0\"}}");
    struct manifest *manifest = manifest_decode(json, (struct json_dialect){ 8 }, "m", &problems);
    assert_string_equal(manifest->name, "A");
    assert_null(manifest->version);
    assert_int_equal(manifest->relations.items[0].kind, RELATION_LOADS_BEFORE);
    assert_string_equal(manifest->relations.items[0].range, ">=1.0.0");
    assert_int_equal(manifest->relations.items[0].position.line, 2);
    assert_int_equal(problems.count, 1);
    assert_int_equal(problems.items[0]->code, PROBLEM_MANIFEST);
    assert_string_equal(problems.items[0]->field, "Version");
    shared_list_clear(&problems);
    shared_unref(manifest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(a_mod_is_a_folder_or_an_archive_with_a_manifest),
        game_test(a_mod_without_a_manifest_is_a_warning_only_if_it_looks_like_a_pack),
        game_test(settings_turn_mods_on_and_off),
        game_test(of_two_mods_with_one_name_the_newer_loads),
        game_test(a_mod_that_is_also_listed_through_a_link_is_one_pack),
        game_test(a_jar_of_code_is_no_pack_but_meets_a_dependency),
        game_test(a_manifest_that_breaks_leaves_the_last_good_one_in_force),
        game_test(a_manifest_that_is_a_link_is_not_read),
        game_test(what_cannot_be_a_pack_or_a_mods_folder_is_reported),
        game_test(a_manifest_ignores_placeholders_and_members_of_the_wrong_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
