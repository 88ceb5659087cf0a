/* Under `patch_rules: mods`, a build patches again only the targets that it thinks are affected.
 * These hold it against a cold build. */
#include "codecs/json/scan.h"
#include "store/checks/check.h"
#include "store/patches/patchwork.h"
#include "store/questions/questions.h"
#include "tests/support/site.h"

#define PICK(seed, ...) \
    ((const char *[]){  \
        __VA_ARGS__ })[random_below(seed, COUNT_OF(((const char *[]){ __VA_ARGS__ })))]

static const char *pick_shared_member(uint64_t *seed)
{
    return PICK(seed, "'N':1", "'N':2", "'L':[1,{'Id':1}]", "'Parent':'A'", "'Parent':'B'",
                "'Parent':'super'", "'States':{'X':{'N':3}}", "'Block':{'Loot':{}}",
                "'Recipe':{'Count':2}", "'Uses':['Gone']", "'States':{'Y':'*A_States_X'}",
                "'Tags':{'T':['x']}");
}

static const char *pick_patch_member(uint64_t *seed)
{
    return PICK(seed, "'L+':[2]", "'L++':[{'$Match':'Id','Id':1,'M':1}]", "'Recipe':null",
                "'Parent':null", "'States':{'X':null}", "'V#':'$S.V + 1'", "'$Requires':'$G'",
                "'$Requires':'-$G'", "'$Import':'B'", "'$Import':'Server/Own/T.json'",
                "'$Priority':-1", "'$Priority':1000000000");
}

static void edit_at_random(struct site *site, uint64_t *seed)
{
    if (!random_below(seed, 30)) {
        char **first = &site->packs.items[random_below(seed, 2)];
        char *swapped = first[0];
        first[0] = first[1];
        first[1] = swapped;
        return;
    }
    const char *path =
        PICK(seed, "Server/Items/A.json", "Server/Items/B.json", "Server/Items/x/a.json",
             "Server/Items/A.patch", "Server/Items/x/B.patch", "Server/Items/B.put",
             "Server/Items/C.put", "Server/Items/x/all.batch", "Server/all.batch", "Globals.vars",
             "Server/S.vars", "Server/Own/T.json", "Server/Own/T.put", "Server/Own/T.patch",
             "Server/Patch/P.json", "Server/Blocks/A.patch");
    struct buffer json = { 0 };
    if (strstr(path, ".vars"))
        buffer_add_string(&json, PICK(seed, "{'G':1}", "{'G':0,'V':2}", "{'V':'$G * 3'}"));
    else if (strstr(path, "Patch/"))
        buffer_format(&json, "{'_BaseAssetPath':'Server/%s.json',%s}",
                      PICK(seed, "Items/A", "Items/**", "Own/?"), pick_shared_member(seed));
    else if (strstr(path, ".json"))
        buffer_format(&json, "{'O':0,%s}", pick_shared_member(seed));
    else
        buffer_format(&json, "{%s,%s}", pick_shared_member(seed), pick_patch_member(seed));
    size_t fate = random_below(seed, 12);
    json.length -= fate == 0;
    site_put_file(site, PICK(seed, "base", "a", "b"), path,
                  fate >= 7 ? NULL : buffer_string(&json));
    buffer_clear(&json);
}

static char *answer(question *asked, const struct registry *registry, const char *address)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    struct text argument = text_of(address);
    asked(registry, &argument, 1, &json, &error);
    error_clear(&error);
    return buffer_take(&json);
}

static const char *patched_document(const struct registry *registry)
{
    const struct patch_target *target = patchwork_find_path(registry, TEXT("Server/Own/T.json"));
    return target && target->document ? target->placed.json->data : "none";
}

static bool ask_conflicts(const struct registry *registry, const struct text *arguments,
                          size_t count, struct buffer *json, struct error *error)
{
    (void)arguments;
    (void)count;
    (void)error;
    entry_list entries = { 0 };
    registry_list(registry, &entries);
    put_conflicts(json, registry, &entries);
    list_clear(&entries);
    return true;
}

static void assert_equal_to_cold(struct site *site)
{
    static question *const questions[] = { ask_explain, ask_layers, ask_conflicts };
    site_assert_equal_to_cold(site);
    struct registry *cold = site_build_cold(site);
    assert_string_equal(patched_document(site->registry), patched_document(cold));
    for (size_t i = 0; i < 2 * COUNT_OF(questions); i++) {
        const char *address = i % 2 ? "Item:A" : "Item:*B_States_X";
        char *live_text = answer(questions[i / 2], site->registry, address);
        char *cold_text = answer(questions[i / 2], cold, address);
        assert_string_equal(live_text, cold_text);
        free(live_text);
        free(cold_text);
    }
    shared_unref(cold);
}

static void assert_same_once_all_is_well(struct site *site)
{
    bool is_broken = site->registry->problem_counts[SEVERITY_ERROR];
    list_each (document, &site->documents)
        is_broken = is_broken || !(*document)->json.json;
    free(answer(ask_explain, site->registry, "Item:A"));
    free(answer(ask_layers, site->registry, "Item:B"));
    free(answer(ask_conflicts, site->registry, ""));
    if (!is_broken)
        assert_equal_to_cold(site);
}

static void remove_everything(struct site *site)
{
    list_each (document, &site->documents)
        list_add(&site->edits.documents_retired, *document);
    site->documents.count = 0;
    for (; site->sources.count > 2; site->sources.count--)
        list_add(&site->edits.retired, site->sources.items[site->sources.count - 1]);
    const struct registry *registry = site_commit(site);
    const struct patchwork *work = registry->patchwork;
    assert_int_equal(registry->served_count, 2);
    assert_int_equal(registry->documents.count + registry->referrers.count +
                         registry->with_problems.count + registry->pack_problems.count,
                     0);
    assert_int_equal(work->files.count + work->targets.count + work->needed_by.count +
                         work->variables.count + work->cost,
                     0);
}

static void run_edits(const char *settings, uint64_t seed, void (*verify)(struct site *site))
{
    for (int run = 0; run < 12; run++) {
        struct site *site = site_new(settings);
        site_put_file(site, "base", "Server/Items/D.patch", "{}");
        for (int round = 0; round < 30; round++) {
            for (size_t edits = 1 + random_below(&seed, 3); edits--;)
                edit_at_random(site, &seed);
            site_commit(site);
            verify(site);
        }
        remove_everything(site);
        site_free(site);
    }
}

TEST(after_any_edits_a_dropping_registry_equals_a_cold_one)
{
    run_edits("patch_rules: mods\non_error: drop", 1, assert_equal_to_cold);
}

TEST(and_so_does_a_partial_one)
{
    run_edits("patch_rules: mods\non_error: drop\npartial: true", 2, assert_equal_to_cold);
}

TEST(a_keeping_registry_equals_a_cold_one_while_nothing_is_broken)
{
    run_edits("patch_rules: mods\npartial: true", 3, assert_same_once_all_is_well);
}

TEST(a_broken_file_of_any_kind_leaves_its_last_good_effect)
{
    static const char *const files[][2] = {
        { "Server/Items/A.json", "{'N':1}" }, { "Server/Items/A.patch", "{'V#':'$S.V'}" },
        { "Server/all.batch", "{'B':1}" },    { "Server/S.vars", "{'V':'$G'}" },
        { "Globals.vars", "{'G':2}" },
    };
    struct site *site = site_new("patch_rules: mods");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        site_put_file(site, "base", files[i][0], files[i][1]);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_value(site, "Item:A", "{'N':1,'B':1,'V':2}");
        site_put_file(site, "base", files[i][0], "{");
        assert_value(site, "Item:A", "{'N':1,'B':1,'V':2} stale");
        site_put_file(site, "base", files[i][0], files[i][1]);
    }
    site_put_file(site, "base", "Server/Items/A.json", "{");
    site_commit(site);
    site_put_file(site, "base", "Server/Items/A.patch", NULL);
    assert_value(site, "Item:A", "{'N':1} stale");
    site_free(site);
}

TEST(a_check_sees_a_role_with_its_patches_and_who_wrote_each_part)
{
    struct site *site = site_new("patch_rules: mods\ngame_checks: true");
    site_put_file(site, "base", "Server/NPC/Roles/Moth.json", "{'A':1,\n'B':1}");
    site_put_file(site, "a", "Server/NPC/Roles/Moth.patch", "{\n\n'A':2}");
    site_put_file(site, "b", "Server/NPC/Roles/New.put", "{'$Import':'Server/NPC/Roles/Moth'}");
    struct check check = { .registry = site_commit(site), .rules = site->config->rules };
    const struct document *moth =
        check_find_document(&check, (struct name){ .space = NAME_ROLE, .text = TEXT("Moth") });
    check.patched = check_find_patched(&check, moth);
    check.verdict = table_find(&check.registry->verdicts, TEXT("a/Server/NPC/Roles/Moth.patch"));
    struct text json = blob_text(check.patched->placed.json);
    assert_string_equal(json.data, "{\"A\":2,\"B\":1}");
    assert_int_equal(check_locate(&check, json_member(json, TEXT("A")).data).line, 3);
    assert_int_equal(check_locate(&check, json_member(json, TEXT("B")).data).line, 0);
    const struct document *made =
        check_find_document(&check, (struct name){ .space = NAME_ROLE, .text = TEXT("New") });
    assert_string_equal(document_json(check_find_patched(&check, made)->document).data,
                        "{\"A\":1,\"B\":1}");
    table_clear(&check.needs);
    buffer_clear(&check.scratch);
    site_free(site);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_edits_a_dropping_registry_equals_a_cold_one),
        cmocka_unit_test(and_so_does_a_partial_one),
        cmocka_unit_test(a_keeping_registry_equals_a_cold_one_while_nothing_is_broken),
        cmocka_unit_test(a_broken_file_of_any_kind_leaves_its_last_good_effect),
        cmocka_unit_test(a_check_sees_a_role_with_its_patches_and_who_wrote_each_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
