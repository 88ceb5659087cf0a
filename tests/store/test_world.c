#include "codecs/json/scan.h"
#include "store/world/scenes.h"
#include "store/world/typed.h"
#include "store/world/universe.h"
#include "tests/support/site.h"

#define SCENE_STORE "  Scene: {path: Scenes, extension: .hvescn}\n"

enum {
    PLENTY_OF_BYTES = 1 << 20
};

struct game {
    struct site *site;
    struct universe universe;
    struct world *world;
    uint64_t last_id;
    struct error error;
    struct buffer answer;
};

static struct game *game_new(const char *settings)
{
    struct game *game = xcalloc(1, sizeof *game);
    game->site = site_new(settings);
    game->world = universe_enter_world(&game->universe, TEXT("main"));
    return game;
}

/* Whatever a story did, every byte that was counted must be given back. */
static void game_free(struct game *game)
{
    universe_leave_world(&game->universe, game->world);
    universe_clear(&game->universe);
    assert_int_equal(game->universe.bytes, 0);
    site_free(game->site);
    error_clear(&game->error);
    buffer_clear(&game->answer);
    free(game);
}

static void put(struct game *game, struct entity *entity, const char *type, const char *json)
{
    world_put_component(game->world, entity, component_new(text_of(type), blob_new(text_of(json))));
}

/* With an empty component of each of the types, which have spaces between them. */
static struct entity *spawn(struct game *game, struct entity *parent, const char *name,
                            const char *types)
{
    char *quoted = xformat("\"%s\"", name);
    struct seed seed = { .name = blob_new(text_of(quoted)) };
    free(quoted);
    for (struct text rest = text_of(types); rest.length;)
        components_put(&seed.components, component_new(text_cut(&rest, ' '), blob_new(TEXT("{}"))));
    return world_spawn(game->world, ++game->last_id, parent ? parent : &game->world->top, &seed);
}

static const char *value_of(const struct entity *entity, const char *type)
{
    const struct component *component = components_find(&entity->seed.components, text_of(type));
    return component ? component->value->data : "nil";
}

static void write_children(struct buffer *out, const struct entity *parent)
{
    for (const struct entity *entity = parent->first_child; entity; entity = entity->next) {
        buffer_format(out, "%s%s", entity->previous ? " " : "", entity->is_active ? "" : "-");
        buffer_add(out, json_unquote(blob_text(entity->seed.name)));
        if (entity->first_child) {
            buffer_add_char(out, '(');
            write_children(out, entity);
            buffer_add_char(out, ')');
        }
    }
}

/* "Inn(Door -Lamp) Well", with a minus before each entity that is not active. */
static const char *tree(struct game *game)
{
    game->answer.length = 0;
    write_children(&game->answer, &game->world->top);
    return buffer_string(&game->answer);
}

static string_list words(const char *text)
{
    string_list list = { 0 };
    for (struct text rest = text_of(text); rest.length;)
        list_add(&list, text_copy(text_cut(&rest, ' ')));
    return list;
}

/* The names of the entities that pass. Clears the filter. */
static const char *selected(struct game *game, struct filter filter)
{
    entity_list found = { 0 };
    world_select(game->world, &filter, &found);
    game->answer.length = 0;
    list_each (entity, &found) {
        buffer_add_string(&game->answer, game->answer.length ? " " : "");
        buffer_add(&game->answer, json_unquote(blob_text((*entity)->seed.name)));
    }
    list_clear(&found);
    filter_clear(&filter);
    return buffer_string(&game->answer);
}

static const char *holders(struct game *game, const char *types)
{
    return selected(game, (struct filter){ .with = words(types) });
}

/* Returns the scene's root in the world, or NULL with the game's error set. */
static struct entity *load(struct game *game, const char *address, size_t max_bytes)
{
    const struct entry *scene = site_entry(game->site, address);
    assert_non_null(scene->served);
    struct blueprint *blueprint =
        blueprint_new(game->site->registry, scene, max_bytes, &game->error);
    if (!blueprint)
        return NULL;
    uint64_t first = game->last_id + 1;
    list_each (planned, &blueprint->entities) {
        bool is_root = planned == blueprint->entities.items;
        struct entity *parent =
            is_root ? &game->world->top : world_find(game->world, first + planned->parent);
        world_spawn(game->world, ++game->last_id, parent, &planned->seed);
    }
    shared_unref(blueprint);
    return world_find(game->world, first);
}

/* The JSON of the world as Scene:Saved, or else the error. */
static const char *save(struct game *game)
{
    const struct ruleset *rules = game->site->config->rules;
    struct scene_name name = { .type = ruleset_find(rules, TEXT("Scene")), .key = TEXT("Saved") };
    game->answer.length = 0;
    bool ok = world_write_scene(&game->answer, rules, game->world, name, &game->error);
    return ok ? buffer_string(&game->answer) : game->error.message;
}

/* The value that a write would store, or else the error. */
static const char *written(struct game *game, const char *type, const char *json)
{
    struct blob *value =
        typed_read(game->site->config->rules, text_of(type), text_of(json), &game->error);
    if (!value)
        return game->error.message;
    game->answer.length = 0;
    buffer_add(&game->answer, blob_text(value));
    shared_unref(value);
    return buffer_string(&game->answer);
}

TEST(a_moved_entity_takes_its_subtree_to_the_end_of_its_new_parent)
{
    struct game *game = game_new("");
    struct entity *inn = spawn(game, NULL, "Inn", "");
    struct entity *cart = spawn(game, NULL, "Cart", "");
    struct entity *wheel = spawn(game, cart, "Wheel", "");
    spawn(game, inn, "Door", "");
    assert_string_equal(tree(game), "Inn(Door) Cart(Wheel)");
    assert_ptr_equal(world_find(game->world, 3), wheel);
    assert_false(entity_is_inside(wheel, inn));

    entity_move(cart, inn);
    assert_string_equal(tree(game), "Inn(Door Cart(Wheel))");
    assert_true(entity_is_inside(wheel, inn));
    game_free(game);
}

TEST(despawning_takes_the_subtree_out_of_every_lookup)
{
    struct game *game = game_new("");
    spawn(game, NULL, "Well", "Solid");
    spawn(game, NULL, "Tree", "");
    size_t bytes = game->universe.bytes;
    struct entity *inn = spawn(game, NULL, "Inn", "Solid");
    spawn(game, spawn(game, inn, "Door", "Solid"), "Knob", "");
    entity_move(world_find(game->world, 2), &game->world->top);
    assert_string_equal(tree(game), "Well Inn(Door(Knob)) Tree");

    assert_int_equal(world_despawn(game->world, inn), 3);
    assert_string_equal(tree(game), "Well Tree");
    assert_string_equal(holders(game, "Solid"), "Well");
    assert_null(world_find(game->world, 5));
    assert_int_equal(game->universe.bytes, bytes);
    game_free(game);
}

TEST(a_chain_of_parents_may_be_deeper_than_the_call_stack)
{
    struct game *game = game_new("");
    struct entity *first = spawn(game, NULL, "Link", "");
    struct entity *last = first;
    for (int i = 1; i < 200000; i++)
        last = spawn(game, last, "Link", "");
    entity_set_disabled(first, true);
    assert_false(last->is_active);
    assert_int_equal(world_despawn(game->world, first), 200000);
    game_free(game);
}

TEST(an_entity_is_active_unless_it_or_an_ancestor_is_disabled)
{
    struct game *game = game_new("");
    struct entity *inn = spawn(game, NULL, "Inn", "");
    struct entity *door = spawn(game, inn, "Door", "");
    entity_set_disabled(spawn(game, inn, "Lamp", ""), true);
    entity_set_disabled(inn, true);
    assert_string_equal(tree(game), "-Inn(-Door -Lamp)");
    assert_string_equal(holders(game, ""), "");
    assert_string_equal(selected(game, (struct filter){ .takes_disabled = true }), "Inn Door Lamp");

    entity_move(door, &game->world->top);
    assert_string_equal(tree(game), "-Inn(-Lamp) Door");
    entity_set_disabled(inn, false);
    assert_string_equal(tree(game), "Inn(-Lamp) Door");
    game_free(game);
}

TEST(a_sweep_spares_marked_entities_with_their_subtrees)
{
    struct game *game = game_new("");
    struct entity *level = spawn(game, NULL, "Level", "Solid");
    spawn(game, spawn(game, level, "Player", "Persistent"), "Sword", "Solid");
    spawn(game, NULL, "Grid", "EditorOnly");
    world_sweep(game->world);
    assert_string_equal(tree(game), "Player(Sword) Grid");
    assert_string_equal(holders(game, "Solid"), "Sword");
    game_free(game);
}

TEST(a_component_is_added_replaced_and_removed)
{
    struct game *game = game_new("");
    struct entity *orc = spawn(game, NULL, "Orc", "");
    put(game, orc, "Health", "9");
    size_t bytes = game->universe.bytes;
    put(game, orc, "Health", "100");
    assert_string_equal(value_of(orc, "Health"), "100");
    assert_string_equal(holders(game, "Health"), "Orc");
    assert_int_equal(game->universe.bytes, bytes + 2);

    world_remove_component(game->world, orc, TEXT("Health"));
    assert_string_equal(value_of(orc, "Health"), "nil");
    assert_string_equal(holders(game, "Health"), "");
    game_free(game);
}

TEST(a_written_component_gets_its_defaults_and_is_checked)
{
    struct game *game = game_new("");
    assert_string_equal(written(game, "PointLight", "{\"radius\": 2}"),
                        "{\"color\":[1,1,1],\"intensity\":1,\"radius\":2}");
    assert_string_equal(written(game, "PointLight", "{\"radius\": \"far\"}"),
                        "PointLight.radius must be a number, not \"far\"");
    assert_int_equal(game->error.kind, ERROR_INVALID);
    assert_string_equal(written(game, "Block:", "[]"), "a Block must be an object, not an array");
    assert_string_equal(written(game, "", "[1, 2]"), "[1,2]");
    game_free(game);
}

TEST(a_filter_finds_the_oldest_first)
{
    struct game *game = game_new("");
    /* Across an id of 256, where the order of bytes matters. */
    game->last_id = 254;
    struct entity *orc = spawn(game, NULL, "Orc", "Health");
    spawn(game, NULL, "Elf", "Health Armor");
    spawn(game, NULL, "Rack", "Armor");
    put(game, orc, "Armor", "{}");
    assert_string_equal(holders(game, ""), "Orc Elf Rack");
    assert_string_equal(holders(game, "Armor Health"), "Orc Elf");
    assert_string_equal(holders(game, "Armor Wings"), "");
    assert_string_equal(selected(game, (struct filter){ .without = words("Health") }), "Rack");
    assert_string_equal(selected(game, (struct filter){ .name = xstrdup("\"Elf\"") }), "Elf");
    game_free(game);
}

static void pass_time(struct game *game, uint64_t now)
{
    universe_leave_world(&game->universe, game->world);
    universe_expire(&game->universe, now);
    game->world = universe_enter_world(&game->universe, TEXT("main"));
}

TEST(an_open_query_locks_what_it_is_told_to_until_it_expires)
{
    struct game *game = game_new("");
    struct entity *orc = spawn(game, NULL, "Orc", "Health Armor");
    struct filter filter = { .with = words("Health Armor"), .without = words("Wings") };
    string_list locked = words("Health");
    assert_null(query_open(7, game->world, &filter, &locked, 10));
    struct open_query *query = query_open(7, game->world, &filter, &locked, 1000);
    filter_clear(&filter);
    string_list_clear(&locked);
    query->ends_ms = 1000;
    universe_add_query(&game->universe, query);
    shared_unref(query);
    struct entity *later = spawn(game, NULL, "Elf", "Health");

    pass_time(game, 999);
    assert_false(world_is_unlocked(game->world, orc, TEXT("Health"), &game->error));
    assert_int_equal(game->error.kind, ERROR_LOCKED);
    assert_true(world_is_unlocked(game->world, orc, TEXT("Armor"), &game->error));
    assert_true(world_is_unlocked(game->world, later, TEXT("Health"), &game->error));

    pass_time(game, 1000);
    assert_null(universe_find_query(&game->universe, 7));
    assert_true(world_is_unlocked(game->world, orc, TEXT("Health"), &game->error));
    game_free(game);
}

TEST(a_full_universe_may_still_shrink)
{
    struct game *game = game_new("");
    struct universe *universe = &game->universe;
    universe_set_resource(universe, TEXT("Score"), "", blob_new(TEXT("12")));
    size_t limit = universe->bytes + 10;
    assert_true(universe_has_room(universe, 10, 0, limit, &game->error));
    assert_false(universe_has_room(universe, 11, 0, limit, &game->error));
    assert_contains(game->error.message, "limits.world_bytes");
    assert_true(universe_has_room(universe, 5, 6, 1, &game->error));
    /* Clearing a universe does not count its resources down. */
    universe_set_resource(universe, TEXT("Score"), "", NULL);
    assert_int_equal(universe->resources.count, 0);
    game_free(game);
}

static void put_village(struct site *site)
{
    site_put(
        site, "base", "Scene:House",
        "scene: {entities: [{name: Lamp, enabled: false, components: {PointLight: {radius: 2}}}]}");
    site_put(site, "base", "Scene:Village",
             "scene:\n"
             "  entities:\n"
             "  - name: Inn\n"
             "    components: {SceneRoot: {scene_path: Scenes/House.hvescn}}\n"
             "    children: [{name: Sign}]\n"
             "  - name: Well\n");
}

TEST(a_blueprint_expands_sub_scenes_and_fills_in_defaults)
{
    struct game *game = game_new(SCENE_STORE);
    put_village(game->site);
    struct entity *inn = load(game, "Scene:Village", PLENTY_OF_BYTES)->first_child;
    assert_string_equal(tree(game), "Village(Inn(-Lamp Sign) Well)");
    assert_string_equal(value_of(inn, "SceneRoot"),
                        "{\"scene_name\":\"House\",\"scene_path\":\"Scenes/House.hvescn\"}");
    assert_string_equal(value_of(inn->first_child, "PointLight"),
                        "{\"color\":[1,1,1],\"intensity\":1,\"radius\":2}");
    game_free(game);
}

TEST(a_scene_that_expands_to_too_much_gives_no_blueprint)
{
    struct game *game = game_new(SCENE_STORE);
    put_village(game->site);
    assert_null(load(game, "Scene:Village", 1000));
    assert_contains(game->error.message, "more than 1000 bytes");
    game_free(game);
}

TEST(an_edit_to_a_sub_scene_closes_a_cycle_and_opens_it_again)
{
    struct game *game = game_new(SCENE_STORE);
    put_village(game->site);
    assert_problems(game->site, "");
    site_put(game->site, "base", "Scene:House",
             "scene: {entities: [{name: a}, {components: {SceneRoot: {scene_path: Village}}}]}");
    assert_problems(game->site, "scene-cycle Scene:House, scene-cycle Scene:Village");
    site_put(game->site, "base", "Scene:House", "scene: {entities: []}");
    assert_problems(game->site, "");
    game_free(game);
}

TEST(a_cycle_that_a_patch_closes_gives_no_blueprint)
{
    struct game *game = game_new(SCENE_STORE);
    put_village(game->site);
    site_put(game->site, "a", "Scene:House.patch",
             "{'scene':{'entities+':[{'components':{'SceneRoot':{'scene_path':'Village'}}}]}}");
    assert_null(load(game, "Scene:Village", PLENTY_OF_BYTES));
    assert_contains(game->error.message, "Village contains itself");
    game_free(game);
}

TEST(a_world_is_saved_as_nested_entries)
{
    struct game *game = game_new(SCENE_STORE "rotation_order: wxyz\n");
    struct entity *inn = spawn(game, NULL, "Inn", "");
    put(game, inn, "Transform", "{\"rotation\":[1,2,3,4]}");
    entity_set_disabled(spawn(game, inn, "Lamp", ""), true);
    assert_string_equal(
        save(game), "{\"scene\":{\"assetd_format\":1,\"entities\":["
                    "{\"name\":\"Inn\",\"components\":{\"Transform\":{\"rotation\":[4,1,2,3]}},"
                    "\"children\":[{\"name\":\"Lamp\",\"enabled\":false,\"components\":{}}]}]}}");
    game_free(game);
}

TEST(a_saved_world_loads_as_it_was_without_expanding_again)
{
    struct game *game = game_new(SCENE_STORE);
    put_village(game->site);
    struct entity *village = load(game, "Scene:Village", PLENTY_OF_BYTES);
    put(game, village->last_child, "Depth", "30");
    site_put(game->site, "base", "Scene:Saved", save(game));
    world_sweep(game->world);
    assert_string_equal(tree(game), "");

    village = load(game, "Scene:Saved", PLENTY_OF_BYTES);
    assert_string_equal(tree(game), "Village(Inn(-Lamp Sign) Well)");
    assert_string_equal(value_of(village->last_child, "Depth"), "30");
    game_free(game);
}

TEST(a_world_that_no_file_could_hold_is_not_saved)
{
    struct game *game = game_new(SCENE_STORE "limits: {nesting: 8, file_bytes: 2000}\n");
    struct entity *third = spawn(game, spawn(game, spawn(game, NULL, "A", ""), "B", ""), "C", "");
    assert_contains(save(game), "\"name\":\"C\"");
    struct entity *fourth = spawn(game, third, "D", "");
    assert_contains(save(game), "limits.nesting");

    world_despawn(game->world, fourth);
    for (int i = 0; i < 100; i++)
        spawn(game, NULL, "Tree", "");
    assert_contains(save(game), "limits.file_bytes");
    game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_entity_takes_its_subtree_to_the_end_of_its_new_parent),
        cmocka_unit_test(despawning_takes_the_subtree_out_of_every_lookup),
        cmocka_unit_test(a_chain_of_parents_may_be_deeper_than_the_call_stack),
        cmocka_unit_test(an_entity_is_active_unless_it_or_an_ancestor_is_disabled),
        cmocka_unit_test(a_sweep_spares_marked_entities_with_their_subtrees),
        cmocka_unit_test(a_component_is_added_replaced_and_removed),
        cmocka_unit_test(a_written_component_gets_its_defaults_and_is_checked),
        cmocka_unit_test(a_filter_finds_the_oldest_first),
        cmocka_unit_test(an_open_query_locks_what_it_is_told_to_until_it_expires),
        cmocka_unit_test(a_full_universe_may_still_shrink),
        cmocka_unit_test(a_blueprint_expands_sub_scenes_and_fills_in_defaults),
        cmocka_unit_test(a_scene_that_expands_to_too_much_gives_no_blueprint),
        cmocka_unit_test(an_edit_to_a_sub_scene_closes_a_cycle_and_opens_it_again),
        cmocka_unit_test(a_cycle_that_a_patch_closes_gives_no_blueprint),
        cmocka_unit_test(a_world_is_saved_as_nested_entries),
        cmocka_unit_test(a_saved_world_loads_as_it_was_without_expanding_again),
        cmocka_unit_test(a_world_that_no_file_could_hold_is_not_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
