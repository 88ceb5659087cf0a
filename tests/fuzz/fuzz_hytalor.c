/* A source on the first line, and a Hytalor patch for it on the others. */
#include "codecs/json/scan.h"
#include "codecs/patch/hytalor.h"
#include "tests/fuzz/targets.h"

enum {
    MAX_BYTES = 1 << 14,
    MAX_DEPTH = 16,
};

static void apply(const struct hytalor_patch *patch, struct text source, problem_list *problems)
{
    struct hytalor_job job = { .source = source,
                               .target = TEXT("Server/Item/Items/Ore_Tin.json"),
                               .max_bytes = MAX_BYTES,
                               .max_depth = MAX_DEPTH };
    struct buffer result = { 0 };
    size_t count = problems->count;
    bool is_target = false;
    for (size_t i = 0; i < hytalor_target_count(patch); i++)
        is_target |= hytalor_target_matches(patch, i, job.target);
    REQUIRE(is_target == hytalor_targets(patch, job.target));
    if (hytalor_apply(patch, &job, &result, problems)) {
        REQUIRE(is_json_object(buffer_text(&result)) && result.length <= MAX_BYTES);
        require_canonical(buffer_text(&result));
    } else {
        REQUIRE(!result.length && problems->count == count + 1 &&
                problems->items[count]->severity == SEVERITY_ERROR);
    }
    buffer_clear(&result);
}

void fuzz_hytalor(struct text input)
{
    struct json_document source = { 0 };
    struct json_document written = { 0 };
    problem_list problems = { 0 };
    bool is_json =
        json_decode(fuzz_take_line(&input), (struct json_dialect){ .max_depth = MAX_DEPTH },
                    (struct place){ 0 }, &source, &problems);
    shared_list_clear(&problems);
    struct hytalor_patch *patch =
        hytalor_decode(input.data ? input : TEXT(""), TEXT("P.json"), MAX_DEPTH,
                       (struct place){ 0 }, &written, &problems);
    REQUIRE(patch || problems.count);
    if (patch)
        apply(patch, is_json ? blob_text(source.json) : TEXT("{}"), &problems);
    list_each (problem, &problems)
        REQUIRE(!written.json || (*problem)->position.line);
    shared_unref(patch);
    shared_list_clear(&problems);
    json_document_clear(&source);
    json_document_clear(&written);
}
