/* The load, on real folders and with no daemon. */
#include "packs/buffers.h"
#include "server/load/load.h"
#include "server/state/state.h"
#include "tests/support/scratch.h"

#define SETTINGS                                                                           \
    "packs: [base, {path: mine, writable: true}]\n"                                        \
    "mods: [mods]\n"                                                                       \
    "pack_folders: [spare]\n"                                                              \
    "state: state\n"                                                                       \
    "stores: {Block: {path: Blocks, indexed: true, placeholder: {}, fields: {Next: {ref: " \
    "Block}}}}\n"
#define STONE "base/Server/Blocks/Stone.json"

struct fixture {
    void *scratch;
    struct config_request command_line;
    struct generation served;
    struct buffers buffers;
    struct state *state;
    struct load last;
};

/* Commits as the reloader does. */
static bool run(struct fixture *fixture, struct load_request request)
{
    struct load *load = &fixture->last;
    load_clear(load);
    *load = (struct load){ .live = generation_share(&fixture->served),
                           .request = request,
                           .command_line = &fixture->command_line,
                           .state = fixture->state,
                           .buffers = &fixture->buffers };
    bool ok = load_run(load);
    if (ok && !request.is_dry_run) {
        generation_clear(&fixture->served);
        fixture->served = generation_share(&load->next);
    }
    return ok;
}

#define assert_loads(fixture, ...) assert_true(run(fixture, (struct load_request){ __VA_ARGS__ }))

static void assert_refused(struct fixture *fixture, enum error_kind kind, const char *start,
                           struct load_request request)
{
    assert_false(run(fixture, request));
    assert_true(fixture->last.was_refused);
    assert_int_equal(fixture->last.error.kind, kind);
    assert_memory_equal(fixture->last.error.message, start, strlen(start));
}

static const struct entry *find(const struct registry *registry, const char *address)
{
    struct text key = text_of(address);
    const struct store_type *type = ruleset_find(registry->rules, text_cut(&key, ':'));
    return type ? store_find(&registry->stores[type->number], key) : NULL;
}

static void assert_has(const struct registry *registry, const char *address, const char *expected)
{
    const struct entry *entry = find(registry, address);
    assert_taken(entry && entry->served ? text_copy(entry->value) : NULL, expected);
}

#define assert_served(fixture, address, expected) \
    assert_has((fixture)->served.registry, address, expected)

static void cold_start(struct fixture *fixture, bool has_state)
{
    struct error error = { 0 };
    const struct config *config = config_load(&fixture->command_line, &error);
    if (!config)
        fail_msg("%s", error.message);
    state_close(fixture->state);
    fixture->state = has_state ? state_open(config, NULL, &error) : NULL;
    assert_null(error.message);
    generation_clear(&fixture->served);
    fixture->served = generation_new(config);
    shared_unref(config);
    assert_loads(fixture, LOAD_RESCAN);
}

static int start(void **state)
{
    struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
    scratch_enter(&fixture->scratch);
    put_file("assetd.yaml", SETTINGS);
    put_file(STONE, "{\"Hard\": 3}");
    put_file("base/Server/Blocks/Granite.json", "{\"Parent\": \"Stone\"}");
    put_file("spare/winter/manifest.json", "{\"Group\": \"T\", \"Name\": \"Winter\"}");
    put_file("spare/winter/Server/Blocks/Ice.json", "{}");
    put_folder("mine");
    put_folder("mods");
    fixture->command_line.file = "assetd.yaml";
    cold_start(fixture, false);
    return 0;
}

static int end(void **state)
{
    struct fixture *fixture = *state;
    load_clear(&fixture->last);
    generation_clear(&fixture->served);
    buffers_clear(&fixture->buffers);
    state_close(fixture->state);
    scratch_leave(&fixture->scratch);
    free(fixture);
    return 0;
}

static struct load_request put(const char *address, const char *json)
{
    return (struct load_request){ LOAD_PUT_ASSET, .pack = TEXT("mine"), .address = text_of(address),
                                  .json = text_of(json) };
}

static void a_reload_changes_what_an_edit_reaches_and_leaves_the_old_generation(void **state)
{
    struct fixture *fixture = *state;
    put_file(STONE, "{\"Hard\": 55}");
    assert_loads(fixture, LOAD_RESCAN);
    assert_served(fixture, "Block:Granite", "{\"Hard\":55}");
    assert_int_equal(fixture->last.changes->loaded.count, 2);
    assert_has(fixture->last.live.registry, "Block:Granite", "{\"Hard\":3}");

    assert_loads(fixture, LOAD_RESCAN);
    assert_false(fixture->last.changes->is_visible);
}

static void a_buffer_stands_in_for_its_file_until_it_goes(void **state)
{
    struct fixture *fixture = *state;
    buffers_put(&fixture->buffers, STONE, TEXT("{\"Hard\": 9}"));
    buffers_put(&fixture->buffers, "base/Server/Blocks/New.json", TEXT("{\"Parent\": \"Stone\"}"));
    assert_loads(fixture, LOAD_RESCAN);
    assert_served(fixture, "Block:Granite", "{\"Hard\":9}");
    assert_served(fixture, "Block:New", "{\"Hard\":9}");
    assert_file(STONE, "{\"Hard\": 3}");

    buffers_clear(&fixture->buffers);
    assert_loads(fixture, LOAD_RESCAN);
    assert_served(fixture, "Block:Granite", "{\"Hard\":3}");
    assert_served(fixture, "Block:New", "none");
}

static void a_mistake_in_a_buffer_has_the_buffers_line(void **state)
{
    struct fixture *fixture = *state;
    buffers_put(&fixture->buffers, STONE, TEXT("{\n\n  \"Hard\" 3}"));
    assert_loads(fixture, LOAD_RESCAN);
    const struct change_set *changes = fixture->last.changes;
    assert_int_equal(changes->new_problems.count, 1);
    assert_int_equal(changes->new_problems.items[0]->position.line, 3);
}

static void a_put_writes_its_file_and_a_deletion_uncovers_the_layer_below(void **state)
{
    struct fixture *fixture = *state;
    assert_true(run(fixture, put("Block:Stone", "{\"Hard\":7}")));
    assert_file("mine/Server/Blocks/Stone.json", "{\"Hard\":7}");
    assert_served(fixture, "Block:Granite", "{\"Hard\":7}");

    assert_loads(fixture, LOAD_DELETE_ASSET, .pack = TEXT("mine"), .address = TEXT("block:stone"));
    assert_int_equal(path_kind("mine/Server/Blocks/Stone.json", LINKS_FOLLOWED), PATH_MISSING);
    assert_served(fixture, "Block:Granite", "{\"Hard\":3}");
}

static void a_dry_run_gives_the_outcome_and_writes_nothing(void **state)
{
    struct fixture *fixture = *state;
    struct load_request request = put("Block:Stone", "{\"Hard\":7}");
    request.is_dry_run = true;
    assert_true(run(fixture, request));
    assert_has(fixture->last.changes->next, "Block:Granite", "{\"Hard\":7}");
    assert_int_equal(path_kind("mine/Server", LINKS_FOLLOWED), PATH_MISSING);
}

static void a_refusal_has_a_kind_and_no_word_of_a_protocol(void **state)
{
    struct fixture *fixture = *state;
    struct load_request request = put("Block:Stone", "{}");
    request.expected_version = TEXT("old");
    assert_refused(fixture, ERROR_CONFLICT, "the version is ", request);
    request.pack = TEXT("base");
    assert_refused(fixture, ERROR_READ_ONLY, "the pack \"base\" is not writable", request);
    request.pack = TEXT("nowhere");
    assert_refused(fixture, ERROR_OTHER, "unknown pack", request);
    assert_refused(fixture, ERROR_INVALID,
                   "mine/Server/Blocks/Odd.json:1:", put("Block:Odd", "{\"Parent\":\"Stnoe\"}"));

    request = (struct load_request){ LOAD_SET_FIELD, .address = TEXT("Block:Odd"),
                                     .path = TEXT("A.B"), .json = TEXT("1") };
    assert_refused(fixture, ERROR_GONE, "there is no asset", request);
    request.address = TEXT("Block:Stone");
    assert_refused(fixture, ERROR_NO_PATH, "", request);
    assert_int_equal(path_kind("mine/Server", LINKS_FOLLOWED), PATH_MISSING);
}

static void a_write_that_breaks_another_asset_must_be_forced(void **state)
{
    struct fixture *fixture = *state;
    assert_true(run(fixture, put("Block:Mould", "{}")));
    assert_true(run(fixture, put("Block:Cast", "{\"Parent\":\"Mould\"}")));
    struct load_request request = { LOAD_DELETE_ASSET, .pack = TEXT("mine"),
                                    .address = TEXT("Block:Mould") };
    assert_refused(fixture, ERROR_INVALID, "mine/Server/Blocks/Cast.json", request);
    request.is_forced = true;
    assert_true(run(fixture, request));
    assert_served(fixture, "Block:Mould", "none");
}

static void a_fill_puts_all_or_none(void **state)
{
    struct fixture *fixture = *state;
    struct asset_text assets[] = { { TEXT("Block:A"), TEXT("{\"Parent\":\"B\"}") },
                                   { TEXT("Block:B"), TEXT("{\"N\":1}") },
                                   { TEXT("Block:C"), TEXT("{") } };
    struct load_request request = { LOAD_FILL_PACK, .pack = TEXT("made"), .assets = { assets, 3 } };
    assert_refused(fixture, ERROR_INVALID, "", request);
    assert_loads(fixture, LOAD_RESCAN);
    assert_served(fixture, "Block:B", "none");

    request.assets.count = 2;
    assert_true(run(fixture, request));
    assert_served(fixture, "Block:A", "{\"N\":1}");
    assert_loads(fixture, LOAD_REMOVE_PACK, .pack = TEXT("made"));
    assert_served(fixture, "Block:A", "none");
}

static void a_field_that_was_set_is_lost_at_a_restart_unless_saved(void **state)
{
    struct fixture *fixture = *state;
    struct load_request set = { LOAD_SET_FIELD, .address = TEXT("Block:Stone"),
                                .path = TEXT("Hard"), .json = TEXT("4") };
    assert_true(run(fixture, set));
    assert_served(fixture, "Block:Granite", "{\"Hard\":4}");
    assert_loads(fixture, LOAD_REVERT_ASSET, .address = TEXT("Block:Stone"));
    assert_served(fixture, "Block:Granite", "{\"Hard\":3}");

    assert_true(run(fixture, set));
    assert_loads(fixture, LOAD_SAVE_ASSET, .pack = TEXT("mine"), .address = TEXT("Block:Stone"));
    set.json = TEXT("5");
    assert_true(run(fixture, set));
    cold_start(fixture, false);
    assert_served(fixture, "Block:Granite", "{\"Hard\":4}");
}

static void packs_come_and_go_only_from_the_allowed_folders(void **state)
{
    struct fixture *fixture = *state;
    put_file("outside/Server/Blocks/Lava.json", "{}");
    assert_refused(fixture, ERROR_OTHER, "there is no",
                   (struct load_request){ LOAD_ADD_PACK, .path = TEXT("../outside") });
    assert_loads(fixture, LOAD_ADD_PACK, .path = TEXT("winter"));
    assert_served(fixture, "Block:Ice", "{}");

    assert_loads(fixture, LOAD_WITHOUT_PACK, .pack = TEXT("T:Winter"), .is_dry_run = true);
    assert_int_equal(fixture->last.changes->removed.count, 1);
    struct load_request with = { LOAD_WITH_PACK, .path = TEXT("outside"), .is_dry_run = true };
    assert_refused(fixture, ERROR_OTHER, "cannot find the pack", with);
    with.may_name_any_path = true;
    assert_true(run(fixture, with));
    assert_has(fixture->last.changes->next, "Block:Lava", "{}");

    assert_loads(fixture, LOAD_REMOVE_PACK, .pack = TEXT("T:Winter"));
    assert_served(fixture, "Block:Ice", "none");
}

static void a_registered_store_finds_the_files_that_were_there(void **state)
{
    struct fixture *fixture = *state;
    put_file("base/Server/Spells/Fire.json", "{}");
    struct load_request request = { LOAD_REGISTER_STORE, .store = TEXT("Spell"),
                                    .settings = TEXT("{pth: Spells}") };
    assert_refused(fixture, ERROR_INVALID, "", request);
    request.settings = TEXT("{path: Spells}");
    assert_true(run(fixture, request));
    assert_served(fixture, "Spell:Fire", "{}");
    assert_loads(fixture, LOAD_UNREGISTER_STORE, .store = TEXT("spell"));
    assert_served(fixture, "Spell:Fire", "none");
}

static void a_broken_configuration_is_a_problem_and_the_last_good_one_stays(void **state)
{
    struct fixture *fixture = *state;
    put_file("assetd.yaml", SETTINGS "no_such_setting: 1\n");
    put_file(STONE, "{\"Hard\": 55}");
    assert_loads(fixture, LOAD_RESCAN);
    assert_int_equal(fixture->last.config_problem->position.line, 6);
    assert_served(fixture, "Block:Stone", "{\"Hard\":55}");
}

static void with_a_state_a_number_outlives_a_restart(void **state)
{
    struct fixture *fixture = *state;
    cold_start(fixture, true);
    put_file("base/Server/Blocks/Ash.json", "{}");
    cold_start(fixture, true);
    const struct store *blocks =
        &fixture->served.registry->stores[find(fixture->served.registry, "Block:Ash")->id->store];
    assert_string_equal(store_at_index(blocks, 0).key, "Granite");
    assert_string_equal(store_at_index(blocks, 2).key, "Ash");
}

static void a_cancelled_load_fails_without_a_refusal(void **state)
{
    struct fixture *fixture = *state;
    atomic_bool cancelled = true;
    struct load load = { .live = generation_share(&fixture->served),
                         .request = put("Block:New", "{}"),
                         .cancelled = &cancelled };
    assert_false(load_run(&load));
    assert_false(load.was_refused);
    assert_int_equal(path_kind("mine/Server", LINKS_FOLLOWED), PATH_MISSING);
    load_clear(&load);
}

TEST(a_copy_of_a_request_borrows_nothing)
{
    char bytes[] = "abcdefghij";
    struct asset_text asset = { { bytes + 8, 1 }, { bytes + 9, 1 } };
    struct load_request request = { .pack = { bytes, 1 },
                                    .address = { bytes + 1, 1 },
                                    .path = { bytes + 2, 1 },
                                    .json = { bytes + 3, 1 },
                                    .store = { bytes + 4, 1 },
                                    .settings = { bytes + 5, 1 },
                                    .expected_version = { bytes + 6, 0 },
                                    .assets = { &asset, 1 } };
    size_t size;
    struct load_request *copy = load_request_copy(&request, &size);
    memset(bytes, '?', sizeof bytes);
    asset = (struct asset_text){ 0 };
    struct buffer all = { 0 };
    struct text texts[] = { copy->pack,
                            copy->address,
                            copy->path,
                            copy->json,
                            copy->store,
                            copy->settings,
                            copy->assets.items->address,
                            copy->assets.items->json };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_add(&all, texts[i]);
    assert_buffer(&all, "abcdefij");
    assert_non_null(copy->expected_version.data);
    assert_null(copy->token_name.data);
    free(copy);
}

#define load_test(name) cmocka_unit_test_setup_teardown(name, start, end)

/* An audit that finds edits gives up on inotify. */
static void a_file_that_is_only_read_again_is_no_edit(void **state)
{
    struct fixture *fixture = *state;
    put_file("assetd.yaml", SETTINGS "game_checks: true\n");
    assert_loads(fixture, LOAD_RESCAN);
    put_file("base/Common/Stone.png", "new");
    put_file("base/Server/Languages/en-US/server.lang", "a = b");
    assert_loads(fixture, LOAD_RESCAN);
    assert_true(fixture->last.found_edits);
    assert_loads(fixture, LOAD_RESCAN);
    assert_false(fixture->last.found_edits);
    put_file("base/Server/Languages/en-US/server.lang", "a = longer");
    assert_loads(fixture, LOAD_RESCAN);
    assert_true(fixture->last.found_edits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        load_test(a_reload_changes_what_an_edit_reaches_and_leaves_the_old_generation),
        load_test(a_buffer_stands_in_for_its_file_until_it_goes),
        load_test(a_mistake_in_a_buffer_has_the_buffers_line),
        load_test(a_put_writes_its_file_and_a_deletion_uncovers_the_layer_below),
        load_test(a_dry_run_gives_the_outcome_and_writes_nothing),
        load_test(a_refusal_has_a_kind_and_no_word_of_a_protocol),
        load_test(a_write_that_breaks_another_asset_must_be_forced),
        load_test(a_fill_puts_all_or_none),
        load_test(a_field_that_was_set_is_lost_at_a_restart_unless_saved),
        load_test(packs_come_and_go_only_from_the_allowed_folders),
        load_test(a_registered_store_finds_the_files_that_were_there),
        load_test(a_broken_configuration_is_a_problem_and_the_last_good_one_stays),
        load_test(with_a_state_a_number_outlives_a_restart),
        load_test(a_cancelled_load_fails_without_a_refusal),
        load_test(a_file_that_is_only_read_again_is_no_edit),
        cmocka_unit_test(a_copy_of_a_request_borrows_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
