/* tests/e2e/stage.py describes the game, serves it, and runs this in its folder. */
#include "stories.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define BUMPS "Textures/Bumps.png"

static const struct assetd_ref stone = { .asset = "Block:Stone" };

static struct assetd *connect_by_tcp(const char *token)
{
    return assetd_connect((struct assetd_options){ getenv("TCP_ADDRESS"), token }, &error);
}

static bool set(struct assetd *game, struct assetd_ref ref, const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    bool ok = assetd_set(game, ref, value, &error);
    json_decref(value);
    return ok;
}

static struct assetd_ref at(struct assetd_ref ref, const char *path)
{
    ref.path = path;
    return ref;
}

static struct assetd_ref spawn_transform(struct assetd *game, const char *world)
{
    json_t *entity = json_pack("{s{s{s[iii]}}}", "components", "Transform", "position", 1, 2, 3);
    uint64_t id = assetd_spawn(game, world, entity, &error);
    json_decref(entity);
    assert_true(id);
    return (struct assetd_ref){ .world = world, .entity = id, .component = "Transform" };
}

/* Of an asset or a clone whose handle may be gone. */
static json_t *read_by_id(struct assetd *game, const char *kind, uint64_t id, const char *path)
{
    char base[64];
    snprintf(base, sizeof base, "%s:%llu", kind, (unsigned long long)id);
    return assetd_call(game, WORDS("REF.GET", base, path), &error);
}

static void assets_are_found_by_key_index_and_tag(void **state)
{
    uint32_t index = 9;
    assert_true(assetd_index_of(*state, "Block", "Empty", &index, &error));
    assert_int_equal(index, 0);
    assert_json(assetd_get_at(*state, "Block", 1, &error), "{\"Solid\":true}");
    assert_json(assetd_get(*state, "Block", "unknown", &error), "{\"Solid\":true}");
    assert_json(assetd_tagged(*state, "Block", "Type=Rock", &error), "[\"Granite\",\"Stone\"]");
    assert_refused(assetd_get(*state, "Block", "Absent", &error), "GONE");
    assert_refused(assetd_index_of(*state, "Block", "Absent", &index, &error), "GONE");
    assert_refused(assetd_get(*state, "Blok", "Stone", &error), "ERR");
    assert_non_null(strstr(error.message, "Blok"));
    assert_null(assetd_get(*state, "Blok", "Stone", NULL));
}

static void any_command_can_be_sent(void **state)
{
    assert_json(assetd_call(*state, WORDS("MGET", "Block:Absent", "Block:Empty"), &error),
                "[null,\"{}\"]");
    assert_refused(assetd_call(*state, WORDS("subscribe", "assets"), &error), "USAGE");
}

static void views_are_shared_and_an_edit_is_alone(void **state)
{
    struct assetd_view *first = assetd_borrow(*state, at(stone, ".Hardness"), &error);
    struct assetd_view *second = assetd_borrow(*state, stone, &error);
    assert_int_equal(json_integer_value(first->value), 3);
    assert_refused(assetd_borrow_mut(*state, stone, &error), "BORROWED");
    assetd_give_back(first);
    assert_refused(set(*state, at(stone, ".Hardness"), "1"), "BORROWED");
    assetd_give_back(second);

    struct assetd_edit *edit = assetd_borrow_mut(*state, stone, &error);
    assert_non_null(edit);
    const char *spellings[] = { "Block:Stone", "block:STONE", "Block#3" };
    for (size_t i = 0; i < 3; i++)
        assert_refused(assetd_borrow(*state, (struct assetd_ref){ spellings[i] }, &error),
                       "BORROWED");
    json_object_set_new(edit->value, "Hardness", json_integer(8));
    assetd_discard(edit);
    assert_json(assetd_copy(*state, at(stone, ".Hardness"), &error), "3");
}

static void a_failed_borrow_claims_nothing(void **state)
{
    assert_refused(assetd_borrow_mut(*state, at(stone, ".Absent"), &error), "NOPATH");
    assert_refused(assetd_borrow(*state, (struct assetd_ref){ "Block:Absent" }, &error), "GONE");
    assert_refused(assetd_borrow(*state, (struct assetd_ref){ .world = "w" }, &error), "USAGE");
    assert_true(assetd_commit(assetd_borrow_mut(*state, stone, &error), &error));
}

static void a_commit_is_checked_as_a_whole(void **state)
{
    struct assetd_ref position = at(spawn_transform(*state, "edits"), ".position");
    struct assetd_edit *edit = assetd_borrow_mut(*state, position, &error);
    json_array_set_new(edit->value, 0, json_integer(5));
    json_array_set_new(edit->value, 1, json_string("far"));
    assert_refused(assetd_commit(edit, &error), "INVALID");
    assert_json(assetd_copy(*state, position, &error), "[1,2,3]");

    edit = assetd_borrow_mut(*state, position, &error);
    json_decref(edit->value);
    edit->value = json_pack("[ifi]", 5, 0.5, 7);
    assert_true(assetd_commit(edit, &error));
    assert_json(assetd_copy(*state, position, &error), "[5,0.5,7]");

    edit = assetd_borrow_mut(*state, position, &error);
    assert_true(assetd_despawn(*state, "edits", position.entity, &error));
    json_array_set_new(edit->value, 0, json_integer(6));
    assert_refused(assetd_commit(edit, &error), "GONE");
}

static void a_commit_leaves_alone_what_it_did_not_change(void **state)
{
    struct assetd *other = connect_locally(PATIENCE_MS);
    struct assetd_ref shop = { .resource = "shop" };
    assert_true(set(*state, shop, "{\"a\\n\\\"b\":[1,2],\"c\":1}"));
    struct assetd_edit *edit = assetd_borrow_mut(*state, shop, &error);
    json_array_set_new(json_object_get(edit->value, "a\n\"b"), 1, json_true());
    assert_true(set(other, at(shop, ".c"), "2"));
    assert_true(assetd_commit(edit, &error));
    assert_json(assetd_copy(other, shop, &error), "{\"a\\n\\\"b\":[1,true],\"c\":2}");

    edit = assetd_borrow_mut(*state, shop, &error);
    json_object_del(edit->value, "a\n\"b");
    json_object_set_new(edit->value, "c", json_integer(3));
    assert_true(assetd_commit(edit, &error));
    assert_json(assetd_copy(other, shop, &error), "{\"c\":3}");
    assetd_close(other);
}

static void an_edited_asset_is_served(void **state)
{
    struct assetd_ref granite = { .asset = "Block:Granite", .path = ".Hardness" };
    struct assetd_edit *edit = assetd_borrow_mut(*state, granite, &error);
    json_integer_set(edit->value, 9);
    assert_true(assetd_commit(edit, &error));
    assert_refused(set(*state, granite, "\"very\""), "INVALID");
    assert_json(assetd_call(*state, WORDS("JSON.GET", "Block:Granite", ".Hardness"), &error),
                "\"9\"");
}

static void copies_and_clones_are_independent(void **state)
{
    struct assetd_ref transform = spawn_transform(*state, "copies");
    json_t *copy = assetd_copy(*state, at(transform, ".position"), &error);
    struct assetd_handle *clone = assetd_clone(*state, transform, &error);
    struct assetd_ref cloned = { .handle = clone, .path = ".position" };
    assert_true(set(*state, at(transform, ".position[0]"), "5"));
    assert_refused(set(*state, cloned, "false"), "INVALID");
    assert_json(copy, "[1,2,3]");
    assert_json(assetd_copy(*state, cloned, &error), "[1,2,3]");
    assert_refused(assetd_handle_state(clone, &error), "WRONGTYPE");
    uint64_t id = assetd_handle_id(clone);
    assetd_handle_unref(clone);
    assert_refused(read_by_id(*state, "alloc", id, "."), "GONE");
}

static void the_last_unref_releases(void **state)
{
    struct assetd_handle *texture = assetd_load(*state, BUMPS, &error);
    uint64_t id = assetd_handle_id(texture);
    assetd_handle_unref(assetd_handle_ref(texture));
    assert_true(assetd_handle_wait(texture, PATIENCE_MS, &error));
    assert_int_equal(assetd_handle_state(texture, &error), ASSETD_STATE_LOADED);
    assert_json(assetd_copy(*state, (struct assetd_ref){ .handle = texture, .path = ".references" },
                            &error),
                "1");
    assetd_handle_unref(texture);
    assert_json(read_by_id(*state, "asset", id, ".references"), "\"0\"");
}

static void stored_bytes_come_back(void **state)
{
    struct assetd_handle *blob = assetd_store(*state, "Made/Up.bin", "a\0b", 3, &error);
    size_t length = 0;
    void *bytes = assetd_handle_read(blob, &length, &error);
    assert_int_equal(length, 3);
    assert_memory_equal(bytes, "a\0b", 3);
    free(bytes);
    assetd_handle_unref(blob);
}

static void a_batch_finishes_despite_a_failure(void **state)
{
    struct assetd_handle *batch = assetd_batch_new(*state, &error);
    struct assetd_handle *absent = assetd_load(*state, "Absent.png", &error);
    double progress = 0;
    assert_true(assetd_batch_add(batch, BUMPS, &error));
    assert_true(assetd_batch_add(batch, "Absent.png", &error));
    assert_true(assetd_handle_wait(batch, PATIENCE_MS, &error));
    assert_true(assetd_batch_progress(batch, &progress, &error) && progress == 1);
    assert_refused(assetd_handle_wait(absent, PATIENCE_MS, &error), "FAILED");
    assert_refused(assetd_batch_progress(absent, &progress, &error), "WRONGTYPE");
    assetd_handle_unref(absent);
    assetd_handle_unref(batch);
}

static void scenes_are_loaded_placed_and_saved(void **state)
{
    struct assetd_handle *files = assetd_scene_preload(*state, "Scene:Village", &error);
    assert_true(assetd_handle_wait(files, PATIENCE_MS, &error));
    assetd_handle_unref(files);
    assert_true(assetd_scene_load(*state, "town", "Scene:Village", &error));
    struct assetd_ref root = { .world = "town", .component = "Transform", .path = ".position[2]" };
    root.entity =
        assetd_scene_instantiate(*state, "town", "Scene:Village", (double[]){ 1, 0, 7.5 }, &error);
    assert_json(assetd_copy(*state, root, &error), "7.5");
    assert_true(assetd_scene_save(*state, "town", "saves", "Scene:Saved", &error));
    assert_true(assetd_scene_load(*state, "twin", "Scene:Saved", &error));
    json_t *wells = assetd_query(*state, "twin", WORDS("MeshRenderer", "NAMED", "Well"), &error);
    assert_int_equal(json_array_size(wells), 2);
    json_decref(wells);
}

static void handles_and_borrows_outlive_their_client(void **state)
{
    struct assetd_handle *texture = assetd_load(*state, BUMPS, &error);
    struct assetd_view *view = assetd_borrow(*state, at(stone, ".Hardness"), &error);
    assetd_close(*state);
    *state = NULL;
    assert_refused(assetd_handle_state(texture, &error), "USAGE");
    assert_int_equal(json_integer_value(view->value), 3);
    assetd_handle_unref(texture);
    assetd_give_back(view);
}

static void writing_over_tcp_takes_the_token(void **state)
{
    struct assetd_ref score = { .resource = "score" };
    struct assetd *stranger = connect_by_tcp(NULL);
    struct assetd *admin = connect_by_tcp(getenv("ASSETD_TOKEN"));
    assert_refused(connect_by_tcp("wrong"), "WRONGPASS");
    assert_true(set(admin, score, "1"));
    assert_refused(set(stranger, score, "2"), "NOAUTH");
    assert_json(assetd_copy(*state, score, &error), "1");
    assetd_close(stranger);
    assetd_close(admin);
}

static void a_wrong_address_is_an_error(void **state)
{
    (void)state;
    assert_refused(assetd_connect((struct assetd_options){ "somewhere" }, &error), "USAGE");
    assert_refused(assetd_connect((struct assetd_options){ "tcp:127.0.0.1" }, &error), "USAGE");
    assert_refused(assetd_connect((struct assetd_options){ "unix:absent" }, &error),
                   "DISCONNECTED");
}

static void a_late_reply_is_not_mistaken_for_the_next(void **state)
{
    (void)state;
    struct assetd *hasty = connect_locally(500);
    daemon_do("pause");
    assert_refused(assetd_call(hasty, WORDS("ECHO", "late"), &error), "TIMEOUT");
    daemon_do("resume");
    assert_json(assetd_call(hasty, WORDS("ECHO", "mine"), &error), "\"mine\"");
    assetd_close(hasty);
}

/* A peer that has only stopped reading still seems to be there, so the client sends. */
static void a_hang_up_raises_no_sigpipe(void **state)
{
    (void)state;
    struct sockaddr_un address = { AF_UNIX, "deaf" };
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 1), 0);
    struct assetd *client = assetd_connect((struct assetd_options){ "unix:deaf" }, &error);
    int peer = accept(listener, NULL, NULL);
    assert_int_equal(shutdown(peer, SHUT_RD), 0);
    signal(SIGPIPE, SIG_DFL);
    assert_refused(assetd_call(client, WORDS("PING"), &error), "DISCONNECTED");
    assetd_close(client);
    close(peer);
    close(listener);
}

static void the_next_call_after_a_restart_connects_again(void **state)
{
    struct assetd *admin = connect_by_tcp(getenv("ASSETD_TOKEN"));
    struct assetd_handle *old = assetd_load(*state, BUMPS, &error);
    daemon_do("stop");
    assert_refused(assetd_call(*state, WORDS("PING"), &error), "DISCONNECTED");
    daemon_do("start");
    spawn_transform(admin, "after");
    json_t *ids = assetd_query(*state, "after", WORDS("Transform"), &error);
    assert_int_equal(json_array_size(ids), 1);
    assert_refused(assetd_handle_state(old, &error), "STALE");
    json_decref(ids);
    assetd_handle_unref(old);
    assetd_close(admin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORY(assets_are_found_by_key_index_and_tag),
        STORY(any_command_can_be_sent),
        STORY(views_are_shared_and_an_edit_is_alone),
        STORY(a_failed_borrow_claims_nothing),
        STORY(a_commit_is_checked_as_a_whole),
        STORY(a_commit_leaves_alone_what_it_did_not_change),
        STORY(an_edited_asset_is_served),
        STORY(copies_and_clones_are_independent),
        STORY(the_last_unref_releases),
        STORY(stored_bytes_come_back),
        STORY(a_batch_finishes_despite_a_failure),
        STORY(scenes_are_loaded_placed_and_saved),
        STORY(handles_and_borrows_outlive_their_client),
        STORY(writing_over_tcp_takes_the_token),
        STORY(a_wrong_address_is_an_error),
        STORY(a_late_reply_is_not_mistaken_for_the_next),
        STORY(a_hang_up_raises_no_sigpipe),
        STORY(the_next_call_after_a_restart_connects_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
