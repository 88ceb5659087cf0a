/* The kernel queues an event before the call that caused it returns, so nothing here waits. */
#include "packs/disk/hints.h"
#include "packs/disk/watcher.h"
#include "tests/packs/game.h"

#define STONE "base/Server/Blocks/Stone.json"
#define ICE "base/Server/Blocks/Ice.json"

#define watched_test(name) cmocka_unit_test_setup_teardown(name, start_watching, stop_watching)

static uv_loop_t loop;
static bool was_woken;
static const struct event_source *source;

static void wake(void *context)
{
    (void)context;
    was_woken = true;
}

static int start_watching(void **state)
{
    if (game_start(state) != 0 || uv_loop_init(&loop) != 0)
        return -1;
    struct game *game = *state;
    game->watcher =
        watcher_new(&loop, &(struct watcher_options){ .on_event = wake, .source = source },
                    &(struct error){ 0 });
    put_file(STONE, "{}");
    game_scan(game);
    was_woken = false;
    return game->watcher ? 0 : -1;
}

static int stop_watching(void **state)
{
    watcher_close(((struct game *)*state)->watcher);
    uv_run(&loop, UV_RUN_DEFAULT);
    return game_end(state) | uv_loop_close(&loop);
}

static void scan_what_was_noticed(struct game *game)
{
    watcher_catch_up(game->watcher);
    assert_true(was_woken);
    was_woken = false;
    assert_true(watcher_take(game->watcher, &game->hints));
    game_scan_hinted(game);
}

static void a_save_leads_the_scan_to_that_file_alone(void **state)
{
    struct game *game = *state;
    put_file(ICE, "{}");
    scan_what_was_noticed(game);
    assert_edits(game, "+" ICE " {}");
    assert_int_equal(game->files_read, 1);
}

static void a_new_folder_is_watched_from_its_first_scan(void **state)
{
    struct game *game = *state;
    put_folder("base/Server/Items/Tools");
    scan_what_was_noticed(game);
    put_file("base/Server/Items/Tools/Axe.json", "{}");
    scan_what_was_noticed(game);
    assert_edits(game, "+base/Server/Items/Tools/Axe.json {}");
}

static void litter_and_files_beside_the_content_wake_nobody(void **state)
{
    struct game *game = *state;
    put_file("base/Server/Blocks/.Stone.json.swp", "");
    put_file("base/notes.txt", "");
    watcher_catch_up(game->watcher);
    assert_false(was_woken);
}

static void a_new_mod_wakes_the_scan(void **state)
{
    struct game *game = *state;
    put_mod("A", "");
    scan_what_was_noticed(game);
    assert_packs(game, "base, A");
}

static void a_folder_that_only_a_buffer_had_is_watched_once_it_exists(void **state)
{
    struct game *game = *state;
    buffers_put(&game->buffers, "base/Server/Items/Axe.json", TEXT("{}"));
    game_scan_hinted(game);
    put_folder("base/Server/Items");
    scan_what_was_noticed(game);
    assert_edits(game, "");
    put_file("base/Server/Items/Saw.json", "{}");
    scan_what_was_noticed(game);
    assert_edits(game, "+base/Server/Items/Saw.json {}");
}

static struct game *follow_saves(void **state)
{
    struct game *game = *state;
    watcher_follow_saves(game->watcher, true);
    watcher_stop_waiting(game->watcher);
    return game;
}

static struct game *follow_closings(void **state)
{
    if (source == &libuv_events)
        skip();
    return follow_saves(state);
}

static enum save_progress progress(struct game *game)
{
    watcher_catch_up(game->watcher);
    return watcher_review_saves(game->watcher);
}

static void begin_scan(struct game *game, bool avoids_spoilers)
{
    watcher_catch_up(game->watcher);
    table_clear(&game->hints);
    assert_true(watcher_take(game->watcher, &game->hints));
    watcher_begin_scan(
        game->watcher, &game->hints,
        (struct scan_caution){ .can_be_spoilt = true, .avoids_spoilers = avoids_spoilers });
}

static void save_in_place(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void only_one_finished_save_is_quick(void **state)
{
    struct game *game = follow_closings(state);
    save_in_place(STONE, "");
    assert_int_equal(progress(game), SAVES_OTHER);
    save_in_place("base/Server/Blocks/sedAbc", "{}");
    assert_int_equal(rename("base/Server/Blocks/sedAbc", STONE), 0);
    assert_int_equal(progress(game), SAVES_ONE);
    save_in_place("base/Server/Blocks/.Ice.json.Xy12", "{}");
    assert_int_equal(progress(game), SAVES_OTHER);
    save_in_place(STONE, "{}");
    assert_int_equal(progress(game), SAVES_ONE);
    save_in_place(ICE, "{}");
    assert_int_equal(progress(game), SAVES_OTHER);
}

static void an_open_file_is_left_out_until_it_is_closed(void **state)
{
    struct game *game = follow_closings(state);
    FILE *file = fopen(STONE, "w");
    assert_non_null(file);
    assert_int_equal(progress(game), SAVES_NOTHING);
    save_in_place(ICE, "{}");
    assert_int_equal(progress(game), SAVES_UNFINISHED);
    begin_scan(game, false);
    game_scan_hinted(game);
    assert_edits(game, "+" ICE " {}");
    fclose(file);
    assert_false(watcher_is_scan_spoilt(game->watcher));
    watcher_end_scan(game->watcher);
    begin_scan(game, false);
    game_scan_hinted(game);
    assert_int_equal(game->files_read, 1);
}

static void a_file_that_was_emptied_is_waited_for(void **state)
{
    struct game *game = follow_saves(state);
    FILE *file = fopen(STONE, "w");
    assert_non_null(file);
    assert_int_equal(progress(game), SAVES_NOTHING);
    fputs("{\"N\": 1}", file);
    fclose(file);
    assert_int_not_equal(progress(game), SAVES_NOTHING);
    assert_false(watcher_has_unfinished(game->watcher));
}

static void a_folder_that_is_made_anew_is_watched_anew(void **state)
{
    struct game *game = *state;
    assert_int_equal(file_rename("base/Server/Blocks", "old"), 0);
    put_file(STONE, "{}");
    scan_what_was_noticed(game);
    put_file(ICE, "{}");
    scan_what_was_noticed(game);
    assert_edits(game, "+" ICE " {}");
}

/* It stands for Windows, whose watch of a tree neither Linux nor Wine has. */
static struct {
    int tree_count;
    int pack_watch;
    const char *const *names;
} tree;

static void *open_tree(uv_loop_t *on, void (*on_ready)(void *), void *context, struct error *error)
{
    (void)on;
    (void)on_ready;
    (void)error;
    return context;
}

static void close_tree(void *watcher, void (*on_closed)(void *))
{
    on_closed(watcher);
}

static int add_to_tree(void *events, struct watch_request request, char **weakness)
{
    (void)events;
    (void)weakness;
    tree.tree_count += request.is_tree;
    return request.is_tree ? tree.pack_watch : -1;
}

static void remove_from_tree(void *events, int watch)
{
    (void)events;
    (void)watch;
}

static bool read_tree(void *events, event_taker *take, void *context)
{
    (void)events;
    bool has_any = tree.names && *tree.names;
    if (has_any)
        take(context, &(struct folder_event){ .watch = tree.pack_watch,
                                              .name = text_of(*tree.names++),
                                              .change = FILE_HAS_CONTENT });
    return has_any;
}

static void one_watch_of_a_tree_serves_for_a_whole_pack(void **state)
{
    static const struct event_source trees = { .open = open_tree,
                                               .close = close_tree,
                                               .add = add_to_tree,
                                               .remove = remove_from_tree,
                                               .read = read_tree };
    static const char *const unwanted[] = { ".git/index", "build/Server/Blocks/Ice.json",
                                            "Server/.old/Ice.json", "Server/Blocks/.Ice.swp",
                                            NULL };
    static const char *const wanted[] = { "Server/Blocks/Ice.json", NULL };
    struct game *game = *state;
    watcher_close(game->watcher);
    game->watcher = watcher_new(
        &loop,
        &(struct watcher_options){ .on_event = wake, .source = &trees, .watches_trees = true },
        &(struct error){ 0 });
    tree.tree_count = 0;
    game_scan(game);
    assert_int_equal(tree.tree_count, 1);
    tree.names = unwanted;
    watcher_catch_up(game->watcher);
    assert_false(was_woken);
    put_file(ICE, "{}");
    tree.names = wanted;
    scan_what_was_noticed(game);
    assert_edits(game, "+" ICE " {}");
    assert_int_equal(game->files_read, 1);
}

static void a_write_spoils_only_a_scan_that_reads_there(void **state)
{
    struct game *game = follow_saves(state);
    save_in_place(STONE, "{}");
    begin_scan(game, false);
    save_in_place(ICE, "{}");
    assert_false(watcher_is_scan_spoilt(game->watcher));
    save_in_place(STONE, "{\"N\": 1}");
    assert_true(watcher_is_scan_spoilt(game->watcher));
    watcher_end_scan(game->watcher);

    begin_scan(game, true);
    game_scan_hinted(game);
    assert_edits(game, "+" ICE " {}");
    watcher_end_scan(game->watcher);
    begin_scan(game, false);
    game_scan_hinted(game);
    assert_int_equal(game->files_read, 1);
}

static void a_writer_that_never_rests_has_its_file_read_in_the_end(void **state)
{
    (void)state;
    struct saves saves = { 0 };
    struct table hints = { 0 };
    struct table later = { 0 };
    struct saved_path path = { .outer = "base", .inner = TEXT("Common/log"), .is_content = true };
    uint64_t now = 0;
    for (; !saves_expire(&saves, &hints, now); now += LONGEST_WRITER_PAUSE_MS / 2) {
        assert_true(now < LONGEST_WRITE_MS);
        saves_note(&saves, path, FILE_WRITTEN, now);
    }
    assert_int_equal(now, LONGEST_WRITE_MS);
    saves_note(&saves, path, FILE_WRITTEN, now);
    saves_begin_scan(&saves, &hints, &later, (struct scan_caution){ .can_be_spoilt = true });
    saves_note(&saves, path, FILE_WRITTEN, now);
    assert_true(hints_cover(&hints, TEXT("base"), path.inner));
    assert_false(saves_spoil_scan(&saves));
    saves_end_scan(&saves);
    assert_false(saves_expire(&saves, &hints, now + 1));
    saves_clear(&saves);
    table_clear(&hints);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        watched_test(a_save_leads_the_scan_to_that_file_alone),
        watched_test(a_new_folder_is_watched_from_its_first_scan),
        watched_test(litter_and_files_beside_the_content_wake_nobody),
        watched_test(a_new_mod_wakes_the_scan),
        watched_test(a_folder_that_only_a_buffer_had_is_watched_once_it_exists),
        watched_test(only_one_finished_save_is_quick),
        watched_test(an_open_file_is_left_out_until_it_is_closed),
        watched_test(a_file_that_was_emptied_is_waited_for),
        watched_test(a_folder_that_is_made_anew_is_watched_anew),
        watched_test(one_watch_of_a_tree_serves_for_a_whole_pack),
        watched_test(a_write_spoils_only_a_scan_that_reads_there),
        cmocka_unit_test(a_writer_that_never_rests_has_its_file_read_in_the_end),
    };
    source = folder_events_best_source();
    int failures = cmocka_run_group_tests_name(source->name, tests, NULL, NULL);
    if (source == &libuv_events)
        return failures;
    source = &libuv_events;
    return failures + cmocka_run_group_tests_name(source->name, tests, NULL, NULL);
}
