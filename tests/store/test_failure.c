#include "tests/support/world.h"

TEST(a_broken_parent_is_one_problem_and_its_repair_repairs_all)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:A", "{");
    world_put(world, "a", "Block:B", "{'Parent':'A'}");
    world_put(world, "b", "Block:C", "{'Parent':'B'}");
    assert_problems(world, "syntax Block:A+2");
    assert_value(world, "Block:C", "nil");
    world_put(world, "base", "Block:A", "{'N':1}");
    assert_value(world, "Block:C", "{'N':1}");
    assert_problems(world, "");
    world_free(world);
}

static struct world *world_with_broken_override(const char *settings)
{
    struct world *world = world_new(settings);
    world_put(world, "base", "Block:Stone", "{'N':1}");
    world_put(world, "base", "Block:Slate", "{'Parent':'Stone'}");
    world_put(world, "a", "Block:Stone", "{'N':2}");
    world_commit(world);
    world_put(world, "a", "Block:Stone", "{'N':");
    return world;
}

TEST(keep_holds_the_last_good_value_and_flags_what_is_built_on_it)
{
    struct world *world = world_with_broken_override("");
    assert_value(world, "Block:Stone", "{'N':2} stale");
    assert_value(world, "Block:Slate", "{'N':2} stale");
    assert_int_equal(world->changes->loaded.count, 0);
    world_put(world, "a", "Block:Stone", "{'N':2}");
    assert_value(world, "Block:Slate", "{'N':2}");
    world_free(world);
}

TEST(drop_shows_the_layer_below)
{
    struct world *world = world_with_broken_override("on_error: drop");
    assert_value(world, "Block:Slate", "{'N':1}");
    assert_problems(world, "syntax Block:Stone");
    world_free(world);
}

TEST(every_layer_of_a_cycle_fails_before_a_lower_one_shows)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:A", "{'N':1}");
    world_put(world, "base", "Block:B", "{'N':2}");
    world_put(world, "a", "Block:A", "{'Parent':'B','X':1}");
    world_put(world, "a", "Block:B", "{'Parent':'A','X':1}");
    world_put(world, "a", "Block:Self", "{'Parent':'self'}");
    world_put(world, "b", "Block:Self", "{}");
    world_put(world, "b", "Block:Outside", "{'Parent':'B'}");
    world_put(world, "b", "Block:Own", "{'Parent':'*Own_States_X','States':{'X':{}}}");
    assert_value(world, "Block:A", "{'N':1}");
    assert_value(world, "Block:Outside", "{'N':2}");
    assert_problems(world,
                    "parent-cycle Block:A+1, parent-cycle Block:Self, parent-cycle Block:Own+1");
    world_free(world);
}

TEST(super_does_not_look_up)
{
    struct world *world = world_new("");
    world_put(world, "a", "Block:Stone", "{'Parent':'super'}");
    world_put(world, "b", "Block:Stone", "{}");
    assert_problems(world, "parent-missing Block:Stone");
    assert_contains(world->changes->new_problems.items[0]->message, "b has one, but comes later");
    world_free(world);
}

TEST(a_chain_longer_than_the_limit_fails_without_deep_recursion)
{
    struct world *world = world_new("");
    for (int i = 0; i < 3000; i++) {
        char *address = xformat("Sound:S%d", i);
        char *json = xformat("{'Parent':'S%d'}", i + 1);
        world_put(world, "base", address, i == 2999 ? "{}" : json);
        free(address);
        free(json);
    }
    assert_value(world, "Sound:S1999", "{}");
    assert_problems(world, "limit Sound:S1998+1998");
    world_free(world);
}

TEST(the_missing_rule_decides_what_a_dangling_reference_costs)
{
    struct world *world = world_new("");
    world_put(world, "base", "Block:A", "{'Sound':'Gone'}");
    world_put(world, "base", "Block:B", "{'Echoes':{'Gone.Far':1}}");
    world_put(world, "base", "Block:C", "{'Drops':[{'Item':'Gone'},{'Item':''},{'Item':null}]}");
    world_put(world, "base", "Block:D", "{'Parent':'B','Texture':'x.png'}");
    world_put(world, "base", "Block:E", "{'Sound':7}");
    assert_problems(world, "ref-missing Block:A, ref-missing Block:B, warning ref-missing Block:C, "
                           "file-missing Block:D, field-type Block:E");
    assert_string_equal(world_addresses(world, &world->changes->failed), "Block:A Block:E");

    world_put(world, "b", "Sound:GONE", "{broken");
    list_add(&world->edits.files_added, xstrdup("x.png"));
    assert_value(world, "Block:A", "{'Sound':'Gone'}");
    assert_problems(world, "syntax Sound:GONE, warning ref-missing Block:C, field-type Block:E");
    world_free(world);
}

TEST(references_are_found_by_type_and_at_any_depth)
{
    struct world *world = world_new("");
    world_put(world, "base", "Step:Play", "{'Type':'Play'}");
    world_put(world, "base", "Step:A", "{'Parent':'Play','What':'Gone'}");
    world_put(world, "base", "Step:B", "{'What':'Gone'}");
    world_put(world, "base", "Step:C",
              "{'Tree':{'Branches':[{},{'Branches':[{'Sound':'Gone'}]}]}}");
    assert_problems(world, "ref-missing Step:A, ref-missing Step:C");
    assert_string_equal(world->changes->new_problems.items[1]->field,
                        "Tree.Branches[1].Branches[0].Sound");
    world_free(world);
}

TEST(partial_excuses_what_is_missing_but_not_what_is_broken)
{
    struct world *world = world_new("partial: true");
    world_put(world, "a", "Block:A", "{'Parent':'Vanilla','N':1}");
    world_put(world, "a", "Block:B", "{'Sound':'Vanilla'}");
    world_put(world, "a", "Block:Broken", "{");
    world_put(world, "a", "Block:C", "{'Parent':'A'}");
    world_put(world, "a", "Block:D", "{'Parent':'Broken'}");
    assert_value(world, "Block:B", "{'Sound':'Vanilla'} incomplete");
    assert_value(world, "Block:C", "{'N':1} incomplete");
    assert_value(world, "Block:D", "nil");
    assert_problems(
        world,
        "warning parent-missing Block:A, warning ref-missing Block:B, syntax Block:Broken+1");
    world_free(world);
}

TEST(nor_a_parent_that_a_duplicate_hides)
{
    struct world *world = world_new("partial: true");
    world_put(world, "a", "Block:B", "{}");
    world_put(world, "a", "Item:B", "{'Block':{'States':{'On':{}}}}");
    world_put(world, "a", "Block:D", "{'Parent':'*B_States_On'}");
    assert_problems(world, "parent-missing Block:D, warning duplicate-key Block:B");
    world_free(world);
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
