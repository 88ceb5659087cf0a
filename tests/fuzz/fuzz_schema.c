/* A JSON Schema on the first line, and a value for it on each of the others. */
#include "codecs/asset/typing.h"
#include "codecs/json/compare.h"
#include "codecs/json/decode.h"
#include "tests/fuzz/targets.h"

#include <errno.h>

static int load(void *context, const char *path, struct buffer *out)
{
    (void)context;
    buffer_add_string(out,
                      "{\"$anchor\":\"a\",\"type\":\"array\",\"items\":{\"$ref\":\"s.json\"}}");
    return strcmp(path, "/other.json") == 0 ? 0 : ENOENT;
}

/* Without its defaults, the typed value must be the written one again. */
static void fill(const struct schema *schema, struct text written)
{
    struct buffer typed = { 0 };
    struct buffer rest = { 0 };
    stretch_list defaults = { 0 };
    struct fill_result result = typing_run(&(struct store_type){ .typed = true, .schema = schema },
                                           written, true, 1 << 14, &typed);
    struct text served = typed_or_written(&typed, written);
    REQUIRE(!result.inexact ||
            (result.inexact >= written.data && result.inexact < text_end(written)));
    require_canonical(served);
    typing_list_defaults(&defaults, written, served);
    const char *at = served.data;
    list_each (stretch, &defaults) {
        buffer_add(&rest, text_between(at, stretch->data));
        at = text_end(*stretch);
    }
    buffer_add(&rest, text_between(at, text_end(served)));
    REQUIRE(json_equivalent(buffer_text(&rest), written));
    list_clear(&defaults);
    buffer_clear(&rest);
    buffer_clear(&typed);
}

static void validate(const struct schema *schema, struct text bytes)
{
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    violation_list violations = { 0 };
    if (json_decode(bytes, (struct json_dialect){ 32, .accepts_any_value = true },
                    (struct place){ 0 }, &document, &problems)) {
        schema_validate(schema, blob_text(document.json), &violations);
        fill(schema, blob_text(document.json));
    }
    list_each (violation, &violations)
        REQUIRE(*violation->message && violation->at >= document.json->data &&
                violation->at < text_end(blob_text(document.json)));
    violations_clear(&violations);
    shared_list_clear(&problems);
    json_document_clear(&document);
}

void fuzz_schema(struct text input)
{
    struct error error = { 0 };
    struct schema *schema = schema_compile(
        &(struct schema_source){ "s.json", "/s.json", fuzz_take_line(&input), load }, &error);
    REQUIRE(schema || error.message);
    string_list misfits = { 0 };
    REQUIRE(!schema || schema_prepare_defaults(schema, &misfits, &error) || error.message);
    string_list_clear(&misfits);
    while (schema && input.length)
        validate(schema, fuzz_take_line(&input));
    shared_unref(schema);
    error_clear(&error);
}
