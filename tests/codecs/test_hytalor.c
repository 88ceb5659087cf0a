/* In the JSON of these tests, ` stands for a double quote. */
#include "codecs/base/shared.h"
#include "codecs/patch/hytalor.h"
#include "tests/support/check.h"

static char *requote(const char *json)
{
    char *copy = xstrdup(json);
    for (char *at = copy; (at = strchr(at, '`'));)
        *at = '"';
    return copy;
}

static struct hytalor_patch *decode(const char *path, const char *json, problem_list *problems)
{
    char *bytes = requote(json);
    struct json_document document = { 0 };
    struct hytalor_patch *patch =
        hytalor_decode(text_of(bytes), text_of(path), 8,
                       (struct place){ .pack = "p", .file = path }, &document, problems);
    json_document_clear(&document);
    free(bytes);
    return patch;
}

/* There is one, whose "LINE:COLUMN severity: message" has the part, or none if that is NULL. */
static void assert_problem(problem_list *problems, const char *part, const char *story)
{
    struct buffer said = { 0 };
    list_each (problem, problems)
        buffer_format(&said, "%u:%u %s: %s\n", (*problem)->position.line,
                      (*problem)->position.column, severity_name((*problem)->severity),
                      (*problem)->message);
    if (problems->count != (part != NULL) || (part && !strstr(buffer_string(&said), part)))
        fail_msg("%.300s says \"%s\", and not \"%s\"", story, buffer_string(&said),
                 part ? part : "");
    buffer_clear(&said);
    shared_list_clear(problems);
}

struct story {
    const char *source;
    const char *members; /* Of the patch, on its second line. */
    const char *result;  /* NULL if the patch fails. */
    const char *problem;
};

static void assert_story(const struct story *story)
{
    problem_list problems = { 0 };
    struct buffer out = { 0 };
    char *json = xformat("{`_BaseAssetPath`:`A.json`,\n%s,`_priority`:1}", story->members);
    char *source = requote(story->source);
    char *result = requote(story->result ? story->result : "");
    struct hytalor_patch *patch = decode("Server/Patch/P.json", json, &problems);
    struct hytalor_job job = {
        .source = text_of(source), .target = TEXT("A.json"), .max_bytes = 1000, .max_depth = 8
    };
    bool ok = patch && hytalor_apply(patch, &job, &out, &problems);
    assert_problem(&problems, story->problem, story->members);
    assert_buffer(&out, result);
    assert_int_equal(ok, story->result != NULL);
    shared_unref(patch);
    free(json);
    free(source);
    free(result);
}

#define assert_stories(stories)                    \
    for (size_t i = 0; i < COUNT_OF(stories); i++) \
    assert_story(&(stories)[i])

TEST(objects_merge_by_name)
{
    static const struct story stories[] = {
        { "{`A`:1,`B`:{`C`:2,`D`:3}}", "`B`:{`D`:4,`E`:5},`A`:null,`$Comment`:`x`",
          "{`A`:null,`B`:{`C`:2,`D`:4,`E`:5},`$Comment`:`x`}" },
        { "{`A`:[1],`B`:{}}", "`A`:{`X`:1},`B`:[2]", "{`A`:{`X`:1},`B`:[2]}" },
        { "{`A`:{},`B`:1}", "`B`:2,`A`:{`_op`:`remove`}", "{`B`:2}" },
        { "{`A`:{},`B`:1}", "`A`:{`_op`:`remove`},`B`:2", "{`B`:1}", "2:22 warning" },
        { "{`A`:1}", "`A`:{`_op`:`remove`}", "{`A`:{`_op`:`remove`}}", "to remove it" },
        { "{`A`:{}}", "`A`:{`_op`:`replace`}", "{`A`:{`_op`:`replace`}}", "2:12 warning" },
        { "{}", "`A`:[{`X`:1}],`B`:{`$Title`:1}", "{`A`:[{`X`:1}],`B`:{`$Title`:1}}" },
        { "{}", "`A`:[{`_op`:`add`,`X`:1},2]", "{`A`:[{`X`:1},2]}" },
        { "{}", "`A`:{`_op`:`remove`},`B`:1", "{`B`:1}", "2:1 warning: in A.json, there is no" },
        { "{}", "`A`:{`N`:1,`L`:[{`_op`:`add`}]}", "{}", "there is no" },
        { "{}", "`A`:{`K`:[],`L`:[{`_op`:`add`}]}", "{`A`:{`K`:[],`L`:[{`_op`:`add`}]}}" },
    };
    assert_stories(stories);
}

#define NUMBERS "{`L`:[0,1,2]}"
#define ROWS "{`L`:[{`I`:1,`K`:`a`},{`I`:2,`K`:`b`},{`I`:3,`K`:`a`}]}"

TEST(the_elements_of_an_array_are_steps)
{
    static const struct story stories[] = {
        { NUMBERS, "`L`:[2,[3],null]", "{`L`:[0,1,2,2,[3],null]}" },
        { NUMBERS, "`L`:[]", NUMBERS },
        { NUMBERS, "`L`:[{`X`:1}]", NUMBERS, "2:6 warning: in A.json, this object is dropped" },
        { NUMBERS, "`L`:[{`_index`:1,`X`:1}]", NUMBERS, "only an object" },
        { NUMBERS, "`L`:[{`_index`:[0,2],`_op`:`replace`,`X`:1}]", "{`L`:[{`X`:1},1,{`X`:1}]}" },
        { NUMBERS, "`L`:[{`_index`:0,`_op`:`remove`},{`_index`:0,`_op`:`remove`}]", "{`L`:[2]}" },
        { NUMBERS, "`L`:[{`_index`:[1,0],`_op`:`remove`}]", "{`L`:[2]}" },
        { NUMBERS, "`L`:[{`_index`:[0,1],`_op`:`remove`}]", "{`L`:[1]}", "goes astray" },
        { NUMBERS, "`L`:[{`_index`:3,`_op`:`remove`}]", NUMBERS, "2:16 warning" },
        { NUMBERS, "`L`:[{`_index`:1,`_op`:`add`,`_value`:9}]", "{`L`:[0,9,1,2]}" },
        { NUMBERS, "`L`:[{`_index`:1,`_op`:`addBefore`,`_value`:9}]", "{`L`:[0,9,1,2]}" },
        { NUMBERS, "`L`:[{`_index`:1,`_op`:`addAfter`,`_value`:9}]", "{`L`:[0,1,9,2]}" },
        { NUMBERS, "`L`:[{`_op`:`addAfter`,`_value`:9}]", "{`L`:[0,1,2,9]}" },
        { NUMBERS, "`L`:[{`_op`:`addBefore`,`_value`:9}]", "{`L`:[9,0,1,2]}" },
        { NUMBERS, "`L`:[{`_index`:7,`_op`:`addBefore`,`_value`:9}]", "{`L`:[0,1,2,9]}" },
        { NUMBERS, "`L`:[{`_op`:`add`,`M`:[{`_op`:`x`}]}]", "{`L`:[0,1,2,{`M`:[{`_op`:`x`}]}]}" },
        { NUMBERS, "`L`:[{`_find`:{`I`:1},`_index`:1,`_op`:`upsert`,`I`:1}]",
          "{`L`:[0,{`I`:1},1,2]}" },
        { NUMBERS, "`L`:[{`_find`:{`I`:1},`_op`:`upsert`,`I`:1}]", "{`L`:[0,1,2,{`I`:1}]}" },
        { ROWS, "`L`:[{`_find`:{`K`:`a`},`_index`:1,`_op`:`upsert`,`I`:9}]",
          "{`L`:[{`I`:9,`K`:`a`},{`I`:2,`K`:`b`},{`I`:3,`K`:`a`}]}" },
        { ROWS, "`L`:[{`_findAll`:{`K`:`a`},`_value`:{`I`:9}}]",
          "{`L`:[{`I`:9,`K`:`a`},{`I`:2,`K`:`b`},{`I`:9,`K`:`a`}]}" },
        { ROWS, "`L`:[{`_find`:{`K`:`a`,`I`:3.0},`_op`:`remove`}]",
          "{`L`:[{`I`:1,`K`:`a`},{`I`:2,`K`:`b`}]}" },
        { ROWS, "`L`:[{`_findAll`:`$[?(@.I > 1)]`,`_op`:`replace`,`_value`:0}]",
          "{`L`:[{`I`:1,`K`:`a`},0,0]}" },
        { "{`L`:[{`M`:[{`I`:1}]},{`M`:[{`I`:2}]}]}",
          "`L`:[{`_findAll`:`$[*]`,`M`:[{`_find`:{`I`:2},`I`:3}]}]",
          "{`L`:[{`M`:[{`I`:1}]},{`M`:[{`I`:3}]}]}" },
        { ROWS, "`L`:[{`_find`:{},`_findAll`:{},`I`:0}]", ROWS, "together" },
        { ROWS, "`L`:[{`_find`:`a`,`I`:0}]", ROWS, "2:15 warning: this selects nothing" },
        { ROWS, "`L`:[{`_index`:0,`_op`:`addafter`}]", ROWS, "did you mean \"addAfter\"" },
        { "{}", "`L`:[{`_op`:`add`,`_indx`:0}]", "{`L`:[{`_indx`:0}]}", "did you mean \"_index\"" },
    };
    assert_stories(stories);
}

TEST(a_query_changes_what_it_matches)
{
    static const struct story stories[] = {
        { ROWS, "`$.L[?(@.K == 'a')].I`:[7]",
          "{`L`:[{`I`:[7],`K`:`a`},{`I`:2,`K`:`b`},{`I`:[7],`K`:`a`}]}" },
        { ROWS, "`$.L[1:]`:{`I`:0}", "{`L`:[{`I`:1,`K`:`a`},{`I`:0,`K`:`b`},{`I`:3,`K`:`a`}]}" },
        { NUMBERS, "`$.L[*]`:{`_op`:`remove`},`$.L[-1]`:{`_op`:`remove`}", "{`L`:[1]}" },
        { "{`A`:1,`B`:2}", "`$.A`:{`_op`:`remove`},`C`:3,`$.C`:4", "{`B`:2,`C`:4}" },
        { "{`A`:[],`B`:[]}", "`$.*`:[{`_op`:`add`,`_value`:1}]", "{`A`:[1],`B`:[]}" },
        { "{`A`:{`A`:1},`B`:{`A`:2}}", "`$..A`:0", "{`A`:0,`B`:{`A`:0}}" },
        { "{`A`:{`A`:1}}", "`A`:{`$.A`:2}", "{`A`:{`A`:2}}" },
        { "{}", "`$.A`:1", "{}", "2:1 warning: in A.json, this query matches nothing" },
        { NUMBERS, "`$.L`:{`A`:1}", NUMBERS, "matches an array" },
        { NUMBERS, "`$.L[?(@ = 1)]`:1", NULL, "2:1 error" },
        { NUMBERS, "`$.L[?(@.sum() > 1)]`:1", NULL, "2:1 warning: the patch is left out" },
        { "{`A`:{}}", "`A`:{`$Title`:1}", NULL, "2:6 error: cannot patch A.json" },
    };
    assert_stories(stories);
}

TEST(a_patch_that_grows_without_end_hits_a_limit)
{
    struct buffer doubling = { 0 };
    buffer_add_string(&doubling, "`L`:[");
    for (int i = 0; i < 60; i++)
        buffer_add_string(&doubling, "{`_findAll`:{},`_op`:`add`},");
    buffer_add_string(&doubling, "0]");
    struct buffer patterns = { 0 };
    for (int i = 0; i < 300; i++)
        buffer_format(&patterns, "%s`$[?(@.A =~ /%d/)]`:1", i ? "," : "", i);
    const struct story stories[] = {
        { ROWS, buffer_string(&doubling), NULL, "too much work" },
        { ROWS, buffer_string(&patterns), NULL, "over 256 patterns" },
        { NUMBERS, "`$..[0]`:[[[[0]]]],`$.L[0][0][0][0]`:[[[[0]]]]", NULL, "limits.nesting" },
        { NUMBERS,
          "`$.L.*`:[0,0,0,0,0,0,0,0,0],`$.L.*.*`:[0,0,0,0,0,0,0,0,0],`$.L.*.*.*`:[0,0,0,0,0,0,0,0,"
          "0]",
          NULL, "limits.file_bytes" },
    };
    assert_stories(stories);
    buffer_clear(&doubling);
    buffer_clear(&patterns);
}

TEST(targets_go_by_path)
{
    static const struct {
        const char *members;
        const char *taken;
        const char *left;
        const char *problem;
    } rows[] = {
        { "`_BaseAssetPath`:`S/A.json`", "S/A.json", "S/a.json" },
        { "`_BaseAssetPath`:[`S/A.json`,`S/?.json`]", "S/é.json", "S/BB.json" },
        { "`_BaseAssetPath`:`S/*.json`", "S/A.json", "S/T/A.json" },
        { "`_BaseAssetPath`:`S/**`", "S/T/A.blockymodel", "S/T/A.png" },
        { "`_BaseAssetPath`:`S/A.*`", "S/A.json", "S/AB.json" },
        { "`_BaseAssetPath`:`S/(A|B)[0-9]+.json`", "S/B12.json", "S/C1.json" },
        { "`_BaseAssetPath`:`S/A.json|T/B.json`", "T/B.json", "S/T/B.json" },
        { "`_BaseAssetPath`:`regex:S/(?!B).*`", "S/A.json", "S/B.json" },
        { "`BaseAssetPath`:`I/*`", "Server/I/A.json", "I/A.json", "deprecated" },
        { "`BaseAssetPath`:`A`,`_BaseAssetPath`:`B.json`", "Server/A.json", "B.json", "wins over" },
        { "`_BaseAssetPath`:[`S/A`,`B.json`]", "B.json", "S/A", "1:20 warning" },
        { "`_BaseAssetPath`:`S/(A.json`", NULL, NULL, "malformed" },
        { "`_BaseAssetPath`:[`A.json`,1]", NULL, NULL, "1:29 error" },
        { "`A`:1,`_baseAssetPath`:`A.json`", NULL, NULL, "1:8 warning: Hytalor ignores" },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        problem_list problems = { 0 };
        char *json = xformat("{%s}", rows[i].members);
        struct hytalor_patch *patch = decode("Server/Patch/P.json", json, &problems);
        assert_problem(&problems, rows[i].problem, json);
        if (rows[i].taken ? !hytalor_targets(patch, text_of(rows[i].taken)) ||
                                hytalor_targets(patch, text_of(rows[i].left))
                          : patch != NULL)
            fail_msg("%s has other targets", json);
        shared_unref(patch);
        free(json);
    }
}

TEST(a_file_has_a_priority_and_may_be_turned_off)
{
    problem_list problems = { 0 };
    const char *json = "\xef\xbb\xbf// Late.\r\n{`_BaseAssetPath`: `*.json`, `_priority`: -3}\r\n";
    struct hytalor_patch *patch = decode("Server/Patch/P.json", json, &problems);
    assert_int_equal(hytalor_priority(patch), -3);
    assert_true(hytalor_has_patterns(patch));
    assert_null(decode("Server/Patch/!P.json", "{", &problems));
    assert_problem(&problems, NULL, json);
    shared_unref(patch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_merge_by_name),
        cmocka_unit_test(the_elements_of_an_array_are_steps),
        cmocka_unit_test(a_query_changes_what_it_matches),
        cmocka_unit_test(a_patch_that_grows_without_end_hits_a_limit),
        cmocka_unit_test(targets_go_by_path),
        cmocka_unit_test(a_file_has_a_priority_and_may_be_turned_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
