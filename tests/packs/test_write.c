#include "packs/disk/file_changes.h"
#include "packs/disk/folder.h"
#include "packs/write.h"
#include "tests/packs/game.h"

#include <sys/stat.h>

static const struct store_type *blocks(const struct game *game)
{
    return ruleset_find(game->config->rules, TEXT("Block"));
}

static void a_new_key_goes_into_the_folders_as_the_pack_spells_them(void **state)
{
    struct game *game = *state;
    put_folder("base/server");
    struct error error = { 0 };
    assert_taken(pack_path_for_key("base", game->config->rules, blocks(game), TEXT("Ice"), &error),
                 "server/Blocks/Ice.json");
}

static void a_key_that_no_scan_would_find_again_has_no_path(void **state)
{
    struct game *game = *state;
    char too_long[MAX_FILE_NAME_BYTES] = "";
    memset(too_long, 'a', sizeof too_long - 1);
    const char *const keys[] = { "a/b", "a\\b", ".Ice", "", too_long };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct error error = { 0 };
        assert_taken(
            pack_path_for_key("base", game->config->rules, blocks(game), text_of(keys[i]), &error),
            "none");
        assert_error(&error, "cannot be a file's name");
    }
}

static void a_patch_takes_a_name_that_no_file_has(void **state)
{
    struct game *game = *state;
    struct error error = { 0 };
    assert_taken(pack_path_for_patch("base", game->config->rules, "Server/Blocks/Ice.json",
                                     blocks(game), &error),
                 "Server/Blocks/Ice.patch");
    put_file("base/Server/Blocks/Ice.patch", "");
    assert_taken(pack_path_for_patch("base", game->config->rules, "Server/Blocks/Ice.json",
                                     blocks(game), &error),
                 "Server/Blocks/Ice.json.patch");
    put_file("base/Server/Blocks/Ice.json.patch", "");
    assert_taken(pack_path_for_patch("base", game->config->rules, "Server/Blocks/Ice.json",
                                     blocks(game), &error),
                 "none");
    assert_error(&error, "are taken");
    /* Mud.json.patch would be a patch of Mud. */
    assert_taken(pack_path_for_patch("base", game->config->rules, "Server/Blocks/Mud.json.json",
                                     blocks(game), &error),
                 "Server/Blocks/Mud.json.json.patch");
}

static void the_next_scan_finds_what_was_written_and_removed(void **state)
{
    struct game *game = *state;
    struct error error = { 0 };
    file_change_list changes = { 0 };
    assert_true(file_changes_make(&changes, "base", "Server/Blocks/Ice.json", TEXT("{}"), &error));
    game_scan(game);
    assert_edits(game, "+base/Server/Blocks/Ice.json {}");
    assert_true(file_changes_make(&changes, "base", "Server/Blocks/Ice.json", NO_TEXT, &error));
    game_scan(game);
    assert_edits(game, "-base/Server/Blocks/Ice.json");
    assert_false(file_changes_make(&changes, "base", "Server/Blocks/Ice.json", NO_TEXT, &error));
    assert_error(&error, "cannot remove base/Server/Blocks/Ice.json");
    file_changes_keep(&changes);
    assert_int_equal(folder_remove_child(folder_current(), "base/Server/Blocks"), 0);
}

static void change_three_files(file_change_list *changes)
{
    struct error error = { 0 };
    put_file("pack/replaced", "old");
    put_file("pack/removed", "old");
    assert_true(file_changes_make(changes, "pack", "replaced", TEXT("new"), &error));
    assert_true(file_changes_make(changes, "pack", "removed", NO_TEXT, &error));
    assert_true(file_changes_make(changes, "pack", "new/folders/made", TEXT("new"), &error));
}

static void undo_and_expect(file_change_list *changes, size_t file_count)
{
    struct error error = { 0 };
    string_list files = { 0 };
    file_changes_undo(changes, &error);
    assert_true(files_list_below("pack", &files, &error));
    assert_null(error.message);
    assert_int_equal(files.count, file_count);
    string_list_clear(&files);
}

TEST(undoing_restores_the_files_and_removes_the_new_folders)
{
    file_change_list changes = { 0 };
    change_three_files(&changes);
    undo_and_expect(&changes, 2);
    assert_file("pack/replaced", "old");
    assert_file("pack/removed", "old");
    assert_int_equal(path_kind("pack/new", LINKS_NOT_FOLLOWED), PATH_MISSING);
}

TEST(undoing_leaves_what_another_program_saved_meanwhile)
{
    static const char *const paths[] = { "pack/replaced", "pack/removed", "pack/new/folders/made" };
    file_change_list changes = { 0 };
    change_three_files(&changes);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        put_file(paths[i], "by hand");
    undo_and_expect(&changes, 3);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_file(paths[i], "by hand");
}

TEST(a_write_keeps_the_mode_and_an_open_reader_keeps_the_old_content)
{
    put_file("base/a", "old");
    set_mode("base/a", 0604);
    FILE *reader;
    assert_int_equal(file_open("base/a", &reader), 0);
    assert_true(file_write("base/a", TEXT("new"), &(struct error){ 0 }));
    assert_file("base/a", "new");
    assert_int_equal(fgetc(reader), 'o');
    fclose(reader);
    struct stat status;
    assert_int_equal(stat("base/a", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0604);
}

TEST(a_write_follows_no_link_out_of_the_pack)
{
    struct error error = { 0 };
    put_file("outside/a", "kept");
    put_link("base/Server", "../outside");
    put_link("base/a", "../outside/a");
    assert_false(file_write_below("base", "Server/a", TEXT("new"), &error));
    assert_error(&error, "cannot write base/Server/a");
    assert_true(file_write_below("base", "a", TEXT("new"), &error));
    assert_file("base/a", "new");
    assert_file("outside/a", "kept");
}

TEST(a_write_that_fails_leaves_no_draft)
{
    struct error error = { 0 };
    put_folder("base/a");
    assert_false(file_write_below("base", "a", TEXT("new"), &error));
    assert_error(&error, "cannot write base/a");
    assert_int_equal(folder_remove_child(folder_current(), "base/a"), 0);
    assert_int_equal(folder_remove_child(folder_current(), "base"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(a_new_key_goes_into_the_folders_as_the_pack_spells_them),
        game_test(a_key_that_no_scan_would_find_again_has_no_path),
        game_test(a_patch_takes_a_name_that_no_file_has),
        game_test(the_next_scan_finds_what_was_written_and_removed),
        game_test(undoing_restores_the_files_and_removes_the_new_folders),
        game_test(undoing_leaves_what_another_program_saved_meanwhile),
        game_test(a_write_keeps_the_mode_and_an_open_reader_keeps_the_old_content),
        game_test(a_write_follows_no_link_out_of_the_pack),
        game_test(a_write_that_fails_leaves_no_draft),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
