#include "packs/disk/hints.h"
#include "tests/packs/game.h"

#define STONE "base/Server/Blocks/Stone.json"
#define ICE "base/Server/Blocks/Ice.json"

TEST(a_shared_set_does_not_see_later_changes)
{
    struct buffers buffers = { 0 };
    buffers_put(&buffers, "a", TEXT("1"));
    struct buffers before = buffers_share(&buffers);
    buffers_put(&buffers, "a", TEXT(""));
    assert_string_equal(buffers_find(&buffers, "a").data, "");
    assert_true(buffers_remove(&buffers, "a"));
    assert_false(buffers_remove(&buffers, "a"));
    assert_null(buffers_find(&buffers, "a").data);
    assert_string_equal(buffers_find(&before, "a").data, "1");
    buffers_clear(&buffers);
    buffers_clear(&before);
}

static void a_buffer_is_read_in_place_of_its_file(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{\"Hard\": 3}");
    buffers_put(&game->buffers, STONE, TEXT("{\"Hard\": 5}"));
    game_scan(game);
    assert_edits(game, "+" STONE " {\"Hard\":5}");
    assert_file(STONE, "{\"Hard\": 3}");
}

static void a_buffer_that_comes_changes_or_goes_needs_no_hint(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{\"Hard\": 3}");
    age_all_files();
    game_scan(game);
    buffers_put(&game->buffers, STONE, TEXT("{\"Hard\": 4}"));
    game_scan_hinted(game);
    assert_edits(game, "+" STONE " {\"Hard\":4}, -" STONE);
    buffers_put(&game->buffers, STONE, TEXT("{\"Hard\": "));
    game_scan_hinted(game);
    assert_edits(game, "+" STONE " syntax, -" STONE);
    buffers_remove(&game->buffers, STONE);
    game_scan_hinted(game);
    assert_edits(game, "+" STONE " {\"Hard\":3}, -" STONE);
}

static void a_buffer_that_stays_is_not_decoded_again_whatever_its_file_does(void **state)
{
    struct game *game = *state;
    put_file(STONE, "{}");
    buffers_put(&game->buffers, STONE, TEXT("{\"Hard\": 5}"));
    game_scan(game);
    remove_path("base/Server");
    game_scan(game);
    assert_edits(game, "");
    assert_int_equal(game->files_read, 0);
}

static void a_buffer_needs_neither_its_file_nor_its_folders(void **state)
{
    struct game *game = *state;
    game_scan(game);
    buffers_put(&game->buffers, ICE, TEXT("{}"));
    game_scan_hinted(game);
    assert_edits(game, "+" ICE " {}");
    assert_int_equal(path_kind("base/Server", LINKS_NOT_FOLLOWED), PATH_MISSING);
    buffers_remove(&game->buffers, ICE);
    game_scan_hinted(game);
    assert_edits(game, "-" ICE);
}

static void saving_a_buffer_changes_nothing(void **state)
{
    struct game *game = *state;
    buffers_put(&game->buffers, ICE, TEXT("{}"));
    game_scan(game);
    put_file(ICE, "{}");
    buffers_remove(&game->buffers, ICE);
    game_scan_hinted(game);
    assert_edits(game, "");
}

static void hints_still_count_beside_buffers(void **state)
{
    struct game *game = *state;
    put_folder("base/Server/Blocks");
    game_scan(game);
    put_file(STONE, "{}");
    hints_add(&game->hints, TEXT("base"), TEXT("Server/Blocks/Stone.json"));
    buffers_put(&game->buffers, ICE, TEXT("{}"));
    game_scan_hinted(game);
    assert_edits(game, "+" ICE " {}, +" STONE " {}");
}

static void an_editor_may_reach_the_pack_by_another_path(void **state)
{
    struct game *game = *state;
    put_link("alias", "base");
    char *path = xformat("%s/alias/Server/Blocks/Ice.json", (const char *)game->scratch);
    buffers_put(&game->buffers, path, TEXT("{}"));
    game_scan(game);
    assert_edits(game, "+" ICE " {}");
    free(path);
}

static void a_buffer_can_rename_and_reorder_mods(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    put_mod("B", "");
    put_file("mods/A/Server/Blocks/Ice.json", "{}");
    age_all_files();
    game_scan(game);
    buffers_put(&game->buffers, "mods/A/manifest.json", TEXT("{\"Name\": \"C\"}"));
    game_scan_hinted(game);
    assert_packs(game, "base, B, C");
    assert_string_equal(game->edits.added.items[0]->pack->data, "C");
    buffers_clear(&game->buffers);
    game_scan_hinted(game);
    assert_packs(game, "base, A, B");
}

static void a_folder_is_a_mod_while_a_buffer_gives_it_a_manifest(void **state)
{
    struct game *game = *state;
    put_folder("mods/new");
    buffers_put(&game->buffers, "mods/new/manifest.json", TEXT("{\"Name\": \"New\"}"));
    game_scan(game);
    assert_packs(game, "base, New");
    buffers_clear(&game->buffers);
    game_scan_hinted(game);
    assert_packs(game, "base");
}

static void a_buffer_is_held_to_the_limit_of_a_file(void **state)
{
    struct game *game = *state;
    game_configure(game, "packs: [base]\nlimits: {file_bytes: 4}");
    buffers_put(&game->buffers, ICE, TEXT("{\"Hard\": 1}"));
    buffers_put(&game->buffers, "base/manifest.json", TEXT("{\"Name\": \"A\"}"));
    game_scan(game);
    assert_edits(game, "+" ICE " limit");
    assert_scan_problems(game, "error limit base/manifest.json");
}

static void a_buffer_under_common_is_a_file_like_any_other(void **state)
{
    struct game *game = *state;
    buffers_put(&game->buffers, "base/Common/UI/Page.ui", TEXT("one"));
    game_scan(game);
    assert_edits(game, "+UI/Page.ui");
    buffers_put(&game->buffers, "base/Common/UI/Page.ui", TEXT("two"));
    game_scan_hinted(game);
    assert_edits(game, "~UI/Page.ui");
    assert_common_file(game, "UI/Page.ui", "two");
}

static void a_buffer_counts_only_where_a_saved_file_would(void **state)
{
    struct game *game = *state;
    static const char *const paths[] = {
        "base/Server/Blocks/.Ice.json", "base/Server/Blocks/Folder.json",
        "base/Server/Items/Axe.json",   "base2/Server/Blocks/Ice.json",
        "a.zip/Server/Blocks/Ice.json",
    };
    put_folder("base/Server/Blocks/Folder.json");
    put_folder("outside");
    put_link("base/Server/Items", "../../outside");
    put_archive("a.zip", (const char *[]){ "manifest.json", "{}", NULL });
    game_configure(game, "packs: [base, a.zip]");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        buffers_put(&game->buffers, paths[i], TEXT("{}"));
    game_scan(game);
    assert_edits(game, "");
    assert_scan_problems(game, "warning unsafe-path base/Server/Items");
}

enum {
    PLACES = 6
};

static const char *const places[PLACES] = {
    STONE,
    ICE,
    "base/Server/Blocks/a/A.json",
    "base/Server/Blocks/a/b/B.json",
    "base/Server/Items/Axe.json",
    "base/Server/Items/c/C.json",
};

/* The N of each place, or 0 where there is none. */
struct values {
    int on_disk[PLACES];
    int in_buffer[PLACES];
    int scanned[PLACES];
};

static void edit_at_random(struct game *game, struct values *values, int number, uint64_t *dice)
{
    size_t at = random_below(dice, PLACES);
    char *json = xformat("{\"N\":%d}", number);
    size_t action = random_below(dice, 4);
    if (action == 0) {
        buffers_put(&game->buffers, places[at], text_of(json));
        values->in_buffer[at] = number;
    } else if (action == 1) {
        buffers_remove(&game->buffers, places[at]);
        values->in_buffer[at] = 0;
    } else if (action == 2) {
        put_file(places[at], json);
        hints_add(&game->hints, TEXT("base"), text_of(path_below(TEXT("base"), places[at])));
        values->on_disk[at] = number;
    } else if (path_kind("base/Server", LINKS_FOLLOWED) == PATH_FOLDER) {
        remove_path("base/Server");
        hints_add(&game->hints, TEXT("base"), TEXT("Server"));
        memset(values->on_disk, 0, sizeof values->on_disk);
    }
    free(json);
}

static void after_random_edits_a_scan_has_each_buffer_or_else_its_file(void **state)
{
    struct game *game = *state;
    struct values values = { 0 };
    uint64_t dice = 1;
    game_scan(game);
    for (int number = 1; number <= 1000; number++) {
        edit_at_random(game, &values, number, &dice);
        if (random_below(&dice, 2))
            continue;
        (random_below(&dice, 5) ? game_scan_hinted : game_scan)(game);
        string_list lines = { 0 };
        for (size_t at = 0; at < PLACES; at++) {
            int value = values.in_buffer[at] ? values.in_buffer[at] : values.on_disk[at];
            if (value != values.scanned[at] && value)
                list_add(&lines, xformat("+%s {\"N\":%d}", places[at], value));
            if (value != values.scanned[at] && values.scanned[at])
                list_add(&lines, xformat("-%s", places[at]));
            values.scanned[at] = value;
        }
        string_list_sort(&lines);
        char *expected = join_strings(&lines);
        assert_edits(game, expected);
        free(expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(a_shared_set_does_not_see_later_changes),
        game_test(a_buffer_is_read_in_place_of_its_file),
        game_test(a_buffer_that_comes_changes_or_goes_needs_no_hint),
        game_test(a_buffer_that_stays_is_not_decoded_again_whatever_its_file_does),
        game_test(a_buffer_needs_neither_its_file_nor_its_folders),
        game_test(saving_a_buffer_changes_nothing),
        game_test(hints_still_count_beside_buffers),
        game_test(an_editor_may_reach_the_pack_by_another_path),
        game_test(a_buffer_can_rename_and_reorder_mods),
        game_test(a_folder_is_a_mod_while_a_buffer_gives_it_a_manifest),
        game_test(a_buffer_is_held_to_the_limit_of_a_file),
        game_test(a_buffer_under_common_is_a_file_like_any_other),
        game_test(a_buffer_counts_only_where_a_saved_file_would),
        game_test(after_random_edits_a_scan_has_each_buffer_or_else_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
