#include "tests/support/site.h"

TEST(the_top_layer_is_served_whole_and_its_removal_uncovers_the_next)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Stone", "{'Hard':1,'Grey':true}");
    site_put(site, "b", "Block:STONE", "{'Hard':5}");
    assert_value(site, "block:stone", "{'Hard':5}");
    assert_string_equal(entry_spelling(site_entry(site, "Block:Stone"))->key, "STONE");
    site_put(site, "b", "Block:STONE", NULL);
    assert_value(site, "Block:Stone", "{'Hard':1,'Grey':true}");
    site_free(site);
}

TEST(objects_merge_in_place_and_everything_else_replaces)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:P", "{'A':{'X':1,'Y':2},'B':[1,2],'C':{'X':1},'D':3}");
    site_put(site, "base", "Block:C",
             "{'E':[{'$TODO':1,'$x':2}],'C':null,'Parent':'p','B':[3],'A':{'Parent':0,'X':9},'$"
             "Comment':''}");
    assert_value(site, "Block:C",
                 "{'A':{'X':9,'Y':2,'Parent':0},'B':[3],'C':null,'D':3,'E':[{'$x':2}]}");
    site_free(site);
}

TEST(field_rules_change_how_members_are_inherited)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:P",
             "{'Quality':1,'Light':{'Flicker':1,'R':2},'Box':{'W':1},'Animations':{'Run':{'S':1},'"
             "Sit':{'S':2}}}");
    site_put(site, "base", "Block:Silent", "{'Parent':'P'}");
    site_put(site, "base", "Block:Loud",
             "{'Parent':'P','Light':{},'Box':{'H':2},'Animations':{'Run':{'T':3}}}");
    assert_value(
        site, "Block:Silent",
        "{'Light':{'Flicker':1,'R':2},'Box':{'W':1},'Animations':{'Run':{'S':1},'Sit':{'S':2}}}");
    assert_value(site, "Block:Loud",
                 "{'Light':{'R':2},'Box':{'H':2},'Animations':{'Run':{'T':3},'Sit':{'S':2}}}");
    site_free(site);
}

TEST(a_parent_is_the_served_value_and_super_the_layer_below)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Stone", "{'Hard':1}");
    site_put(site, "base", "Block:Slate", "{'Parent':'Stone'}");
    site_put(site, "a", "Block:Stone", "{'Parent':'super','A':1}");
    site_put(site, "b", "Block:Stone", "{'Parent':'super','B':1}");
    assert_value(site, "Block:Slate", "{'Hard':1,'A':1,'B':1}");
    site_put(site, "base", "Block:Stone", "{'Hard':2}");
    assert_value(site, "Block:Slate", "{'Hard':2,'A':1,'B':1}");
    assert_string_equal(site_addresses(site, &site->changes->loaded), "Block:Slate Block:Stone");
    site_free(site);
}

TEST(tags_are_united_and_indexed)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Stone", "{'Tags':{'Type':['Rock'],'Dry':[]}}");
    site_put(site, "base", "Block:Ore",
             "{'Parent':'Stone','Tags':{'Ore':['Tin'],'Type':['Vein','Rock']}}");
    assert_value(site, "Block:Ore", "{'Tags':{'Type':['Rock','Vein'],'Dry':[],'Ore':['Tin']}}");
    uint32_t blocks = site_entry(site, "Block:Ore")->id->store;
    const struct registry *registry = site->registry;
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("Type=Rock"))->count, 2);
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("Tin"))->count, 1);
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("tin"))->count, 0);

    site_put(site, "base", "Block:Stone", "{'Tags':{'Dry':'yes'}}");
    registry = site_commit(site);
    assert_int_equal(store_tagged(&registry->stores[blocks], TEXT("Type=Rock"))->count, 1);
    assert_problems(site, "field-type Block:Stone");
    site_free(site);
}

TEST(one_key_twice_in_a_pack_warns_and_the_last_path_wins)
{
    struct site *site = site_new("");
    site_put(site, "a", "Block:z/stone", "{'N':2}");
    site_put(site, "a", "Block:m/Stone", "{'N':1}");
    site_put(site, "a", "Item:Stone", "{'Block':{'N':3}}");
    assert_value(site, "Block:Stone", "{'N':2}");
    assert_problems(site, "warning duplicate-key Block:Stone, warning duplicate-key Block:Stone");
    site_put(site, "a", "Block:z/stone", NULL);
    site_put(site, "a", "Block:m/Stone", NULL);
    assert_value(site, "Block:Stone", "{'N':3}");
    assert_problems(site, "");
    site_free(site);
}

TEST(numbers_follow_builtins_then_folded_order_and_never_move)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:b", "{}");
    site_put(site, "base", "Block:C", "{}");
    site_put(site, "a", "Block:A", "{}");
    site_put(site, "a", "Block:Broken", "{");
    static const char *const order[] = { "Block:Unknown", "Block:Empty", "Block:A", "Block:b",
                                         "Block:C" };
    for (size_t i = 0; i < COUNT_OF(order); i++)
        assert_int_equal(site_entry(site, order[i])->index, i);
    assert_int_equal(site_entry(site, "Block:Broken")->index, NO_INDEX);

    site_put(site, "a", "Block:A", NULL);
    site_put(site, "a", "Block:Aa", "{}");
    assert_int_equal(site_entry(site, "Block:Aa")->index, 5);
    site_put(site, "b", "Block:a", "{}");
    assert_int_equal(site_entry(site, "Block:A")->index, 2);
    assert_int_equal(site->changes->new_indexes.count, 0);
    site_free(site);
}

TEST(a_build_shares_what_it_does_not_touch_and_leaves_the_live_registry_alone)
{
    struct site *site = site_new("");
    site_put(site, "base", "Sound:Step", "{'V':1}");
    site_put(site, "base", "Block:Stone", "{'Sound':'Step'}");
    const struct entry *referrer = site_entry(site, "Block:Stone");
    const struct entry *sound = site_entry(site, "Sound:Step");
    const struct registry *before = shared_ref(site->registry);
    site_put(site, "base", "Sound:Step", "{'V':2}");
    assert_ptr_equal(site_entry(site, "Block:Stone"), referrer);
    assert_string_equal(registry_find(before, sound->id)->value.data, "{\"V\":1}");

    site_put(site, "base", "Sound:Step", "{ 'V': 2 }");
    assert_int_equal(site_commit(site)->generation, before->generation + 1);
    shared_unref(before);
    site_free(site);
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
