/* A JSON Schema on the first line, and a value for it on each of the others. */
#include "codecs/json/decode.h"
#include "codecs/schema/schema.h"
#include "tests/fuzz/targets.h"

#include <errno.h>

static int load(void *context, const char *path, struct buffer *out)
{
    (void)context;
    buffer_add_string(out,
                      "{\"$anchor\":\"a\",\"type\":\"array\",\"items\":{\"$ref\":\"s.json\"}}");
    return strcmp(path, "/other.json") == 0 ? 0 : ENOENT;
}

static void validate(const struct schema *schema, struct text bytes)
{
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    violation_list violations = { 0 };
    if (json_decode(bytes, (struct json_dialect){ 32, .accepts_any_value = true },
                    (struct place){ 0 }, &document, &problems))
        schema_validate(schema, blob_text(document.json), &violations);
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
    while (schema && input.length)
        validate(schema, fuzz_take_line(&input));
    shared_unref(schema);
    error_clear(&error);
}
