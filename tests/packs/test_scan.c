#include "packs/disk/hints.h"
#include "tests/packs/game.h"

#define STONE "base/Server/Blocks/Stone.json"
#define ICE "base/Server/Blocks/Ice.json"

static void a_cold_scan_adds_all_content_and_no_litter(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{\"Hard\": 3}");
    put_file("base/Server/ITEMS/Tools/Axe.JSON", "[");
    put_file("base/Common/Icons/a.png", "pixels");
    put_file("base/Server/Blocks/.Stone.json", "{}");
    put_file("base/Server/Blocks/Stone.json~", "{}");
    put_file("base/Docs/Example.json", "{}");
    game_scan(game);
    assert_edits(game,
                 "+Icons/a.png, +" STONE " {\"Hard\":3}, +base/Server/ITEMS/Tools/Axe.JSON syntax");
    assert_scan_problems(game, "");
    assert_common_file(game, "Icons/a.png", "pixels");
}

static void content_is_found_in_a_root_of_any_case(void **state)
{
    struct game *game = *state;
    put_file("base/server/Blocks/Stone.json", "{}");
    game_scan(game);
    assert_edits(game, "+base/server/Blocks/Stone.json {}");
}

static void a_later_scan_gives_only_the_difference(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{}");
    put_file(ICE, "{}");
    put_file("base/Server/Items/Axe.json", "{}");
    game_scan(game);
    put_file(STONE, "{\"Hard\": 5}");
    put_file(ICE, "{}");
    remove_path("base/Server/Items");
    game_scan(game);
    assert_edits(game, "+" STONE " {\"Hard\":5}, -" STONE ", -base/Server/Items/Axe.json");
}

static void a_file_whose_stamp_is_the_same_is_not_read_again(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{}");
    put_file(ICE, "{}");
    put_file("base/Common/a.png", "");
    age_all_files();
    game_scan(game);
    put_file(ICE, "{\"Hard\": 1}");
    game_scan(game);
    assert_edits(game, "+" ICE " {\"Hard\":1}, -" ICE);
    assert_int_equal(game->files_read, 1);
}

static void a_hinted_scan_looks_nowhere_else(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{}");
    game_scan(game);
    put_file(STONE, "{\"Hard\": 5}");
    put_file(ICE, "{}");
    hints_add(&game->hints, TEXT("base"), TEXT("Server/Blocks/Ice.json"));
    game_scan_hinted(game);
    assert_edits(game, "+" ICE " {}");
    assert_int_equal(game->files_read, 1);
}

static void a_folder_that_replaces_a_pack_needs_no_hint(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{}");
    put_file("next/Server/Blocks/Ice.json", "{}");
    game_scan(game);
    assert_int_equal(file_rename("base", "old"), 0);
    assert_int_equal(file_rename("next", "base"), 0);
    game_scan_hinted(game);
    assert_edits(game, "+" ICE " {}, -" STONE);
}

static void a_listed_pack_that_goes_keeps_what_it_held_but_a_mod_does_not(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{}");
    put_mod("A", "");
    put_file("mods/A/Common/a.png", "");
    game_scan(game);
    remove_path("base");
    remove_path("mods/A");
    game_scan(game);
    assert_edits(game, "-a.png");
    assert_true(game->edits.packs->packs.items[0]->is_stale);
    assert_scan_problems(game, "error unreadable base");
}

static void new_rules_have_every_file_read_again(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{\"Hard\": 3}");
    game_scan(game);
    game_configure(game, "packs: [base]\nlimits: {file_bytes: 4}");
    game_scan_hinted(game);
    assert_edits(game, "+" STONE " limit, -" STONE);
}

static void links_and_pipes_inside_a_pack_are_reported_and_not_read(void **state)
{
    struct game *game = *state;
    put_file("outside/Axe.json", "{}");
    put_link(STONE, "../../../outside/Axe.json");
    put_link("base/Server/Items", "../../outside");
    put_special(ICE, PATH_OTHER);
    game_scan(game);
    assert_edits(game, "");
    assert_scan_problems(game, "warning unsafe-path " ICE ", warning unsafe-path " STONE
                               ", warning unsafe-path base/Server/Items");
}

static void files_that_no_store_takes_get_one_note_for_their_folder(void **state)
{
    struct game *game = *state;
    put_file("base/Server/Blcoks/A.json", "{}");
    put_file("base/Server/Blcoks/Deep/B.json", "{}");
    game_scan(game);
    assert_edits(game, "");
    assert_scan_problems(game, "note unclaimed base/Server/Blcoks");
}

static void an_archive_may_wrap_its_pack_and_use_backslashes(void **state)
{
    struct game *game = *state;
    put_archive("a.zip", (const char *[]){ "Pack\\Server\\Blocks\\Ice.json", "{}",
                                           "Pack/Common/a.png", "zipped", NULL });
    put_file("base/Common/a.png", "loose");
    game_configure(game, "packs: [base, a.zip]");
    game_scan(game);
    assert_edits(game, "+a.png, +a.zip/Pack/Server/Blocks/Ice.json {}");
    assert_common_file(game, "a.png", "zipped");
}

static void a_new_archive_has_only_its_changed_entries_unpacked(void **state)
{
    struct game *game = *state;
    game_configure(game, "packs: [a.zip]");
    put_archive("a.zip", (const char *[]){ "Server/Blocks/A.json", "{}", "Server/Blocks/B.json",
                                           "{}", NULL });
    game_scan(game);
    put_archive("a.zip", (const char *[]){ "Server/Blocks/A.json", "{}", "Server/Blocks/C.json",
                                           "{}", NULL });
    game_scan_hinted(game);
    assert_edits(game, "+a.zip/Server/Blocks/C.json {}, -a.zip/Server/Blocks/B.json");
    assert_int_equal(game->files_read, 1);
}

static void entries_that_are_links_or_lead_outside_are_skipped(void **state)
{
    struct game *game = *state;
    game_configure(game, "packs: [a.zip]");
    put_archive("a.zip", (const char *[]){ "Server/../../A.json", "{}", "Server/Blocks/B.json",
                                           "->A.json", NULL });
    game_scan(game);
    assert_edits(game, "");
    assert_scan_problems(game, "warning unsafe-path a.zip/Server/../../A.json, warning unsafe-path "
                               "a.zip/Server/Blocks/B.json");
}

static void an_archive_that_is_being_copied_keeps_what_it_held(void **state)
{
    struct game *game = *state;
    static const char *const starts[] = { "", "PK\3\4 and no more" };
    game_configure(game, "packs: [a.zip]");
    put_archive("a.zip", (const char *[]){ "Server/Blocks/A.json", "{}", NULL });
    game_scan(game);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        put_file("a.zip", starts[i]);
        game_scan(game);
        assert_edits(game, "");
        assert_scan_problems(game, "error archive a.zip");
    }
}

static void an_archive_that_unpacks_to_too_much_is_not_loaded(void **state)
{
    struct game *game = *state;
    game_configure(game, "packs: [a.zip]\nlimits: {archive_bytes: 3}");
    put_archive("a.zip", (const char *[]){ "Server/Blocks/A.json", "{}", "Server/Blocks/B.json",
                                           "{}", NULL });
    game_scan(game);
    assert_packs(game, "");
    assert_scan_problems(game, "error limit a.zip");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(a_cold_scan_adds_all_content_and_no_litter),
        game_test(content_is_found_in_a_root_of_any_case),
        game_test(a_later_scan_gives_only_the_difference),
        game_test(a_file_whose_stamp_is_the_same_is_not_read_again),
        game_test(a_hinted_scan_looks_nowhere_else),
        game_test(a_folder_that_replaces_a_pack_needs_no_hint),
        game_test(a_listed_pack_that_goes_keeps_what_it_held_but_a_mod_does_not),
        game_test(new_rules_have_every_file_read_again),
        game_test(links_and_pipes_inside_a_pack_are_reported_and_not_read),
        game_test(files_that_no_store_takes_get_one_note_for_their_folder),
        game_test(an_archive_may_wrap_its_pack_and_use_backslashes),
        game_test(a_new_archive_has_only_its_changed_entries_unpacked),
        game_test(entries_that_are_links_or_lead_outside_are_skipped),
        game_test(an_archive_that_is_being_copied_keeps_what_it_held),
        game_test(an_archive_that_unpacks_to_too_much_is_not_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
