#include "codecs/formats.h"
#include "codecs/media/import/importers.h"
#include "tests/support/site.h"

TEST(a_store_reads_its_files_in_the_format_of_its_extension)
{
    struct site *site = site_new("  Scene: {path: Scenes, extension: .HVESCN}\n"
                                 "  Model: {path: Models, extension: .blockymodel}\n");
    site_put(site, "base", "Scene:Inn", "scene: {entities: []}");
    site_put(site, "base", "Model:Inn", "scene: {entities: []}");
    site_put(site, "base", "Model:Door", "{'Width':2}");
    assert_value(site, "Scene:Inn", "{'scene':{'entities':[]}}");
    assert_value(site, "Model:Door", "{'Width':2}");
    assert_problems(site, "syntax Model:Inn");
    site_free(site);
}

TEST(a_format_checks_the_resolved_value_and_adds_its_field_rules)
{
    struct site *site = site_new("  Scene: {path: Scenes, extension: .hvescn}\n");
    site_put(site, "base", "Scene:A", "scene: {entities: 3}");
    site_put(site, "base", "Scene:B",
             "scene: {entities: [{name: a}, {components: {SceneRoot: {scene_path: Gone}}}]}");
    assert_problems(site, "schema Scene:A, ref-missing Scene:B");
    site_free(site);
}

TEST(a_format_names_the_importer_of_its_files)
{
    assert_string_equal(format_for_path(TEXT("Levels/Inn.hvescn"))->language, "yaml");
    assert_string_equal(importer_for_path(TEXT("Levels/Inn.hvescn"))->name, "scene");
    assert_null(importer_for_path(TEXT("Levels/Inn.json")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_reads_its_files_in_the_format_of_its_extension),
        cmocka_unit_test(a_format_checks_the_resolved_value_and_adds_its_field_rules),
        cmocka_unit_test(a_format_names_the_importer_of_its_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
