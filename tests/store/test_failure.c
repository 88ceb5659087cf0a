#include "tests/support/site.h"

TEST(a_broken_parent_is_one_problem_and_its_repair_repairs_all)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:A", "{");
    site_put(site, "a", "Block:B", "{'Parent':'A'}");
    site_put(site, "b", "Block:C", "{'Parent':'B'}");
    assert_problems(site, "syntax Block:A+2");
    assert_value(site, "Block:C", "nil");
    site_put(site, "base", "Block:A", "{'N':1}");
    assert_value(site, "Block:C", "{'N':1}");
    assert_problems(site, "");
    site_free(site);
}

static struct site *site_with_broken_override(const char *settings)
{
    struct site *site = site_new(settings);
    site_put(site, "base", "Block:Stone", "{'N':1}");
    site_put(site, "base", "Block:Slate", "{'Parent':'Stone'}");
    site_put(site, "a", "Block:Stone", "{'N':2}");
    site_commit(site);
    site_put(site, "a", "Block:Stone", "{'N':");
    return site;
}

TEST(keep_holds_the_last_good_value_and_flags_what_is_built_on_it)
{
    struct site *site = site_with_broken_override("");
    assert_value(site, "Block:Stone", "{'N':2} stale");
    assert_value(site, "Block:Slate", "{'N':2} stale");
    assert_int_equal(site->changes->loaded.count, 0);
    site_put(site, "a", "Block:Stone", "{'N':2}");
    assert_value(site, "Block:Slate", "{'N':2}");
    site_free(site);
}

TEST(drop_shows_the_layer_below)
{
    struct site *site = site_with_broken_override("on_error: drop");
    assert_value(site, "Block:Slate", "{'N':1}");
    assert_problems(site, "syntax Block:Stone");
    site_free(site);
}

TEST(every_layer_of_a_cycle_fails_before_a_lower_one_shows)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:A", "{'N':1}");
    site_put(site, "base", "Block:B", "{'N':2}");
    site_put(site, "a", "Block:A", "{'Parent':'B','X':1}");
    site_put(site, "a", "Block:B", "{'Parent':'A','X':1}");
    site_put(site, "a", "Block:Self", "{'Parent':'self'}");
    site_put(site, "b", "Block:Self", "{}");
    site_put(site, "b", "Block:Outside", "{'Parent':'B'}");
    site_put(site, "b", "Block:Own", "{'Parent':'*Own_States_X','States':{'X':{}}}");
    assert_value(site, "Block:A", "{'N':1}");
    assert_value(site, "Block:Outside", "{'N':2}");
    assert_problems(site,
                    "parent-cycle Block:A+1, parent-cycle Block:Self, parent-cycle Block:Own+1");
    site_free(site);
}

TEST(super_does_not_look_up)
{
    struct site *site = site_new("");
    site_put(site, "a", "Block:Stone", "{'Parent':'super'}");
    site_put(site, "b", "Block:Stone", "{}");
    assert_problems(site, "parent-missing Block:Stone");
    assert_contains(site->changes->new_problems.items[0]->message, "b has one, but comes later");
    site_free(site);
}

TEST(a_chain_longer_than_the_limit_fails_without_deep_recursion)
{
    struct site *site = site_new("");
    for (int i = 0; i < 3000; i++) {
        char *address = xformat("Sound:S%d", i);
        char *json = xformat("{'Parent':'S%d'}", i + 1);
        site_put(site, "base", address, i == 2999 ? "{}" : json);
        free(address);
        free(json);
    }
    assert_value(site, "Sound:S1999", "{}");
    assert_problems(site, "limit Sound:S1998+1998");
    site_free(site);
}

TEST(the_missing_rule_decides_what_a_dangling_reference_costs)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:A", "{'Sound':'Gone'}");
    site_put(site, "base", "Block:B", "{'Echoes':{'Gone.Far':1}}");
    site_put(site, "base", "Block:C", "{'Drops':[{'Item':'Gone'},{'Item':''},{'Item':null}]}");
    site_put(site, "base", "Block:D", "{'Parent':'B','Texture':'x.png'}");
    site_put(site, "base", "Block:E", "{'Sound':7}");
    assert_problems(site, "ref-missing Block:A, ref-missing Block:B, warning ref-missing Block:C, "
                          "file-missing Block:D, field-type Block:E");
    assert_string_equal(site_addresses(site, &site->changes->failed), "Block:A Block:E");

    site_put(site, "b", "Sound:GONE", "{broken");
    list_add(&site->edits.files_added, xstrdup("x.png"));
    assert_value(site, "Block:A", "{'Sound':'Gone'}");
    assert_problems(site, "syntax Sound:GONE, warning ref-missing Block:C, field-type Block:E");
    site_free(site);
}

TEST(references_are_found_by_type_and_at_any_depth)
{
    struct site *site = site_new("");
    site_put(site, "base", "Step:Play", "{'Type':'Play'}");
    site_put(site, "base", "Step:A", "{'Parent':'Play','What':'Gone'}");
    site_put(site, "base", "Step:B", "{'What':'Gone'}");
    site_put(site, "base", "Step:C", "{'Tree':{'Branches':[{},{'Branches':[{'Sound':'Gone'}]}]}}");
    assert_problems(site, "ref-missing Step:A, ref-missing Step:C");
    assert_string_equal(site->changes->new_problems.items[1]->field,
                        "Tree.Branches[1].Branches[0].Sound");
    site_free(site);
}

TEST(partial_excuses_what_is_missing_but_not_what_is_broken)
{
    struct site *site = site_new("partial: true");
    site_put(site, "a", "Block:A", "{'Parent':'Vanilla','N':1}");
    site_put(site, "a", "Block:B", "{'Sound':'Vanilla'}");
    site_put(site, "a", "Block:Broken", "{");
    site_put(site, "a", "Block:C", "{'Parent':'A'}");
    site_put(site, "a", "Block:D", "{'Parent':'Broken'}");
    assert_value(site, "Block:B", "{'Sound':'Vanilla'} incomplete");
    assert_value(site, "Block:C", "{'N':1} incomplete");
    assert_value(site, "Block:D", "nil");
    assert_problems(
        site, "warning parent-missing Block:A, warning ref-missing Block:B, syntax Block:Broken+1");
    site_free(site);
}

TEST(nor_a_parent_that_a_duplicate_hides)
{
    struct site *site = site_new("partial: true");
    site_put(site, "a", "Block:B", "{}");
    site_put(site, "a", "Item:B", "{'Block':{'States':{'On':{}}}}");
    site_put(site, "a", "Block:D", "{'Parent':'*B_States_On'}");
    assert_problems(site, "parent-missing Block:D, warning duplicate-key Block:B");
    site_free(site);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broken_parent_is_one_problem_and_its_repair_repairs_all),
        cmocka_unit_test(keep_holds_the_last_good_value_and_flags_what_is_built_on_it),
        cmocka_unit_test(drop_shows_the_layer_below),
        cmocka_unit_test(every_layer_of_a_cycle_fails_before_a_lower_one_shows),
        cmocka_unit_test(super_does_not_look_up),
        cmocka_unit_test(a_chain_longer_than_the_limit_fails_without_deep_recursion),
        cmocka_unit_test(the_missing_rule_decides_what_a_dangling_reference_costs),
        cmocka_unit_test(references_are_found_by_type_and_at_any_depth),
        cmocka_unit_test(partial_excuses_what_is_missing_but_not_what_is_broken),
        cmocka_unit_test(nor_a_parent_that_a_duplicate_hides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
