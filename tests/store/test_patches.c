#include "tests/support/site.h"

static void assert_patched(const char *value, const char *patch, const char *expected)
{
    struct site *site = site_new("");
    site_put(site, "base", "Loot:Ore", value);
    site_put(site, "a", "Loot:Ore.patch", patch);
    assert_value(site, "Loot:Ore", expected);
    assert_problems(site, "");
    site_free(site);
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
    struct site *site = site_new("");
    site_put(site, "b", "Loot:Ore", "{'A':[]}");
    site_put(site, "base", "Loot:Ore.patch", "{'A+':['base'],'$Priority':1}");
    site_put(site, "b", "Loot:Ore.patch", "{'A+':['b']}");
    site_put(site, "a", "Loot:Ore.patch", "{'A+':['a']}");
    assert_value(site, "Loot:Ore", "{'A':['a','b','base']}");
    site_put(site, "b", "Loot:Ore.patch", NULL);
    assert_value(site, "Loot:Ore", "{'A':['a','base']}");
    site_free(site);
}

TEST(children_inherit_the_patched_value_and_super_does_not)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Stone", "{'N':[1],'Box':{'X':1}}");
    site_put(site, "base", "Block:Slate", "{'Parent':'Stone'}");
    site_put(site, "a", "Block:Stone.patch", "{'N++':[2],'Box':{'Y':2}}");
    site_put(site, "b", "Block:Stone", "{'Parent':'super'}");
    assert_value(site, "Block:Stone", "{'N':[1,2],'Box':{'X':1,'Y':2}}");
    assert_value(site, "Block:Slate", "{'N':[1,2],'Box':{'X':1,'Y':2}}");
    site_free(site);
}

TEST(a_patch_needs_its_asset_and_a_put_makes_it)
{
    struct site *site = site_new("");
    site_put(site, "a", "Sound:Drip.patch", "{'A':1}");
    assert_value(site, "Sound:Drip", "nil");
    assert_problems(site, "warning patch-skipped Sound:Drip");
    site_put(site, "base", "Sound:Drip.put", "{'B+':[1]}");
    site_put(site, "base", "Block:Wet", "{'Sound':'Drip'}");
    assert_value(site, "Sound:Drip", "{'B':[1],'A':1}");
    assert_problems(site, "");
    site_free(site);
}

TEST(a_patch_reaches_only_into_inline_assets_of_the_layer)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Door", "{'Block':{'Hard':1,'States':{'Open':{}}}}");
    site_put(site, "base", "Item:Gate", "{'Block':'Door'}");
    site_put(site, "a", "Item:Door.patch", "{'Block':{'Hard':2}}");
    site_put(site, "a", "Item:Gate.patch", "{'Block':{'Hard':3}}");
    assert_value(site, "Item:Door", "{'Block':'Door'}");
    assert_contains(site_value(site, "Block:*Door_States_Open"), "'Hard':2");
    assert_value(site, "Item:Gate", "{'Block':'Door'}");
    assert_problems(site, "patch Item:Gate");
    site_free(site);
}

TEST(a_generated_asset_follows_the_patch)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Door", "{'Recipe':{'Count':1}}");
    site_put(site, "a", "Item:Door.patch", "{'Recipe':{'Count':4}}");
    assert_value(site, "Recipe:Door_R", "{'Count':4,'For':'Door','N':4}");
    site_free(site);
}

TEST(a_faulty_patch_fails_alone)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Stone", "{'Hard':1}");
    site_put(site, "base", "Block:Stone.patch", "{'Hard+':[2]}");
    site_put(site, "a", "Block:Stone.patch", "{'Sound':'Nothing'}");
    site_put(site, "b", "Block:Stone.patch", "{'Soft':true,'$Import':'x'}");
    assert_value(site, "Block:Stone", "{'Hard':1,'Soft':true}");
    assert_problems(site, "ref-missing Block:Stone, warning patch Block:Stone, patch Block:Stone");
    site_free(site);
}

TEST(members_that_are_not_named_keep_their_places)
{
    const char *value = "{'A':1,'B':2,'C':3,'D':4,'E':5,'F':6}";
    assert_patched(value, "{'F':null,'A':null}", "{'B':2,'C':3,'D':4,'E':5}");
    assert_patched(value, "{'N':0,'D':0,'C':null}", "{'A':1,'B':2,'D':0,'E':5,'F':6,'N':0}");
    assert_patched(value, "{'A':null,'B':null,'C':null,'D':null,'E':null,'F':null}", "{}");
    assert_patched(value, "{'N':0,'M':0,'F':0,'B':null,'B?':7,'A':0}",
                   "{'A':0,'B':7,'C':3,'D':4,'E':5,'F':0,'N':0,'M':0}");
}

TEST(values_that_only_look_alike_are_each_added_once)
{
    assert_patched("{'A':[[]]}", "{'A+':[{},[],{}]}", "{'A':[[],{}]}");
    assert_patched("{'A':[9007199254740992]}",
                   "{'A+':[9007199254740993,9007199254740992,9007199254740993]}",
                   "{'A':[9007199254740992,9007199254740993]}");
}

TEST(a_match_sees_what_earlier_elements_changed)
{
    const char *value = "{'A':[{'Id':1,'K':1},{'Id':2,'K':2},{'Id':2,'K':3}]}";
    assert_patched(value, "{'A':[{'$Match':'Id','Id':9},{'$Match':'Id','Id':2,'N':1}]}",
                   "{'A':[{'Id':1,'K':1},{'Id':2,'K':2,'N':1},{'Id':2,'K':3}]}");
    assert_patched(
        value,
        "{'A':[{'$Match':'Id','Id':2},{'$Match':'K','K':1,'Id':2},{'$Match':'Id','Id':2,'N':1}]}",
        "{'A':[{'Id':2,'K':1,'N':1},{'Id':2,'K':2},{'Id':2,'K':3}]}");
    assert_patched(value, "{'A~':[{'$Match':'K','K':3},{'K':3},{'$Match':'K','K':3,'N':1}]}",
                   "{'A':[{'Id':1,'K':1},{'Id':2,'K':3,'N':1},{'Id':2,'K':3}]}");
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
        cmocka_unit_test(members_that_are_not_named_keep_their_places),
        cmocka_unit_test(values_that_only_look_alike_are_each_added_once),
        cmocka_unit_test(a_match_sees_what_earlier_elements_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
