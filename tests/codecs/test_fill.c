/* JSON here is written with single quotes. */
#include "codecs/json/decode.h"
#include "codecs/schema/fill.h"
#include "tests/support/check.h"

static struct blob *parse(const char *json)
{
    char *quoted = xstrdup(json);
    for (char *at = quoted; (at = strchr(at, '\''));)
        *at = '"';
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    assert_true(json_decode(text_of(quoted),
                            (struct json_dialect){ .max_depth = 256, .accepts_any_value = true },
                            (struct place){ 0 }, &document, &problems));
    shared_list_clear(&problems);
    free(quoted);
    return document.json;
}

static struct schema *compile(const char *json)
{
    struct error error = { 0 };
    struct blob *text = parse(json);
    struct schema *schema = schema_compile(
        &(struct schema_source){ .name = "s.json", .path = "/s.json", .bytes = blob_text(text) },
        &error);
    if (!schema)
        fail_msg("%s", error.message);
    shared_unref(text);
    return schema;
}

/* Its warnings and its error, a line each. */
static struct buffer prepare(const struct schema *schema)
{
    struct buffer said = { 0 };
    struct error error = { 0 };
    string_list misfits = { 0 };
    bool ok = schema_prepare_defaults(schema, &misfits, &error);
    list_each (misfit, &misfits)
        buffer_format(&said, "warning: %s\n", *misfit);
    if (!ok)
        buffer_format(&said, "error: %s\n", error.message);
    string_list_clear(&misfits);
    error_clear(&error);
    return said;
}

/* The filled value, and then whatever is wrong with it. */
static void assert_filled(const char *schema_json, const char *json, const char *expected)
{
    struct schema *schema = compile(schema_json);
    struct blob *value = parse(json);
    struct buffer out = prepare(schema);
    out.length = 0;
    violation_list violations = { 0 };
    struct fill_result result =
        schema_fill(schema, blob_text(value), &(struct fill_options){ .max_bytes = 100000 }, &out);
    if (result.status == FILL_DONE)
        schema_validate(schema, buffer_text(&out), &violations);
    else
        out.length = 0;
    buffer_format(&out, "%s%s%s",
                  result.status == FILL_TOO_LARGE ? "too large"
                  : result.status == FILL_GAVE_UP ? "gave up"
                                                  : "",
                  violations.count ? " invalid" : "", result.inexact ? " inexact" : "");
    for (char *at = (char *)buffer_string(&out); (at = strchr(at, '"'));)
        *at = '\'';
    assert_buffer(&out, expected);
    violations_clear(&violations);
    shared_unref(value);
    shared_unref(schema);
}

/* With an empty complaint, there must be none. */
static void assert_complaint(const char *schema_json, const char *complaint)
{
    struct schema *schema = compile(schema_json);
    struct buffer said = prepare(schema);
    assert_int_equal(!said.length, !*complaint);
    if (*complaint)
        assert_contains(buffer_string(&said), complaint);
    buffer_clear(&said);
    shared_unref(schema);
}

TEST(only_an_absent_member_takes_its_default)
{
    const char *schema = "{'properties':{'A':{'default':1},'B':{'default':null},'C':{},"
                         "'In':{'properties':{'D':{'default':[]}}}}}";
    assert_filled(schema, "{}", "{'A':1,'B':null}");
    assert_filled(schema, "{'Z':0,'B':2,'A':null}", "{'Z':0,'B':2,'A':null}");
    assert_filled(schema, "{'In':{}}", "{'In':{'D':[]},'A':1,'B':null}");
    assert_filled(schema, "{'In':[]}", "{'In':[],'A':1,'B':null}");
    assert_filled("{'required':['A'],'properties':{'A':{'default':1}}}", "{}", "{'A':1}");
}

TEST(a_default_is_filled_in_itself)
{
    assert_filled("{'properties':{'In':{'default':{'A':2.0},'properties':{"
                  "'A':{'type':'integer','default':1},'B':{'default':3}}}}}",
                  "{}", "{'In':{'A':2,'B':3}}");
}

TEST(each_part_meets_the_subschemas_that_validate_it)
{
    assert_filled("{'properties':{'P':{}},'patternProperties':{'^x':{'type':'integer'},"
                  "'y$':{'properties':{'Y':{'default':1}}}},"
                  "'additionalProperties':{'properties':{'More':{'default':1}}}}",
                  "{'P':{},'x':1.0,'y':{},'z':{}}", "{'P':{},'x':1,'y':{'Y':1},'z':{'More':1}}");
    assert_filled("{'allOf':[{'properties':{'A':{}}}],'unevaluatedProperties':{'type':'integer'}}",
                  "{'A':1.0,'B':1.0}", "{'A':1.0,'B':1}");
    assert_filled("{'prefixItems':[{}],'items':{'type':'integer'}}", "[1.0,2.0]", "[1.0,2]");
    assert_filled("{'prefixItems':[{}],'unevaluatedItems':{'type':'integer'}}", "[1.0,2.0]",
                  "[1.0,2]");
    assert_filled("{'not':{'required':['B'],'properties':{'A':{'default':1}}},"
                  "'if':{'properties':{'C':{'default':1}}}}",
                  "{}", "{}");
}

TEST(a_tuple_grows_as_far_as_it_has_defaults)
{
    const char *schema = "{'prefixItems':[{},{'default':2},{'default':3},{},{'default':5}]}";
    assert_filled(schema, "[]", "[]");
    assert_filled(schema, "[1]", "[1,2,3]");
    assert_filled(schema, "[0,0,0,0]", "[0,0,0,0,5]");
    assert_filled("{'items':{'default':1}}", "[]", "[]");
    assert_filled("{'items':[{'default':1}],'additionalItems':{'default':2}}", "[]", "[1]");
}

TEST(the_nearer_and_the_later_default_wins)
{
    assert_filled("{'$ref':'#/$defs/base','properties':{'A':{'default':'own'}},"
                  "'allOf':[{'properties':{'B':{'default':'first'}}},"
                  "{'properties':{'B':{'default':'second'}}}],"
                  "'$defs':{'n':{'default':'n'},'base':{'properties':{'A':{'default':'base'},"
                  "'C':{'$ref':'#/$defs/n'},'D':{'$ref':'#/$defs/n','default':'beside'}}}}}",
                  "{}", "{'A':'own','C':'n','D':'beside','B':'second'}");
    assert_filled("{'$schema':'http://json-schema.org/draft-07/schema#','definitions':{'n':{}},"
                  "'properties':{'A':{'$ref':'#/definitions/n','default':1}}}",
                  "{}", "{'A':1}");
}

TEST(a_dynamic_reference_goes_to_the_outermost_anchor)
{
    assert_filled("{'$id':'outer','$dynamicAnchor':'n','$ref':'tree','properties':{'A':{"
                  "'default':1}},'$defs':{'t':{'$id':'tree','$dynamicAnchor':'n',"
                  "'properties':{'Next':{'$dynamicRef':'#n'}}}}}",
                  "{'Next':{}}", "{'Next':{'A':1},'A':1}");
}

TEST(a_condition_sees_the_defaults_around_it_and_its_branch_overrides_them)
{
    const char *schema = "{'properties':{'Speed':{'default':1},'In':{'default':{},'properties':{"
                         "'Kind':{'default':'Fast'}}}},"
                         "'if':{'properties':{'In':{'required':['Kind'],'properties':{'Kind':{"
                         "'const':'Fast'}}}}},'then':{'properties':{'Speed':{'default':9}}},"
                         "'else':{'properties':{'In':{'properties':{'Slow':{'default':true}}}}}}";
    assert_filled(schema, "{}", "{'Speed':9,'In':{'Kind':'Fast'}}");
    assert_filled(schema, "{'In':{'Kind':'X'}}", "{'In':{'Kind':'X','Slow':true},'Speed':1}");
    const char *dependent = "{'dependentSchemas':{'A':{'properties':{'B':{'default':1}}}}}";
    assert_filled(dependent, "{}", "{}");
    assert_filled(dependent, "{'A':0}", "{'A':0,'B':1}");
}

#define SHAPES                                                                                   \
    "[{'required':['Type','Size'],'properties':{'Type':{'const':'Box'},'Size':{'default':1}}},"  \
    "{'required':['Type','Radius'],'properties':{'Type':{'const':'Ball'},'Radius':{'default':2}" \
    ",'Bad':false}}]"

TEST(a_union_gives_the_defaults_of_one_branch)
{
    assert_filled("{'oneOf':" SHAPES "}", "{'Type':'Ball'}", "{'Type':'Ball','Radius':2}");
    assert_filled("{'oneOf':" SHAPES "}", "{}", "{} invalid");
    assert_filled("{'oneOf':" SHAPES "}", "{'Type':'Ball','Bad':1}",
                  "{'Type':'Ball','Bad':1,'Radius':2} invalid");
    assert_filled("{'properties':{'Type':{'default':'Box'}},'anyOf':" SHAPES "}", "{}",
                  "{'Type':'Box','Size':1}");
    assert_filled("{'anyOf':[{'type':'null'},{'properties':{'A':{'default':1}}},"
                  "{'properties':{'B':{'default':1}}}]}",
                  "{}", "{'A':1}");
}

#define UNTAGGED                                                  \
    "[{'required':['Size'],'properties':{'Size':{'default':1}}}," \
    "{'required':['Radius'],'properties':{'Radius':{'default':2},'Round':{'default':true}}}]"

TEST(a_branch_that_fits_as_it_is_comes_before_one_that_its_defaults_would_mend)
{
    assert_filled("{'oneOf':" UNTAGGED "}", "{'Radius':5}", "{'Radius':5,'Round':true}");
    assert_filled("{'anyOf':" UNTAGGED "}", "{'Radius':5}", "{'Radius':5,'Round':true}");
    assert_filled("{'anyOf':" UNTAGGED "}", "{}", "{'Size':1}");
    assert_filled("{'oneOf':" UNTAGGED "}", "{}", "{} invalid");
    assert_filled("{'oneOf':[{'required':['A']},{'required':['B'],'properties':{'B':{"
                  "'default':1}}}]}",
                  "{}", "{'B':1}");
}

TEST(a_number_becomes_an_integer_only_where_no_other_is_allowed)
{
    assert_filled("{'items':{'type':'integer'}}", "[12.0,1.2e1,-0.0,-3.0,7,1e15]",
                  "[12,12,0,-3,7,1000000000000000]");
    assert_filled("{'type':'integer'}", "1.5", "1.5 invalid");
    assert_filled("{'items':{'type':['integer','null']}}", "[1.0,null]", "[1,null]");
    assert_filled("{'items':{'type':['integer','number']}}", "[1.0,1]", "[1.0,1]");
    assert_filled("{'type':'number','allOf':[{'type':'integer'}]}", "1.0", "1");
    assert_filled("{'anyOf':[{'type':'integer'},{'type':'string'}]}", "1.0", "1");
    assert_filled("{'items':{'anyOf':[{'type':'integer'},{'maximum':1}]}}", "[1.0,2.0]", "[1.0,2]");
    assert_filled("{'items':{'if':{'minimum':2},'then':{'type':'integer'}}}", "[1.0,2.0]",
                  "[1.0,2]");
    assert_filled("{'enum':[1,2]}", "1.0", "1.0");
}

TEST(a_number_that_may_have_been_rounded_is_left)
{
    const char *schema = "{'type':'integer'}";
    assert_filled(schema, "9007199254740991.0", "9007199254740991");
    assert_filled(schema, "9007199254740993.0", "9007199254740992.0 inexact");
    assert_filled(schema, "-1e300", "-1e300 inexact");
    assert_filled(schema, "9223372036854775807", "9223372036854775807");
    assert_filled("{'anyOf':[{'required':['X'],'properties':{'A':{'items':{'type':'integer'}}}},"
                  "{'required':['B'],'properties':{'B':{'default':1}}}]}",
                  "{'A':[1e300]}", "{'A':[1e300],'B':1}");
}

TEST(a_default_that_would_contain_itself_is_not_used)
{
    const char *tree = "{'default':{},'properties':{'N':{'default':1},'Left':{'$ref':'#'}}}";
    assert_filled(
        "{'properties':{'A':{'default':{},'properties':{'B':{'default':{},'$ref':'#'}}}}}", "{}",
        "{}");
    assert_filled(tree, "{'Left':{}}", "{'Left':{'N':1},'N':1}");
    assert_filled("{'properties':{'Kids':{'default':[],'items':{'$ref':'#'}}}}", "{'Kids':[{}]}",
                  "{'Kids':[{'Kids':[]}]}");
    assert_complaint(tree, "");
}

/* Each level can be told only with its branch's defaults. Done afresh, that is 4^40 passes. */
TEST(a_recursive_union_does_not_multiply_the_work)
{
    struct buffer value = { 0 };
    struct buffer expected = { 0 };
    for (int level = 0; level < 40; level++)
        buffer_add_string(&value, "{'Next':");
    buffer_add(&expected, buffer_text(&value));
    buffer_add_string(&value, "{}");
    buffer_add_string(&expected, "{'B':1}");
    for (int level = 0; level < 40; level++) {
        buffer_add_string(&value, "}");
        buffer_add_string(&expected, ",'B':1}");
    }
    assert_filled("{'properties':{'Next':{'$ref':'#'}},'oneOf':[{'required':['A']},"
                  "{'required':['B'],'properties':{'B':{'default':1}}}]}",
                  buffer_string(&value), buffer_string(&expected));
    buffer_clear(&value);
    buffer_clear(&expected);
}

TEST(defaults_that_multiply_and_schemas_that_loop_are_stopped)
{
    struct buffer schema = { 0 };
    buffer_add_string(&schema, "{'$ref':'#/$defs/0','$defs':{");
    for (int level = 0; level < 60; level++)
        buffer_format(&schema,
                      "'%d':{'default':{},'properties':{'A':{'$ref':'#/$defs/%d'},"
                      "'B':{'$ref':'#/$defs/%d'}}},",
                      level, level + 1, level + 1);
    buffer_format(&schema, "'60':{'default':'%01000d'}}}", 0);
    assert_filled(buffer_string(&schema), "{}", "too large");
    assert_complaint(buffer_string(&schema), "limit: the defaults come to more than");
    assert_filled("{'$ref':'#'}", "{}", "gave up");
    assert_filled("{'anyOf':[{'$ref':'#'},{}]}", "1.0", "gave up");
    assert_complaint("{'properties':{'A':{'$ref':'#/properties/A'}}}", "the schema loops");
    buffer_clear(&schema);
}

TEST(a_default_that_breaks_its_own_subschema_is_found_in_the_schema)
{
    assert_complaint(
        "{'properties':{'A':{'type':'string','default':null}}}",
        "warning: s.json:1:47: this default must be a string, not null (for the member A)");
    assert_complaint("{'properties':{'A':{'type':'string','default':1}}}", "error: s.json:1:47: ");
    assert_complaint("{'items':{'prefixItems':[{'default':{'N':[-1]},'properties':{'N':{'items':{"
                     "'minimum':0}}}}]}}",
                     "N[0] in this default must be at least 0");
    assert_complaint("{'type':'object','default':5,'$defs':{'unused':{'properties':{'A':{"
                     "'default':1,'const':2}}}},'properties':{'B':{'default':{},'minProperties':1,"
                     "'properties':{'C':{'default':1}}}}}",
                     "");
}

TEST(a_default_that_is_null_or_out_of_bounds_is_not_used_but_can_be_overridden)
{
    const char *schema =
        "{'properties':{'In':{'default':{},'properties':{'Most':{'default':-1,'minimum':1},"
        "'Name':{'type':'string','default':null},'N':{'$ref':'#/$defs/n'},"
        "'Narrow':{'$ref':'#/$defs/n','minimum':1}}}},'$defs':{'n':{'default':0}},"
        "'dependentSchemas':{'Big':{'properties':{'In':{'properties':{'Most':{'default':9}}}}}}}";
    assert_filled(schema, "{}", "{'In':{'N':0}}");
    assert_filled(schema, "{'Big':1}", "{'Big':1,'In':{'Most':9,'N':0}}");
}

TEST(a_member_that_is_forbidden_takes_no_default)
{
    const char *schema = "{'properties':{'Fuel':{'default':1}},'if':{'required':['Cold']},"
                         "'then':{'properties':{'Fuel':false}}}";
    assert_filled(schema, "{}", "{'Fuel':1}");
    assert_filled(schema, "{'Cold':true}", "{'Cold':true}");
}

TEST(an_absent_member_takes_the_default_that_the_branches_of_its_union_agree_on)
{
    assert_filled("{'$defs':{'f':{'anyOf':[{'type':'integer','default':1.0},{'type':'string'}]}},"
                  "'properties':{'A':{'$ref':'#/$defs/f'},"
                  "'B':{'oneOf':[{'type':'null'},{'$ref':'#/$defs/f'}]},"
                  "'Own':{'$ref':'#/$defs/f','default':2},"
                  "'Same':{'anyOf':[{'default':3},{'default':3}]},"
                  "'Split':{'anyOf':[{'default':3},{'default':4}]}}}",
                  "{}", "{'A':1,'B':1,'Own':2,'Same':3}");
    assert_filled("{'default':{},'properties':{'Next':{'anyOf':[{'$ref':'#'},{'type':'null'}]}}}",
                  "{}", "{}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_absent_member_takes_its_default),
        cmocka_unit_test(a_default_is_filled_in_itself),
        cmocka_unit_test(each_part_meets_the_subschemas_that_validate_it),
        cmocka_unit_test(a_tuple_grows_as_far_as_it_has_defaults),
        cmocka_unit_test(the_nearer_and_the_later_default_wins),
        cmocka_unit_test(a_dynamic_reference_goes_to_the_outermost_anchor),
        cmocka_unit_test(a_condition_sees_the_defaults_around_it_and_its_branch_overrides_them),
        cmocka_unit_test(a_union_gives_the_defaults_of_one_branch),
        cmocka_unit_test(a_branch_that_fits_as_it_is_comes_before_one_that_its_defaults_would_mend),
        cmocka_unit_test(a_number_becomes_an_integer_only_where_no_other_is_allowed),
        cmocka_unit_test(a_number_that_may_have_been_rounded_is_left),
        cmocka_unit_test(a_default_that_would_contain_itself_is_not_used),
        cmocka_unit_test(a_recursive_union_does_not_multiply_the_work),
        cmocka_unit_test(defaults_that_multiply_and_schemas_that_loop_are_stopped),
        cmocka_unit_test(a_default_that_breaks_its_own_subschema_is_found_in_the_schema),
        cmocka_unit_test(a_default_that_is_null_or_out_of_bounds_is_not_used_but_can_be_overridden),
        cmocka_unit_test(a_member_that_is_forbidden_takes_no_default),
        cmocka_unit_test(
            an_absent_member_takes_the_default_that_the_branches_of_its_union_agree_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
