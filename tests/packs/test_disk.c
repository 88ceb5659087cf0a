#include "packs/disk/folder.h"
#include "packs/disk/hints.h"
#include "packs/disk/names.h"
#include "tests/support/scratch.h"

#include <errno.h>

TEST(a_path_has_a_kind_with_and_without_its_link)
{
    put_file("folder/file", "");
    put_link("link", "folder");
    put_link("dangling", "nowhere");
    put_special("pipe", PATH_OTHER);
    put_special("socket", PATH_SOCKET);
    assert_int_equal(path_kind("link/file", LINKS_NOT_FOLLOWED), PATH_FILE);
    assert_int_equal(path_kind("link", LINKS_FOLLOWED), PATH_FOLDER);
    assert_int_equal(path_kind("link", LINKS_NOT_FOLLOWED), PATH_LINK);
    assert_int_equal(path_kind("dangling", LINKS_FOLLOWED), PATH_MISSING);
    assert_int_equal(path_kind("pipe", LINKS_FOLLOWED), PATH_OTHER);
    assert_int_equal(path_kind("socket", LINKS_FOLLOWED), PATH_SOCKET);
    assert_int_equal(path_status("folder/file/x", LINKS_FOLLOWED, &(struct file_status){ 0 }),
                     ENOTDIR);
    assert_true(paths_are_one_file("link/file", "folder/file"));
    assert_false(paths_are_one_file("folder", "folder/file"));
}

TEST(only_what_exists_has_a_real_path_but_all_has_an_absolute_one)
{
    put_folder("a/b");
    put_link("link", "a/b");
    char *here = path_real(".");
    char *real = path_real("link/..");
    char *absolute = path_absolute("link/new/file");
    assert_string_equal(path_below(text_of(here), real), "a");
    assert_string_equal(path_below(text_of(here), absolute), "a/b/new/file");
    assert_taken(path_real("link/new"), "none");
    assert_taken(link_target("link"), "a/b");
    assert_taken(link_target("a"), "none");
    free(absolute);
    free(real);
    free(here);
}

TEST(paths_are_joined_and_compared_by_whole_steps)
{
    assert_taken(path_resolve("game/", TEXT("./mods//a/")), "game/mods/a");
    assert_taken(path_resolve("game", TEXT("/srv")), "/srv");
    assert_taken(path_resolve(NULL, TEXT("./")), ".");
    assert_taken(path_outer_folder("a/b"), "a/.");
    assert_taken(path_relative("/a/b/c", "/a/bc/d"), "../../bc/d");
    assert_null(path_below(TEXT("/a/b"), "/a/bc"));
}

TEST(a_listing_is_sorted_and_leaves_out_litter)
{
    static const char *const files[] = { "a", "B/c", "a~", ".git/x", "#a#", "~$a", "Thumbs.db" };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        put_file(files[i], "");
    put_link("link", "B");
    folder_listing listing = { 0 };
    assert_int_equal(folder_list(folder_current(), &listing), 0);
    assert_int_equal(listing.count, 3);
    assert_string_equal(listing.items[0].name, "B");
    assert_true(folder_listing_has(&listing, "link"));
    assert_false(folder_listing_has(&listing, "a~"));
    folder_listing_clear(&listing);
    string_list below = { 0 };
    assert_true(files_list_below(".", &below, &(struct error){ 0 }));
    assert_taken(join_strings(&below), "B/c, a");
}

TEST(a_read_is_bounded)
{
    struct buffer bytes = { 0 };
    put_file("root/a/file", "12345");
    assert_int_equal(file_read_below("root", TEXT("a/file"), 5, false, &bytes), 0);
    assert_buffer(&bytes, "12345");
    assert_int_equal(file_read_below("root", TEXT("a/file"), 4, false, &bytes), EFBIG);
    assert_int_equal(file_read_below("root", TEXT("a/file"), 4, true, &bytes), 0);
    assert_buffer(&bytes, "1234");
    assert_int_equal(file_read_named("root/a/file", 4, &bytes), EFBIG);
    buffer_clear(&bytes);
}

TEST(a_read_follows_links_to_its_root_but_not_below_it)
{
    struct buffer bytes = { 0 };
    put_file("root/a/file", "text");
    put_link("root/a/link", "file");
    put_link("root/b", "a");
    assert_int_equal(file_read_below("root", TEXT("a/link"), 9, false, &bytes), ELOOP);
    assert_int_equal(file_read_below("root", TEXT("b/file"), 9, false, &bytes), ENOTDIR);
    assert_int_equal(file_read_below("root/b", TEXT("file"), 9, false, &bytes), 0);
    assert_buffer(&bytes, "text");
}

TEST(nothing_waits_for_a_pipe_without_a_writer)
{
    struct buffer bytes = { 0 };
    struct opened_path opened;
    put_special("pipe", PATH_OTHER);
    assert_int_equal(file_read_below(".", TEXT("pipe"), 9, false, &bytes), EINVAL);
    assert_int_equal(file_read_named("pipe", 9, &bytes), ENODATA);
    assert_int_equal(path_open("pipe", &opened), 0);
    assert_int_equal(opened.status.kind, PATH_OTHER);
    assert_true(!opened.file && !opened.folder);
    buffer_clear(&bytes);
}

TEST(an_open_folder_stays_itself_when_a_link_takes_its_place)
{
    struct buffer bytes = { 0 };
    struct folder *folder;
    put_file("a/file", "inside");
    put_file("b/file", "outside");
    put_link("link", "b");
    assert_int_equal(folder_open("a", &folder), 0);
    assert_int_equal(file_rename("a", "moved"), 0);
    assert_int_equal(file_rename("link", "a"), 0);
    assert_int_equal(folder_read_file(folder, "file", 9, &bytes, &(struct stamp){ 0 }), 0);
    assert_buffer(&bytes, "inside");
    folder_close(folder);
}

TEST(a_stamp_tells_any_change_once_the_file_is_old_enough)
{
    struct file_status old = { .identity.number = 7, .size = 2, .modified_ns = 1, .changed_ns = 1 };
    struct file_status touched = old;
    touched.changed_ns++;
    assert_true(stamps_equal(stamp_of(&old), stamp_of(&old)));
    assert_false(stamps_equal(stamp_of(&old), stamp_of(&touched)));
    /* In whole seconds, as on a file system with coarse times. */
    struct file_status fresh = { .changed_ns = (file_age_ms(&old) / 1000 + 1) * 1000000000 };
    assert_false(stamps_equal(stamp_of(&fresh), stamp_of(&fresh)));
}

TEST(waiting_for_a_file_ends_with_the_budget)
{
    size_t budget_ms = 0;
    put_file("there", "");
    assert_true(path_comes_back("there", SIZE_MAX / 2, &budget_ms));
    assert_false(path_comes_back("gone", SIZE_MAX / 2, &budget_ms));
}

TEST(folders_are_made_unless_a_file_is_in_the_way)
{
    struct error error = { 0 };
    assert_true(folders_make("a/b", &error) && folders_make("a/b", &error));
    assert_int_equal(path_kind("a/b", LINKS_NOT_FOLLOWED), PATH_FOLDER);
    put_file("file", "");
    assert_false(folders_make("file/b", &error));
    assert_error(&error, "cannot create the folder file/b");
    assert_int_equal(file_remove("file"), 0);
    assert_int_equal(file_remove("file"), ENOENT);
}

TEST(a_hint_of_a_folder_covers_all_below_it)
{
    struct table hints = { 0 };
    assert_true(hints_add(&hints, TEXT("base"), TEXT("Server/A.json")));
    assert_true(hints_add(&hints, TEXT("base"), TEXT("Server")));
    assert_false(hints_add(&hints, TEXT("base"), TEXT("Server/B.json")));
    const struct hint *pack = table_find(&hints, TEXT("base"));
    const struct hint *server = table_find(&pack->children, TEXT("Server"));
    assert_true(!pack->is_whole && server->is_whole && !server->children.count);
    table_clear(&hints);
}

TEST(some_names_do_not_suit_windows)
{
    static const char *const bad[] = { "CON",  "nul.json", "Aux .tar.gz", "COM1",   "lpt9.png",
                                       "a:b",  "x.",       "x ",          "*Door",  "a\\b",
                                       "a\tb", "",         "COM\u00b2",   "conin$", "what?" };
    static const char *const good[] = { "CONE", "COM", "COM10", "a.CON", " x", "\u00c9p\u00e9e" };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(name_suits_windows(text_of(bad[i])));
    for (size_t i = 0; i < COUNT_OF(good); i++)
        assert_true(name_suits_windows(text_of(good[i])));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_path_has_a_kind_with_and_without_its_link),
        scratch_test(only_what_exists_has_a_real_path_but_all_has_an_absolute_one),
        scratch_test(paths_are_joined_and_compared_by_whole_steps),
        scratch_test(a_listing_is_sorted_and_leaves_out_litter),
        scratch_test(a_read_is_bounded),
        scratch_test(a_read_follows_links_to_its_root_but_not_below_it),
        scratch_test(nothing_waits_for_a_pipe_without_a_writer),
        scratch_test(an_open_folder_stays_itself_when_a_link_takes_its_place),
        scratch_test(a_stamp_tells_any_change_once_the_file_is_old_enough),
        scratch_test(waiting_for_a_file_ends_with_the_budget),
        scratch_test(folders_are_made_unless_a_file_is_in_the_way),
        scratch_test(a_hint_of_a_folder_covers_all_below_it),
        scratch_test(some_names_do_not_suit_windows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
