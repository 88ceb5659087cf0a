/* Content that is large enough to take the ways that are made for size, or to meet a limit. */
#include "tests/support/site.h"

/* Frees the address and the JSON. */
static void put_made(struct site *site, const char *pack, char *address, char *json)
{
    site_put(site, pack, address, json);
    free(address);
    free(json);
}

/* `format` takes the number of the part. */
static char *repeat(const char *before, const char *format, int count, const char *after)
{
    struct buffer json = { 0 };
    buffer_add_string(&json, before);
    for (int i = 0; i < count; i++) {
        buffer_add_string(&json, i ? "," : "");
        buffer_format(&json, format, i);
    }
    buffer_add_string(&json, after);
    return buffer_take(&json);
}

static size_t count_errors(struct site *site)
{
    return site_commit(site)->problem_counts[SEVERITY_ERROR];
}

TEST(each_of_many_states_takes_the_tags_of_its_container)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Rock", "{'N':1}");
    put_made(site, "base", xstrdup("Block:Door"),
             repeat("{'States':{", "'S%d':{'Parent':'Rock'}", 500, "},'Tags':{'T':['a']}}"));
    assert_value(site, "Block:*Door_States_S499", "{'N':1,'Tags':{'T':['a']}}");
    site_put(site, "base", "Block:Rock", "{'N':2}");
    assert_value(site, "Block:*Door_States_S0", "{'N':2,'Tags':{'T':['a']}}");
    site_assert_equal_to_cold(site);
    site_free(site);
}

static char *nest(const char *before, const char *innermost, const char *level_end)
{
    struct buffer json = { 0 };
    buffer_add_string(&json, before);
    for (int i = 0; i < 40; i++)
        buffer_format(&json, "'Text':'%0100d','In':{", 0);
    buffer_add_string(&json, innermost);
    for (int i = 0; i < 40; i++)
        buffer_add_string(&json, level_end);
    buffer_add_char(&json, '}');
    return buffer_take(&json);
}

TEST(a_deep_value_is_merged_and_patched_at_each_level)
{
    struct site *site = site_new("");
    put_made(site, "base", xstrdup("Loot:Parent"), nest("{", "'X':1", "},'A':1"));
    put_made(site, "base", xstrdup("Loot:Child"), nest("{'Parent':'Parent',", "'Y':2", "},'B':2"));
    put_made(site, "a", xstrdup("Loot:Child.patch"), nest("{", "'X':null", "},'A':3"));
    char *expected = nest("{", "'Y':2", "},'A':3,'B':2");
    assert_value(site, "Loot:Child", expected);
    free(expected);
    site_free(site);
}

TEST(a_patch_stands_on_the_last_good_one_below_many_others)
{
    struct site *site = site_new("");
    site_put(site, "base", "Block:Door", "{'N':[],'States':{'Open':{'Parent':'Empty'}}}");
    for (int i = 0; i < 300; i++)
        put_made(site, "a", xformat("Block:%03d/Door.patch", i),
                 xformat("{%s'States':{'Open':{'N++':[%d]}}}",
                         i % 100 == 50 ? ""
                         : i % 2       ? "'$Requires':'No:Pack',"
                                       : "'N+':1,",
                         i));
    assert_value(site, "Block:*Door_States_Open", "{'N':[50,150,250]}");
    site_put(site, "a", "Block:150/Door.patch", NULL);
    assert_value(site, "Block:*Door_States_Open", "{'N':[50,250]}");
    site_assert_equal_to_cold(site);
    site_free(site);
}

TEST(many_elements_are_matched_within_the_limit_on_searching)
{
    struct site *site = site_new("");
    put_made(site, "base", xstrdup("Loot:Ore"), repeat("{'L':[", "{'Id':%d}", 10000, "]}"));
    put_made(site, "a", xstrdup("Loot:Ore.patch"),
             repeat("{'L':[", "{'$Match':'Id','Id':%d,'N':1}", 10000, "]}"));
    char *expected = repeat("{'L':[", "{'Id':%d,'N':1}", 10000, "]}");
    assert_value(site, "Loot:Ore", expected);
    free(expected);
    site_free(site);
}

TEST(patches_past_a_thousand_share_the_room_of_outsized_values)
{
    struct site *site = site_new("limits: {inherited_bytes: 1MiB}\n");
    site_put(site, "base", "Loot:Small", "{}");
    put_made(site, "base", xstrdup("Loot:Large"), xformat("{'Text':'%0200d'}", 0));
    for (int i = 1; i <= 1002; i++) {
        put_made(site, "a", xformat("Loot:%04d/Small.patch", i), xformat("{'N':%d}", i));
        put_made(site, "a", xformat("Loot:%04d/Large.patch", i), xformat("{'N':%d}", i));
    }
    assert_value(site, "Loot:Small", "{'N':1002}");
    assert_contains(site_value(site, "Loot:Large"), "'N':1000}");
    assert_problems(site, "limit Loot:Large, limit Loot:Large");
    site_free(site);
}

TEST(large_copies_that_fail_meet_the_limit_too)
{
    struct site *site = site_new("limits: {inherited_bytes: 8MiB}\n");
    put_made(site, "base", xstrdup("Block:Large"), xformat("{'Text':'%0300000d'}", 0));
    for (int i = 0; i < 20; i++)
        put_made(site, "base", xformat("Block:B%d", i),
                 xstrdup("{'Parent':'Large','Sound':'Absent'}"));
    assert_contains(site_problems(site), "limit Block:B");
    assert_in_range(count_errors(site), 2, 10);
    site_free(site);
}

TEST(a_tag_group_with_a_long_name_has_few_values)
{
    struct site *site = site_new("");
    char *longest = xformat("{'Tags':{'%0256d':[", 0);
    char *longer = xformat("{'Tags':{'%0257d':[", 0);
    put_made(site, "base", xstrdup("Loot:Short"), repeat(longest, "'t%d'", 100, "]}}"));
    put_made(site, "base", xstrdup("Loot:Few"), repeat(longer, "'t%d'", 32, "]}}"));
    put_made(site, "base", xstrdup("Loot:Many"), repeat(longer, "'t%d'", 33, "]}}"));
    assert_problems(site, "limit Loot:Many");
    free(longest);
    free(longer);
    site_free(site);
}

static void put_scene(struct site *site, int number, int sub_scene)
{
    put_made(site, "base", xformat("Scene:S%d", number),
             xformat("scene: {entities: [{name: a}, {components: {SceneRoot: {scene_path: S%d}}}]}",
                     sub_scene));
}

TEST(each_scene_of_a_long_cycle_fails_and_none_that_only_leads_to_it)
{
    struct site *site = site_new("  Scene: {path: Scenes, extension: .hvescn}\n");
    for (int i = 0; i < 300; i++)
        put_scene(site, i, i < 299 ? i + 1 : 100);
    assert_int_equal(count_errors(site), 200);
    assert_non_null(site_entry(site, "Scene:S99")->served);
    assert_null(site_entry(site, "Scene:S100")->served);
    site_put(site, "base", "Scene:S299", "scene: {entities: []}");
    assert_problems(site, "");
    site_free(site);
}

TEST(a_store_may_have_many_field_rules)
{
    char *store = repeat("  Wide: {path: Wide, fields: {", "F%d: {ref: Sound}", 100, "}}\n");
    struct site *site = site_new(store);
    site_put(site, "base", "Wide:Ruled", "{'F99':'Absent'}");
    site_put(site, "base", "Wide:Free", "{'F100':'Absent'}");
    assert_problems(site, "ref-missing Wide:Ruled");
    free(store);
    site_free(site);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_many_states_takes_the_tags_of_its_container),
        cmocka_unit_test(a_deep_value_is_merged_and_patched_at_each_level),
        cmocka_unit_test(a_patch_stands_on_the_last_good_one_below_many_others),
        cmocka_unit_test(many_elements_are_matched_within_the_limit_on_searching),
        cmocka_unit_test(patches_past_a_thousand_share_the_room_of_outsized_values),
        cmocka_unit_test(large_copies_that_fail_meet_the_limit_too),
        cmocka_unit_test(a_tag_group_with_a_long_name_has_few_values),
        cmocka_unit_test(each_scene_of_a_long_cycle_fails_and_none_that_only_leads_to_it),
        cmocka_unit_test(a_store_may_have_many_field_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
