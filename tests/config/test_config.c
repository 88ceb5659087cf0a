#include "config/config.h"
#include "tests/support/check.h"

static struct config *parse(const char *yaml)
{
    struct error error = { 0 };
    struct config *config =
        config_parse(&(struct config_request){ .file = "game/a.yaml" }, text_of(yaml), &error);
    if (!config)
        fail_msg("%s", error.message);
    return config;
}

TEST(paths_are_relative_to_the_file)
{
    struct config *config =
        parse("packs: [./base/, {path: /srv/more, writable: true}]\nmods: mods\nstores: {}");
    assert_string_equal(config->packs.listed.items[0].path, "game/base");
    assert_string_equal(config->packs.listed.items[1].path, "/srv/more");
    assert_true(config->packs.listed.items[1].is_writable);
    assert_string_equal(config->packs.mods.items[0], "game/mods");
    assert_string_equal(config->listen.items[0].place, "game/.assetd/assetd.sock");
    assert_int_equal(config->listen.items[1].port, 7379);
    assert_int_equal(config->rules->limits.file_bytes, 16 << 20);
    shared_unref(config);
}

TEST(numbers_and_strings_are_those_of_yaml)
{
    struct config *config =
        parse("poll_ms: 0x1F\nsettle_ms: 0o17\nlimits: {file_bytes: 0x1B}\nstate: !!str null");
    assert_int_equal(config->poll_ms, 31);
    assert_int_equal(config->settle_ms, 15);
    assert_int_equal(config->rules->limits.file_bytes, 27);
    assert_string_equal(config->state, "game/null");
    shared_unref(config);
}

TEST(stores_load_in_topological_order)
{
    struct config *config = parse("stores:\n"
                                  "  Item: {path: I, loads_after: [block]}\n"
                                  "  Block: {path: B}\n"
                                  "  Sound: {path: S, loads_before: Block}\n");
    struct buffer order = { 0 };
    list_each (type, &config->rules->load_order)
        buffer_format(&order, "%s ", (*type)->name);
    assert_buffer(&order, "Sound Block Item ");
    shared_unref(config);
}

TEST(stores_extend_the_profile)
{
    struct config *config =
        parse("profile: hytale\n"
              "stores:\n"
              "  Station: {path: Rpg/Stations, loads_after: [Item]}\n"
              "  blocktype: {builtin: {Mine: {A: 1, B: '1', C: [yes, 1.50, ~]}}}\n");
    const struct store_type *blocks = ruleset_find(config->rules, TEXT("BlockType"));
    assert_int_equal(config->rules->load_order.count, 99);
    assert_string_equal(blocks->builtins.items[1].key, "Unknown");
    assert_string_equal(blocks->builtins.items[4].json,
                        "{\"A\":1,\"B\":\"1\",\"C\":[\"yes\",1.5,null]}");
    shared_unref(config);
}

TEST(each_mistake_has_its_place_and_a_way_out)
{
    static const char *const cases[][2] = {
        { "partial: true\nmod: [a]",
          "a.yaml:2:1: unknown setting \"mod\"; did you mean \"mods\"?" },
        { "stores:\n  A: {path: A, indxed: true}",
          "2:16: unknown setting \"indxed\"; did you mean \"indexed\"?" },
        { "stores:\n  A: {path: A, indexed: true}",
          "2:3: the indexed store A needs a placeholder" },
        { "stores:\n  A: {path: A, builtin: {Air: {}}, placeholder: Ari}",
          "did you mean \"Air\"?" },
        { "stores:\n  A: {}", "2:3: the store A needs a path" },
        { "stores:\n  A: {path: ../x}", "2:13: path must be a folder inside" },
        { "stores:\n  A: {path: X}\n  B: {path: x}", "3:3: the stores A and B both take" },
        { "stores:\n  A: {path: A}\n  a: {path: B}", "3:3: the store A is given twice" },
        { "stores:\n  'A:B': {path: A}", "2:3: a store's name cannot" },
        { "stores:\n  Block: {path: A, fields: {X: {ref: Blok}}}",
          "no store \"Blok\"; did you mean \"Block\"?" },
        { "stores:\n  A: {path: A, fields: {'X[0]': {ref: A}}}", "is not a field path" },
        { "stores:\n  A: {path: A, fields: {X: {ref: A, file: true}}}", "only one of" },
        { "stores:\n  A: {path: A, fields: {X: {mode: inherit-id}}}", "mode needs contains" },
        { "stores:\n  A: {path: A, fields: {X: {contains: A, mode: inherit-id}}}",
          "needs another store" },
        { "stores:\n  A: {path: A, loads_after: B}\n  B: {path: B, loads_after: A}\n  C: {path: C, "
          "loads_after: B}",
          "A waits for B; B waits for A; C waits for B" },
        { "on_error: ignore", "1:11: on_error must be keep or drop" },
        { "limits: {nesting: 0}", "nesting must be a whole number from 1" },
        { "settle_ms: soon", "settle_ms must be auto or a whole number" },
        { "limits: {file_bytes: lots}", "file_bytes must be a size" },
        { "listen: [7379]", "1:10: \"7379\" is not an address" },
        { "profile: minecraft", "1:10: unknown profile" },
        { "state: a\nstate: b", "2:1: \"state\" is given twice" },
        { "stores:\n\tA: 1", "not tabs" },
        { "state: a\n---\nstate: b", "2:1: a second YAML document" },
        { "state: \u00a0a", "1:8: state has a value that starts with an unusual space" },
        { "publish_password_file: /dev/null", "cannot be a pipe or a device" },
        { "- a", "1:1: the configuration must be a mapping" },
        { "stores: {A: {path: A, builtin: {X: &x {Y: *x}}}}", "limit" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error = { 0 };
        assert_null(config_parse(&(struct config_request){ .file = "a.yaml" }, text_of(cases[i][0]),
                                 &error));
        assert_contains(error.message, cases[i][1]);
        error_clear(&error);
    }
}

TEST(aliases_cannot_explode)
{
    struct buffer yaml = { 0 };
    struct error error = { 0 };
    buffer_add_string(&yaml, "stores: {A: {path: A, builtin: {X: {a0: &a0 [1, 1]");
    for (int i = 1; i < 50; i++)
        buffer_format(&yaml, ", a%d: &a%d [*a%d, *a%d]", i, i, i - 1, i - 1);
    buffer_add_string(&yaml, "}}}}");
    assert_null(config_parse(&(struct config_request){ 0 }, buffer_text(&yaml), &error));
    assert_contains(error.message, "limit: aliases");
    error_clear(&error);
    buffer_clear(&yaml);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_relative_to_the_file),
        cmocka_unit_test(numbers_and_strings_are_those_of_yaml),
        cmocka_unit_test(stores_load_in_topological_order),
        cmocka_unit_test(stores_extend_the_profile),
        cmocka_unit_test(each_mistake_has_its_place_and_a_way_out),
        cmocka_unit_test(aliases_cannot_explode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
