#include "tests/support/site.h"

TEST(generate_id_names_an_inline_asset_by_its_path)
{
    struct site *site = site_new("");
    site_put(site, "base", "Step:Idle", "{'T':1}");
    site_put(site, "base", "Item:Axe",
             "{'Tags':{'Tool':[]},'Uses':['Idle',{'Parent':'Idle','Next':{'T':2}}]}");
    site_put(site, "base", "Item:Big", "{'Parent':'Axe'}");
    assert_value(site, "Item:Big", "{'Tags':{'Tool':[]},'Uses':['Idle','*Axe_Uses_1']}");
    assert_value(site, "Step:*Axe_Uses_1", "{'T':1,'Next':'**Axe_Uses_1_Next'}");
    assert_value(site, "Step:**Axe_Uses_1_Next", "{'T':2}");
    assert_value(site, "Step:*Big_Uses_1", "nil");
    site_free(site);
}

TEST(inherit_id_takes_the_key_and_tags_but_no_parent)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Stone", "{'Tags':{'Rock':[]},'Loot':{'N':1}}");
    site_put(site, "base", "Block:Ore", "{'Parent':'Stone','Loot':{'M':2}}");
    assert_value(site, "Block:Ore", "{'Tags':{'Rock':[]},'Loot':'Ore'}");
    assert_value(site, "Loot:Ore", "{'M':2,'Tags':{'Rock':[]}}");
    site_free(site);
}

TEST(inherit_id_and_parent_follows_the_container_where_it_can)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Thing", "{}");
    site_put(site, "base", "Item:Plank", "{'Parent':'Thing','Block':{'Hard':2}}");
    site_put(site, "base", "Item:Door",
             "{'Parent':'Plank','Block':{'Thin':1},'States':{'Red':{'Block':{'R':1}}}}");
    site_put(site, "a", "Item:Door", "{'Parent':'super','Block':{'Hard':5}}");
    assert_value(site, "Block:Plank", "{'Hard':2}");
    assert_value(site, "Block:Door", "{'Hard':5,'Thin':1}");
    assert_value(site, "Block:*Door_States_Red", "{'Hard':5,'Thin':1,'R':1}");
    assert_problems(site, "");
    site_put(site, "b", "Block:Thing", "{'Late':1}");
    assert_value(site, "Block:Plank", "{'Late':1,'Hard':2}");
    site_free(site);
}

TEST(inject_parent_starts_from_its_own_layer_even_when_that_is_covered)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Door", "{'Hard':1,'States':{'Open':{'Solid':false}}}");
    site_put(site, "a", "Block:Door", "{'Hard':9}");
    assert_value(site, "Block:*Door_States_Open",
                 "{'Hard':1,'States':{'Open':'*Door_States_Open'},'Solid':false}");
    entry_list contained = { 0 };
    registry_list_contained(site->registry, site_entry(site, "Block:Door"), &contained);
    assert_string_equal(site_addresses(site, &contained), "Block:*Door_States_Open");
    list_clear(&contained);
    site_free(site);
}

TEST(inline_assets_go_with_their_field_or_their_file)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Door", "{'Block':{'Loot':{},'States':{'Open':{}}}}");
    site_commit(site);
    site_put(site, "base", "Item:Door", "{'Block':{'States':{'Open':{}}}}");
    site_commit(site);
    assert_string_equal(site_addresses(site, &site->changes->removed), "Loot:Door");
    site_put(site, "base", "Item:Door", NULL);
    site_commit(site);
    assert_string_equal(site_addresses(site, &site->changes->removed),
                        "Block:*Door_States_Open Block:Door Item:Door");
    site_free(site);
}

TEST(an_inherited_type_decides_what_is_inline)
{
    struct site *site = site_new("");
    site_put(site, "base", "Step:P", "{'Type':'Charge'}");
    site_put(site, "base", "Step:C", "{'Parent':'P','Next':{'0.5':{'T':1}}}");
    assert_value(site, "Step:C", "{'Type':'Charge','Next':{'0.5':'*C_Next_0.5'}}");
    assert_value(site, "Step:*C_Next", "nil");
    site_put(site, "base", "Step:P", "{'Type':'Simple'}");
    assert_value(site, "Step:*C_Next", "{'0.5':{'T':1}}");
    assert_value(site, "Step:*C_Next_0.5", "nil");
    site_put(site, "base", "Step:C", "{'Parent':'P','Type':'Chain','Next':[{}]}");
    assert_value(site, "Step:C", "{'Type':'Chain','Next':['*C_Next_0']}");
    assert_problems(site, "");
    site_free(site);
}

TEST(a_failed_inline_asset_leaves_its_container_served)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Door", "{'Block':{'Parent':'Nothing','States':{'Open':{}}}}");
    assert_value(site, "Item:Door", "{'Block':'Door'}");
    assert_value(site, "Block:Door", "nil");
    assert_problems(site, "parent-missing Block:Door+1");
    assert_string_equal(site_addresses(site, &site->changes->failed), "Block:Door");
    site_free(site);
}

TEST(a_stale_container_keeps_its_inline_assets)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Door", "{'Block':{'Hard':1}}");
    site_commit(site);
    site_put(site, "base", "Item:Door", "{'Block':{'Hard':2");
    assert_value(site, "Block:Door", "{'Hard':1} stale");
    site_put(site, "base", "Item:Door", "{'Parent':'Nothing','Block':{'Hard':3},'Uses':[{}]}");
    assert_value(site, "Block:Door", "{'Hard':1} stale");
    assert_value(site, "Step:*Door_Uses_0", "nil");
    site_put(site, "base", "Item:Door", "{}");
    assert_value(site, "Block:Door", "nil");
    site_free(site);
}

TEST(a_generated_asset_leaves_the_field_in_place)
{
    struct site *site = site_new("");
    site_put(site, "base", "Item:Axe", "{'Recipe':{'Count':4}}");
    site_put(site, "base", "Item:Saw", "{'Recipe':{'For':'x','N':7}}");
    assert_value(site, "Item:Axe", "{'Recipe':{'Count':4}}");
    assert_value(site, "Recipe:Axe_R", "{'Count':4,'For':'Axe','N':4}");
    assert_value(site, "Recipe:Saw_R", "{'N':7,'For':'Saw'}");
    site_free(site);
}

TEST(inline_assets_are_limited_in_number_and_key_length)
{
    struct site *site = site_new("limits: {inline_assets: 2, key_bytes: 16}");
    site_put(site, "base", "Item:A", "{'Uses':[{},{}]}");
    site_put(site, "base", "Item:B", "{'Uses':[{},{},{}]}");
    site_put(site, "base", "Step:C", "{'Next':{'Next':{}}}");
    site_put(site, "base", "Step:Longer", "{'Next':{'Next':{}}}");
    assert_problems(site, "limit Item:B, limit Step:Longer");
    site_free(site);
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
