#include "tests/support/world.h"

static void assert_patched(const char *value, const char *patch, const char *expected)
{
    struct world *world = world_new("");
    world_put(world, "base", "Loot:Ore", value);
    world_put(world, "a", "Loot:Ore.patch", patch);
    assert_value(world, "Loot:Ore", expected);
    assert_problems(world, "");
    world_free(world);
}

TEST(members_are_merged_replaced_deleted_or_defaulted)
{
    assert_patched("{'A':{'X':1,'Y':2},'B':[1],'C':1}", "{'A':{'Y':3},'B':[2],'C':null,'$Why':1}",
                   "{'A':{'X':1,'Y':3},'B':[2]}");
    assert_patched("{'A':1}", "{'A?':2,'B?':3}", "{'A':1,'B':3}");
    assert_patched("{}", "{'A':{'B':{'C+':[1],'D':null}}}", "{'A':{'B':{'C':[1]}}}");
}

TEST(lists_grow_at_either_end)
{
    assert_patched("{'A':[1,2]}", "{'A+':[2,3,3]}", "{'A':[1,2,3]}");
    assert_patched("{'A':[1,2]}", "{'A-':[2,0]}", "{'A':[0,1,2]}");
    assert_patched("{'A':[1,2]}", "{'A++':[2]}", "{'A':[1,2,2]}");
    assert_patched("{'A':[1,2]}", "{'A--':[2]}", "{'A':[2,1,2]}");
    assert_patched("{'A':[{'X':1,'Y':2}]}", "{'A+':[{'Y':2,'X':1.0}]}", "{'A':[{'X':1,'Y':2}]}");
}

TEST(elements_are_found_by_position_or_by_a_member)
{
    const char *value = "{'A':[{'Id':1},{'Id':2},{'Id':3}]}";
    assert_patched(value, "{'A~':[{},{'N':5},null]}", "{'A':[{'Id':1},{'Id':2,'N':5}]}");
    assert_patched(value, "{'A':[{'$Match':'Id','Id':3,'N':5},{'$Match':'Id','Id':9}]}",
                   "{'A':[{'Id':1},{'Id':2},{'Id':3,'N':5}]}");
    assert_patched(value, "{'A+':[{'$Match':'Id','Id':9}]}",
                   "{'A':[{'Id':1},{'Id':2},{'Id':3},{'Id':9}]}");
    assert_patched(value, "{'A~':[{'$Match':'Id','Id':9}]}", "{'A':[{'Id':9},{'Id':2},{'Id':3}]}");
}

TEST(patches_go_by_priority_and_then_by_pack)
{
    struct world *world = world_new("");
    world_put(world, "b", "Loot:Ore", "{'A':[]}");
    world_put(world, "base", "Loot:Ore.patch", "{'A+':['base'],'$Priority':1}");
    world_put(world, "b", "Loot:Ore.patch", "{'A+':['b']}");
    world_put(world, "a", "Loot:Ore.patch", "{'A+':['a']}");
    assert_value(world, "Loot:Ore", "{'A':['a','b','base']}");
    world_put(world, "b", "Loot:Ore.patch", NULL);
    assert_value(world, "Loot:Ore", "{'A':['a','base']}");
    world_free(world);
}

TEST(children_inherit_the_patched_value_and_super_does_not)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Stone", "{'N':[1],'Box':{'X':1}}");
    world_put(world, "base", "Block:Slate", "{'Parent':'Stone'}");
    world_put(world, "a", "Block:Stone.patch", "{'N++':[2],'Box':{'Y':2}}");
    world_put(world, "b", "Block:Stone", "{'Parent':'super'}");
    assert_value(world, "Block:Stone", "{'N':[1,2],'Box':{'X':1,'Y':2}}");
    assert_value(world, "Block:Slate", "{'N':[1,2],'Box':{'X':1,'Y':2}}");
    world_free(world);
}

TEST(a_patch_needs_its_asset_and_a_put_makes_it)
{
    struct world *world = world_new("");
    world_put(world, "a", "Sound:Drip.patch", "{'A':1}");
    assert_value(world, "Sound:Drip", "nil");
    assert_problems(world, "warning patch-skipped Sound:Drip");
    world_put(world, "base", "Sound:Drip.put", "{'B+':[1]}");
    world_put(world, "base", "Block:Wet", "{'Sound':'Drip'}");
    assert_value(world, "Sound:Drip", "{'B':[1],'A':1}");
    assert_problems(world, "");
    world_free(world);
}

TEST(a_patch_reaches_only_into_inline_assets_of_the_layer)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Door", "{'Block':{'Hard':1,'States':{'Open':{}}}}");
    world_put(world, "base", "Item:Gate", "{'Block':'Door'}");
    world_put(world, "a", "Item:Door.patch", "{'Block':{'Hard':2}}");
    world_put(world, "a", "Item:Gate.patch", "{'Block':{'Hard':3}}");
    assert_value(world, "Item:Door", "{'Block':'Door'}");
    assert_contains(world_value(world, "Block:*Door_States_Open"), "'Hard':2");
    assert_value(world, "Item:Gate", "{'Block':'Door'}");
    assert_problems(world, "patch Item:Gate");
    world_free(world);
}

TEST(a_generated_asset_follows_the_patch)
{
    struct world *world = world_new("");
    world_put(world, "base", "Item:Door", "{'Recipe':{'Count':1}}");
    world_put(world, "a", "Item:Door.patch", "{'Recipe':{'Count':4}}");
    assert_value(world, "Recipe:Door_R", "{'Count':4,'For':'Door','N':4}");
    world_free(world);
}

TEST(a_faulty_patch_fails_alone)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:Stone", "{'Hard':1}");
    world_put(world, "base", "Block:Stone.patch", "{'Hard+':[2]}");
    world_put(world, "a", "Block:Stone.patch", "{'Sound':'Nothing'}");
    world_put(world, "b", "Block:Stone.patch", "{'Soft':true,'$Import':'x'}");
    assert_value(world, "Block:Stone", "{'Hard':1,'Soft':true}");
    assert_problems(world, "ref-missing Block:Stone, warning patch Block:Stone, patch Block:Stone");
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_are_merged_replaced_deleted_or_defaulted),
        cmocka_unit_test(lists_grow_at_either_end),
        cmocka_unit_test(elements_are_found_by_position_or_by_a_member),
        cmocka_unit_test(patches_go_by_priority_and_then_by_pack),
        cmocka_unit_test(children_inherit_the_patched_value_and_super_does_not),
        cmocka_unit_test(a_patch_needs_its_asset_and_a_put_makes_it),
        cmocka_unit_test(a_patch_reaches_only_into_inline_assets_of_the_layer),
        cmocka_unit_test(a_generated_asset_follows_the_patch),
        cmocka_unit_test(a_faulty_patch_fails_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
