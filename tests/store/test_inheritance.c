#include "tests/support/world.h"

TEST(the_top_layer_is_served_whole_and_its_removal_uncovers_the_next)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Stone", "{'Hard':1,'Grey':true}");
    world_put(world, "b", "Block:STONE", "{'Hard':5}");
    assert_value(world, "block:stone", "{'Hard':5}");
    assert_string_equal(entry_spelling(world_entry(world, "Block:Stone"))->key, "STONE");
    world_put(world, "b", "Block:STONE", NULL);
    assert_value(world, "Block:Stone", "{'Hard':1,'Grey':true}");
    world_free(world);
}

TEST(objects_merge_in_place_and_everything_else_replaces)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:P", "{'A':{'X':1,'Y':2},'B':[1,2],'C':{'X':1},'D':3}");
    world_put(world, "base", "Block:C",
              "{'E':[{'$TODO':1,'$x':2}],'C':null,'Parent':'p','B':[3],'A':{'Parent':0,'X':9},'$"
              "Comment':''}");
    assert_value(world, "Block:C",
                 "{'A':{'X':9,'Y':2,'Parent':0},'B':[3],'C':null,'D':3,'E':[{'$x':2}]}");
    world_free(world);
}

TEST(field_rules_change_how_members_are_inherited)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:P",
              "{'Quality':1,'Light':{'Flicker':1,'R':2},'Box':{'W':1},'Animations':{'Run':{'S':1},'"
              "Sit':{'S':2}}}");
    world_put(world, "base", "Block:Silent", "{'Parent':'P'}");
    world_put(world, "base", "Block:Loud",
              "{'Parent':'P','Light':{},'Box':{'H':2},'Animations':{'Run':{'T':3}}}");
    assert_value(
        world, "Block:Silent",
        "{'Light':{'Flicker':1,'R':2},'Box':{'W':1},'Animations':{'Run':{'S':1},'Sit':{'S':2}}}");
    assert_value(world, "Block:Loud",
                 "{'Light':{'R':2},'Box':{'H':2},'Animations':{'Run':{'T':3},'Sit':{'S':2}}}");
    world_free(world);
}

TEST(a_parent_is_the_served_value_and_super_the_layer_below)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Stone", "{'Hard':1}");
    world_put(world, "base", "Block:Slate", "{'Parent':'Stone'}");
    world_put(world, "a", "Block:Stone", "{'Parent':'super','A':1}");
    world_put(world, "b", "Block:Stone", "{'Parent':'super','B':1}");
    assert_value(world, "Block:Slate", "{'Hard':1,'A':1,'B':1}");
    world_put(world, "base", "Block:Stone", "{'Hard':2}");
    assert_value(world, "Block:Slate", "{'Hard':2,'A':1,'B':1}");
    assert_string_equal(world_addresses(world, &world->changes->loaded), "Block:Slate Block:Stone");
    world_free(world);
}

TEST(tags_are_united_and_indexed)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Stone", "{'Tags':{'Type':['Rock'],'Dry':[]}}");
    world_put(world, "base", "Block:Ore",
              "{'Parent':'Stone','Tags':{'Ore':['Tin'],'Type':['Vein','Rock']}}");
    assert_value(world, "Block:Ore", "{'Tags':{'Type':['Rock','Vein'],'Dry':[],'Ore':['Tin']}}");
    uint32_t blocks = world_entry(world, "Block:Ore")->id->store;
    const struct registry *registry = world->registry;
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("Type=Rock"))->count, 2);
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("Tin"))->count, 1);
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("tin"))->count, 0);

    world_put(world, "base", "Block:Stone", "{'Tags':{'Dry':'yes'}}");
    registry = world_commit(world);
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("Type=Rock"))->count, 1);
    assert_problems(world, "field-type Block:Stone");
    world_free(world);
}

TEST(one_key_twice_in_a_pack_warns_and_the_last_path_wins)
{
    struct world *world = world_new("");
    world_put(world, "a", "Block:z/stone", "{'N':2}");
    world_put(world, "a", "Block:m/Stone", "{'N':1}");
    world_put(world, "a", "Item:Stone", "{'Block':{'N':3}}");
    assert_value(world, "Block:Stone", "{'N':2}");
    assert_problems(world, "warning duplicate-key Block:Stone, warning duplicate-key Block:Stone");
    world_put(world, "a", "Block:z/stone", NULL);
    world_put(world, "a", "Block:m/Stone", NULL);
    assert_value(world, "Block:Stone", "{'N':3}");
    assert_problems(world, "");
    world_free(world);
}

TEST(numbers_follow_builtins_then_folded_order_and_never_move)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:b", "{}");
    world_put(world, "base", "Block:C", "{}");
    world_put(world, "a", "Block:A", "{}");
    world_put(world, "a", "Block:Broken", "{");
    static const char *const order[] = { "Block:Unknown", "Block:Empty", "Block:A", "Block:b",
                                         "Block:C" };
    for (size_t i = 0; i < COUNT_OF(order); i++)
        assert_int_equal(world_entry(world, order[i])->index, i);
    assert_int_equal(world_entry(world, "Block:Broken")->index, NO_INDEX);

    world_put(world, "a", "Block:A", NULL);
    world_put(world, "a", "Block:Aa", "{}");
    assert_int_equal(world_entry(world, "Block:Aa")->index, 5);
    world_put(world, "b", "Block:a", "{}");
    assert_int_equal(world_entry(world, "Block:A")->index, 2);
    assert_int_equal(world->changes->new_indexes.count, 0);
    world_free(world);
}

TEST(a_build_shares_what_it_does_not_touch_and_leaves_the_live_registry_alone)
{
    struct world *world = world_new("");
    world_put(world, "base", "Sound:Step", "{'V':1}");
    world_put(world, "base", "Block:Stone", "{'Sound':'Step'}");
    const struct entry *referrer = world_entry(world, "Block:Stone");
    const struct entry *sound = world_entry(world, "Sound:Step");
    const struct registry *before = shared_ref(world->registry);
    world_put(world, "base", "Sound:Step", "{'V':2}");
    assert_ptr_equal(world_entry(world, "Block:Stone"), referrer);
    assert_string_equal(registry_find(before, sound->id)->value.data, "{\"V\":1}");

    world_put(world, "base", "Sound:Step", "{ 'V': 2 }");
    assert_int_equal(world_commit(world)->generation, before->generation + 1);
    shared_unref(before);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_layer_is_served_whole_and_its_removal_uncovers_the_next),
        cmocka_unit_test(objects_merge_in_place_and_everything_else_replaces),
        cmocka_unit_test(field_rules_change_how_members_are_inherited),
        cmocka_unit_test(a_parent_is_the_served_value_and_super_the_layer_below),
        cmocka_unit_test(tags_are_united_and_indexed),
        cmocka_unit_test(one_key_twice_in_a_pack_warns_and_the_last_path_wins),
        cmocka_unit_test(numbers_follow_builtins_then_folded_order_and_never_move),
        cmocka_unit_test(a_build_shares_what_it_does_not_touch_and_leaves_the_live_registry_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
