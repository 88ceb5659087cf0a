/* A path on the first line, which is read in both dialects, and a value on the others. */
#include "codecs/json/decode.h"
#include "codecs/jsonpath/jsonpath.h"
#include "tests/fuzz/targets.h"

enum {
    STEPS = 1 << 20,
    MOST_FOLLOWED = 8,
};

static void select_with(struct text text, enum jsonpath_dialect dialect, struct text json,
                        text_list *nodes)
{
    struct error error = { 0 };
    struct jsonpath *path = jsonpath_compile(text, dialect, &error);
    bool ok = path && jsonpath_select(path, json, &(int64_t){ STEPS }, nodes, &error);
    REQUIRE(ok ? !error.message : error.message && !nodes->count);
    shared_unref(path);
    error_clear(&error);
}

/* A node's normalized path selects just that node. */
static void follow_back(struct text json, struct text node)
{
    struct buffer normalized = { 0 };
    text_list again = { 0 };
    require_canonical(node);
    jsonpath_write_normalized(&normalized, json, node);
    select_with(buffer_text(&normalized), JSONPATH_RFC, json, &again);
    REQUIRE(again.count == 1 && again.items[0].data == node.data);
    list_clear(&again);
    buffer_clear(&normalized);
}

void fuzz_jsonpath(struct text input)
{
    struct text path = fuzz_take_line(&input);
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    bool is_json =
        input.data &&
        json_decode(input, (struct json_dialect){ .max_depth = 32, .accepts_any_value = true },
                    (struct place){ 0 }, &document, &problems);
    struct text json = is_json ? blob_text(document.json) : TEXT("[{\"a\":[1,\"b\"]},null]");
    for (enum jsonpath_dialect dialect = JSONPATH_RFC; dialect <= JSONPATH_JAYWAY; dialect++) {
        text_list nodes = { 0 };
        select_with(path, dialect, json, &nodes);
        for (size_t i = 0; i < nodes.count && i < MOST_FOLLOWED; i++)
            follow_back(json, nodes.items[i]);
        list_clear(&nodes);
    }
    shared_list_clear(&problems);
    json_document_clear(&document);
}
