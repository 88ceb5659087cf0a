/* The kernel queues an event before the call that caused it returns, so nothing here waits. */
#include "packs/disk/watcher.h"
#include "tests/packs/game.h"

#define STONE "base/Server/Blocks/Stone.json"
#define ICE "base/Server/Blocks/Ice.json"

#define watched_test(name) cmocka_unit_test_setup_teardown(name, start_watching, stop_watching)

static uv_loop_t loop;
static bool was_woken;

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
        watcher_new(&loop, &(struct watcher_options){ .on_event = wake }, &(struct error){ 0 });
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        watched_test(a_save_leads_the_scan_to_that_file_alone),
        watched_test(a_new_folder_is_watched_from_its_first_scan),
        watched_test(litter_and_files_beside_the_content_wake_nobody),
        watched_test(a_new_mod_wakes_the_scan),
        watched_test(a_folder_that_only_a_buffer_had_is_watched_once_it_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
