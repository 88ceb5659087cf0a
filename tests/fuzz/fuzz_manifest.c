/* manifest.json, and its own version against each range that it names. */
#include "codecs/model/version.h"
#include "packs/manifest_rules.h"
#include "tests/fuzz/targets.h"

void fuzz_manifest(struct text input)
{
    problem_list problems = { 0 };
    struct version version;
    struct manifest *manifest = manifest_decode(input, (struct json_dialect){ 32 }, "m", &problems);
    REQUIRE(manifest || problems.count);
    if (manifest && manifest->version && version_parse(text_of(manifest->version), &version)) {
        REQUIRE(version_compare(&version, &version) == 0);
        list_each (relation, &manifest->relations)
            version_in_range(&version, text_of(relation->range));
    }
    if (manifest)
        manifest_judge(manifest, input.length % 2, &problems);
    shared_unref(manifest);
    shared_list_clear(&problems);
}
