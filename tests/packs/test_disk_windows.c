#include "packs/archive.h"
#include "packs/disk/folder.h"
#include "packs/disk/handles_windows.h"
#include "packs/disk/hints.h"
#include "packs/disk/open_file.h"
#include "packs/disk/watcher.h"
#include "tests/support/scratch.h"

#include <errno.h>

static HANDLE hold(const char *path, DWORD sharing)
{
    HANDLE file = CreateFileA(path, GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    assert_ptr_not_equal(file, INVALID_HANDLE_VALUE);
    return file;
}

static char *list_names(const char *path)
{
    uv_fs_t request;
    string_list names = { 0 };
    uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;)
        list_add(&names, xstrdup(entry.name));
    uv_fs_req_cleanup(&request);
    string_list_sort(&names);
    return join_strings(&names);
}

TEST(a_typed_path_gets_slashes_and_keeps_its_drive)
{
    assert_taken(path_resolve("game", TEXT("mods\\My Mod\\")), "game/mods/My Mod");
    assert_taken(path_resolve("game", TEXT("c:\\mods")), "C:/mods");
    assert_taken(path_resolve("C:\\", TEXT("mods")), "C:/mods");
    assert_taken(path_resolve("game", TEXT("\\\\host\\share\\a")), "//host/share/a");
    assert_taken(path_resolve(NULL, TEXT("\\\\?\\D:\\a")), "D:/a");
    assert_taken(path_resolve(NULL, TEXT("\\\\?\\UNC\\host\\share")), "//host/share");
    assert_taken(path_resolve(NULL, TEXT(".\\My Mod\"")), "My Mod");
    assert_taken(path_relative("C:/a/b", "C:/c"), "../../c");
    assert_taken(path_relative("C:/a", "D:/a/b"), "D:/a/b");
    assert_taken(path_absolute("q:\\no\\such"), "Q:/no/such");
    assert_taken(path_absolute("C:/no such"), "C:/no such");
}

TEST(a_path_comes_back_from_a_uri_and_from_below_a_folder)
{
    assert_taken(path_to_uri_form("C:/a"), "/C:/a");
    assert_taken(path_from_uri_form(NO_TEXT, "/c:/a"), "C:/a");
    assert_taken(path_from_uri_form(TEXT("host"), "/share/a"), "//host/share/a");
    assert_taken(path_nest("C:/a"), "C/a");
    assert_taken(path_unnest("C/a"), "C:/a");
    assert_taken(path_nest("//host/share/a"), "UNC/host/share/a");
    assert_taken(path_unnest("UNC/host/share/a"), "//host/share/a");
}

TEST(a_share_is_out_of_reach_until_it_is_allowed)
{
    struct file_status status;
    /* Wine looks for shares in a folder of its own, and asks no host. */
    assert_int_equal(path_status("//localhost/mods/a", LINKS_FOLLOWED, &status), ENOLINK);
    assert_int_equal(path_status("\\\\?\\UNC\\localhost\\mods", LINKS_FOLLOWED, &status), ENOLINK);
    path_allow_share(TEXT("\\\\LOCALHOST\\Mods\\b"));
    assert_int_not_equal(path_status("//localhost/mods/a", LINKS_FOLLOWED, &status), ENOLINK);
    assert_int_equal(path_status("//localhost/other", LINKS_FOLLOWED, &status), ENOLINK);
}

TEST(only_a_reparse_point_that_names_another_place_is_a_link)
{
    const DWORD folder = FILE_ATTRIBUTE_REPARSE_POINT | FILE_ATTRIBUTE_DIRECTORY;
    const DWORD file = FILE_ATTRIBUTE_REPARSE_POINT;
    assert_int_equal(kind_from_attributes(folder, IO_REPARSE_TAG_MOUNT_POINT), PATH_LINK);
    assert_int_equal(kind_from_attributes(file, IO_REPARSE_TAG_SYMLINK), PATH_LINK);
    assert_int_equal(kind_from_attributes(folder, IO_REPARSE_TAG_CLOUD), PATH_FOLDER);
    assert_int_equal(kind_from_attributes(file, IO_REPARSE_TAG_DEDUP), PATH_FILE);
    /* Without the attribute, the number is a size. */
    assert_int_equal(kind_from_attributes(0, IO_REPARSE_TAG_SYMLINK), PATH_FILE);
}

TEST(a_name_inside_a_pack_matches_only_in_its_own_case)
{
    struct buffer bytes = { 0 };
    put_file("root/Blocks/Stone.json", "{}");
    assert_int_equal(file_read_below("root", TEXT("Blocks/stone.json"), 9, false, &bytes), ENOENT);
    assert_int_equal(file_read_below("root", TEXT("blocks/Stone.json"), 9, false, &bytes), ENOENT);
    assert_int_equal(file_read_below("ROOT", TEXT("Blocks/Stone.json"), 9, false, &bytes), 0);
    assert_buffer(&bytes, "{}");
}

TEST(no_name_leads_out_of_its_folder)
{
    static const char *const paths[] = { "..\\secret", "../secret", "file:stream", "C:", "NUL" };
    struct buffer bytes = { 0 };
    put_file("secret", "x");
    put_file("root/file", "x");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_int_equal(file_read_below("root", text_of(paths[i]), 9, false, &bytes), ENOENT);
}

TEST(a_write_replaces_no_file_of_another_case)
{
    struct error error = { 0 };
    struct folder *folder;
    put_file("root/Blocks/Stone.json", "old");
    put_file("root/Blocks/Ice.json", "ice");
    assert_false(file_write_below("root", "Blocks/stone.json", TEXT("new"), &error));
    assert_error(&error, "another case");
    assert_false(file_write_below("root", "blocks/Dirt.json", TEXT("new"), &error));
    assert_error(&error, "another case");
    assert_int_equal(folder_open("root/Blocks", &folder), 0);
    assert_int_equal(folder_rename_file(folder, "Ice.json", "STONE.json"), EEXIST);
    assert_int_equal(folder_rename_file(folder, "Ice.json", "ICE.json"), 0);
    folder_close(folder);
    assert_file("root/Blocks/Stone.json", "old");
    assert_taken(list_names("root/Blocks"), "ICE.json, Stone.json");
}

TEST(a_name_that_windows_forbids_is_refused_and_leaves_nothing)
{
    static const char *const paths[] = { "CON.json", "a:b", "x.", "nul/a", "x /a", "*a.json" };
    struct error error = { 0 };
    put_folder("root");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_false(file_write_below("root", paths[i], TEXT("new"), &error));
        assert_error(&error, "Windows allows no such name");
    }
    assert_false(folders_make("root/CON", &error));
    assert_error(&error, "Windows allows no such name");
    assert_taken(list_names("root"), "");
}

TEST(a_path_may_be_long_and_need_not_be_ascii)
{
    struct buffer path = { 0 };
    struct buffer bytes = { 0 };
    string_list found = { 0 };
    for (int i = 0; i < 20; i++)
        buffer_add_string(&path, "\u00c9p\u00e9e \u5263 \U0001F5E1 and more/");
    buffer_add_string(&path, "a.json");
    assert_true(file_write_below(".", buffer_string(&path), TEXT("text"), &(struct error){ 0 }));
    assert_int_equal(file_read_named(buffer_string(&path), 9, &bytes), 0);
    assert_buffer(&bytes, "text");
    assert_true(files_list_below(".", &found, &(struct error){ 0 }));
    assert_taken(join_strings(&found), buffer_string(&path));
    buffer_clear(&path);
}

TEST(a_file_that_another_program_holds_is_busy_and_stays_whole)
{
    struct buffer bytes = { 0 };
    struct error error = { 0 };
    put_file("root/file", "old");
    size_t met = busy_files_met();
    HANDLE holder = hold("root/file", 0);
    assert_int_equal(file_read_below("root", TEXT("file"), 9, false, &bytes), EBUSY);
    assert_int_equal(busy_files_met(), met + 1);
    assert_false(file_write_below("root", "file", TEXT("new"), &error));
    assert_error(&error, "Another program has it open");
    CloseHandle(holder);
    assert_file("root/file", "old");
    assert_taken(list_names("root"), "file");
}

TEST(a_file_that_we_read_can_be_written_renamed_and_removed)
{
    FILE *ours;
    put_file("file", "old");
    assert_int_equal(file_open("file", &ours), 0);
    put_file("file", "new");
    assert_true(MoveFileA("file", "moved"));
    assert_true(DeleteFileA("moved"));
    fclose(ours);
}

TEST(an_archive_that_is_kept_open_can_be_replaced)
{
    struct archive *archive;
    struct buffer bytes = { 0 };
    struct error error = { 0 };
    put_archive("mod.zip", (const char *[]){ "manifest.json", "old", NULL });
    put_archive("new.zip", (const char *[]){ "manifest.json", "newer", NULL });
    assert_int_equal(archive_open("mod.zip", &archive, &error), 0);
    assert_true(archive_read(archive, archive->entries.items, &bytes, &error));
    assert_buffer(&bytes, "old");
    assert_true(MoveFileExA("new.zip", "mod.zip", MOVEFILE_REPLACE_EXISTING));
    assert_false(archive_read(archive, archive->entries.items, &bytes, &error));
    assert_error(&error, "has changed since it was opened");
    buffer_clear(&bytes);
    archive_close(archive);
}

TEST(a_mapped_file_makes_way_and_its_reader_keeps_its_bytes)
{
    struct open_file *old;
    struct text view;
    put_file("state/snapshot", "old");
    assert_int_equal(open_file_open("state/snapshot", &old), 0);
    assert_int_equal(open_file_map(old, 3, &view), 0);
    put_file("state/draft", "new");
    assert_int_equal(open_file_put_in_place("state/draft", "state/snapshot"), 0);
    assert_file("state/snapshot", "new");
    assert_memory_equal(view.data, "old", 3);
    open_file_unmap(view);
    open_file_close(old);
    put_file("state/draft", "newest");
    assert_int_equal(open_file_put_in_place("state/draft", "state/snapshot"), 0);
    assert_taken(list_names("state"), "snapshot");
}

static void ignore(void *context)
{
    (void)context;
}

/* In a new folder, since Wine's watch of a tree sees no others. */
TEST(a_watch_of_a_tree_hints_a_file_deep_inside)
{
    uv_loop_t loop;
    struct table hints = { 0 };
    put_folder("pack");
    assert_int_equal(uv_loop_init(&loop), 0);
    struct watcher *watcher =
        watcher_new(&loop, &(struct watcher_options){ .on_event = ignore, .watches_trees = true },
                    &(struct error){ 0 });
    watcher_enter_folder(watcher, "pack", TEXT(""));
    put_folder("pack/Server");
    while (!watcher_hint_count(watcher))
        uv_run(&loop, UV_RUN_ONCE);
    watcher_catch_up(watcher);
    watcher_take(watcher, &hints);
    table_clear(&hints);
    put_file("pack/Server/Ice.json", "{}");
    while (!watcher_hint_count(watcher))
        uv_run(&loop, UV_RUN_ONCE);
    assert_true(watcher_take(watcher, &hints));
    assert_true(hints_cover(&hints, TEXT("pack"), TEXT("Server/Ice.json")));
    assert_false(hints_cover(&hints, TEXT("pack"), TEXT("Server")));
    table_clear(&hints);
    watcher_close(watcher);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
}

struct pair {
    int key;
    int place;
};

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

TEST(sorting_keeps_equal_items_in_their_order)
{
    struct pair pairs[101];
    for (int i = 0; i < (int)COUNT_OF(pairs); i++)
        pairs[i] = (struct pair){ .key = i * 7 % 5, .place = i };
    qsort(pairs, COUNT_OF(pairs), sizeof *pairs, compare_keys);
    for (const struct pair *pair = pairs + 1; pair < pairs + COUNT_OF(pairs); pair++)
        assert_true(pair[-1].key < pair->key ||
                    (pair[-1].key == pair->key && pair[-1].place < pair->place));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_typed_path_gets_slashes_and_keeps_its_drive),
        scratch_test(a_path_comes_back_from_a_uri_and_from_below_a_folder),
        scratch_test(a_share_is_out_of_reach_until_it_is_allowed),
        scratch_test(only_a_reparse_point_that_names_another_place_is_a_link),
        scratch_test(a_name_inside_a_pack_matches_only_in_its_own_case),
        scratch_test(no_name_leads_out_of_its_folder),
        scratch_test(a_write_replaces_no_file_of_another_case),
        scratch_test(a_name_that_windows_forbids_is_refused_and_leaves_nothing),
        scratch_test(a_path_may_be_long_and_need_not_be_ascii),
        scratch_test(a_file_that_another_program_holds_is_busy_and_stays_whole),
        scratch_test(a_file_that_we_read_can_be_written_renamed_and_removed),
        scratch_test(an_archive_that_is_kept_open_can_be_replaced),
        scratch_test(a_mapped_file_makes_way_and_its_reader_keeps_its_bytes),
        scratch_test(a_watch_of_a_tree_hints_a_file_deep_inside),
        scratch_test(sorting_keeps_equal_items_in_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
