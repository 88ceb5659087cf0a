#include "tests/support/world.h"

TEST(generate_id_names_an_inline_asset_by_its_path)
{
    struct world *world = world_new("");
    world_put(world, "base", "Step:Idle", "{'T':1}");
    world_put(world, "base", "Item:Axe",
              "{'Tags':{'Tool':[]},'Uses':['Idle',{'Parent':'Idle','Next':{'T':2}}]}");
    world_put(world, "base", "Item:Big", "{'Parent':'Axe'}");
    assert_value(world, "Item:Big", "{'Tags':{'Tool':[]},'Uses':['Idle','*Axe_Uses_1']}");
    assert_value(world, "Step:*Axe_Uses_1", "{'T':1,'Next':'**Axe_Uses_1_Next'}");
    assert_value(world, "Step:**Axe_Uses_1_Next", "{'T':2}");
    assert_value(world, "Step:*Big_Uses_1", "nil");
    world_free(world);
}

TEST(inherit_id_takes_the_key_and_tags_but_no_parent)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Stone", "{'Tags':{'Rock':[]},'Loot':{'N':1}}");
    world_put(world, "base", "Block:Ore", "{'Parent':'Stone','Loot':{'M':2}}");
    assert_value(world, "Block:Ore", "{'Tags':{'Rock':[]},'Loot':'Ore'}");
    assert_value(world, "Loot:Ore", "{'M':2,'Tags':{'Rock':[]}}");
    world_free(world);
}

TEST(inherit_id_and_parent_follows_the_container_where_it_can)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Thing", "{}");
    world_put(world, "base", "Item:Plank", "{'Parent':'Thing','Block':{'Hard':2}}");
    world_put(world, "base", "Item:Door",
              "{'Parent':'Plank','Block':{'Thin':1},'States':{'Red':{'Block':{'R':1}}}}");
    world_put(world, "a", "Item:Door", "{'Parent':'super','Block':{'Hard':5}}");
    assert_value(world, "Block:Plank", "{'Hard':2}");
    assert_value(world, "Block:Door", "{'Hard':5,'Thin':1}");
    assert_value(world, "Block:*Door_States_Red", "{'Hard':5,'Thin':1,'R':1}");
    assert_problems(world, "");
    world_put(world, "b", "Block:Thing", "{'Late':1}");
    assert_value(world, "Block:Plank", "{'Late':1,'Hard':2}");
    world_free(world);
}

TEST(inject_parent_starts_from_its_own_layer_even_when_that_is_covered)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Door", "{'Hard':1,'States':{'Open':{'Solid':false}}}");
    world_put(world, "a", "Block:Door", "{'Hard':9}");
    assert_value(world, "Block:*Door_States_Open",
                 "{'Hard':1,'States':{'Open':'*Door_States_Open'},'Solid':false}");
    entry_list contained = { 0 };
    registry_list_contained(world->registry, world_entry(world, "Block:Door"), &contained);
    assert_string_equal(world_addresses(world, &contained), "Block:*Door_States_Open");
    list_clear(&contained);
    world_free(world);
}

TEST(inline_assets_go_with_their_field_or_their_file)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Door", "{'Block':{'Loot':{},'States':{'Open':{}}}}");
    world_commit(world);
    world_put(world, "base", "Item:Door", "{'Block':{'States':{'Open':{}}}}");
    world_commit(world);
    assert_string_equal(world_addresses(world, &world->changes->removed), "Loot:Door");
    world_put(world, "base", "Item:Door", NULL);
    world_commit(world);
    assert_string_equal(world_addresses(world, &world->changes->removed),
                        "Block:*Door_States_Open Block:Door Item:Door");
    world_free(world);
}

TEST(an_inherited_type_decides_what_is_inline)
{
    struct world *world = world_new("");
    world_put(world, "base", "Step:P", "{'Type':'Charge'}");
    world_put(world, "base", "Step:C", "{'Parent':'P','Next':{'0.5':{'T':1}}}");
    assert_value(world, "Step:C", "{'Type':'Charge','Next':{'0.5':'*C_Next_0.5'}}");
    assert_value(world, "Step:*C_Next", "nil");
    world_put(world, "base", "Step:P", "{'Type':'Simple'}");
    assert_value(world, "Step:*C_Next", "{'0.5':{'T':1}}");
    assert_value(world, "Step:*C_Next_0.5", "nil");
    world_put(world, "base", "Step:C", "{'Parent':'P','Type':'Chain','Next':[{}]}");
    assert_value(world, "Step:C", "{'Type':'Chain','Next':['*C_Next_0']}");
    assert_problems(world, "");
    world_free(world);
}

TEST(a_failed_inline_asset_leaves_its_container_served)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Door", "{'Block':{'Parent':'Nothing','States':{'Open':{}}}}");
    assert_value(world, "Item:Door", "{'Block':'Door'}");
    assert_value(world, "Block:Door", "nil");
    assert_problems(world, "parent-missing Block:Door+1");
    assert_string_equal(world_addresses(world, &world->changes->failed), "Block:Door");
    world_free(world);
}

TEST(a_stale_container_keeps_its_inline_assets)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Door", "{'Block':{'Hard':1}}");
    world_commit(world);
    world_put(world, "base", "Item:Door", "{'Block':{'Hard':2");
    assert_value(world, "Block:Door", "{'Hard':1} stale");
    world_put(world, "base", "Item:Door", "{'Parent':'Nothing','Block':{'Hard':3},'Uses':[{}]}");
    assert_value(world, "Block:Door", "{'Hard':1} stale");
    assert_value(world, "Step:*Door_Uses_0", "nil");
    world_put(world, "base", "Item:Door", "{}");
    assert_value(world, "Block:Door", "nil");
    world_free(world);
}

TEST(a_generated_asset_leaves_the_field_in_place)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Axe", "{'Recipe':{'Count':4}}");
    world_put(world, "base", "Item:Saw", "{'Recipe':{'For':'x','N':7}}");
    assert_value(world, "Item:Axe", "{'Recipe':{'Count':4}}");
    assert_value(world, "Recipe:Axe_R", "{'Count':4,'For':'Axe','N':4}");
    assert_value(world, "Recipe:Saw_R", "{'N':7,'For':'Saw'}");
    world_free(world);
}

TEST(inline_assets_are_limited_in_number_and_key_length)
{
    struct world *world = world_new("limits: {inline_assets: 2, key_bytes: 16}");
    world_put(world, "base", "Item:A", "{'Uses':[{},{}]}");
    world_put(world, "base", "Item:B", "{'Uses':[{},{},{}]}");
    world_put(world, "base", "Step:C", "{'Next':{'Next':{}}}");
    world_put(world, "base", "Step:Longer", "{'Next':{'Next':{}}}");
    assert_problems(world, "limit Item:B, limit Step:Longer");
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generate_id_names_an_inline_asset_by_its_path),
        cmocka_unit_test(inherit_id_takes_the_key_and_tags_but_no_parent),
        cmocka_unit_test(inherit_id_and_parent_follows_the_container_where_it_can),
        cmocka_unit_test(inject_parent_starts_from_its_own_layer_even_when_that_is_covered),
        cmocka_unit_test(inline_assets_go_with_their_field_or_their_file),
        cmocka_unit_test(an_inherited_type_decides_what_is_inline),
        cmocka_unit_test(a_failed_inline_asset_leaves_its_container_served),
        cmocka_unit_test(a_stale_container_keeps_its_inline_assets),
        cmocka_unit_test(a_generated_asset_leaves_the_field_in_place),
        cmocka_unit_test(inline_assets_are_limited_in_number_and_key_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
