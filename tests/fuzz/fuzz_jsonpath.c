/* A path on the first line, and a value on the others. The path is read in each dialect, as a
 * client's, and as a filter by itself. */
#include "codecs/json/decode.h"
#include "codecs/jsonpath/path.h"
#include "tests/fuzz/targets.h"

enum {
    STEPS = 1 << 20,
    MOST_FOLLOWED = 8,
};

static bool select_with(struct text text, enum jsonpath_dialect dialect, struct text json,
                        text_list *nodes)
{
    struct error error = { 0 };
    struct jsonpath *path = jsonpath_compile(text, dialect, &error);
    bool ok = path && jsonpath_select(path, json, &(int64_t){ STEPS }, nodes, &error);
    REQUIRE(ok ? !error.message : error.message && !nodes->count);
    shared_unref(path);
    error_clear(&error);
    return ok;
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

static bool are_same(const text_list *a, const text_list *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static bool has_blank(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (ascii_is_one_of(text.data[i], " \t\r\n"))
            return true;
    return false;
}

/* Every way of reading a client's path comes to the same nodes. */
static void select_as_client(struct text text, struct text json)
{
    struct json_path path;
    struct error error = { 0 };
    text_list nodes = { 0 };
    text_list standard = { 0 };
    struct json_place place = { .value = json };
    struct text plain;
    bool is_plain = json_path_select_plain(json, text, &plain);
    bool is_standard = select_with(text, JSONPATH_RFC, json, &standard);
    if (!json_path_compile(&path, text, &error)) {
        REQUIRE(!is_plain && !is_standard && strstr(error.message, "at character "));
    } else if (json_path_run(&path, json, &(int64_t){ STEPS }, &nodes, &error)) {
        const char *first = nodes.count ? nodes.items[0].data : NULL;
        REQUIRE(!is_standard || are_same(&nodes, &standard) || (first && has_blank(text)));
        REQUIRE(!is_plain || (nodes.count <= 1 && first == plain.data));
        REQUIRE(json_path_follow(&place, text, &error) != PLACE_FOUND ||
                (nodes.count == 1 && first == place.value.data));
    }
    json_place_clear(&place);
    json_path_clear(&path);
    list_clear(&standard);
    list_clear(&nodes);
    error_clear(&error);
}

/* Without a $, a value passes a filter just if the filter selects it from an array. */
static void test_as_filter(struct text text, struct text json)
{
    struct error error = { 0 };
    struct jsonpath *filter = jsonpath_compile_filter(text, &error);
    bool passes = false;
    bool ok = filter && jsonpath_test(filter, json, &(int64_t){ STEPS }, &passes, &error);
    REQUIRE(ok ? !error.message : error.message && !passes);
    struct buffer path = { 0 };
    struct buffer array = { 0 };
    text_list nodes = { 0 };
    buffer_add_string(&path, "$[?");
    buffer_add(&path, text);
    buffer_add_char(&path, ']');
    buffer_format(&array, "[%.*s]", (int)json.length, json.data);
    if (ok && !text_contains(text, TEXT("$")) &&
        select_with(buffer_text(&path), JSONPATH_RFC, buffer_text(&array), &nodes))
        REQUIRE(nodes.count == passes);
    list_clear(&nodes);
    buffer_clear(&array);
    buffer_clear(&path);
    shared_unref(filter);
    error_clear(&error);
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
    for (enum jsonpath_dialect dialect = JSONPATH_RFC; dialect <= JSONPATH_LOOSE; dialect++) {
        text_list nodes = { 0 };
        select_with(path, dialect, json, &nodes);
        for (size_t i = 0; i < nodes.count && i < MOST_FOLLOWED; i++)
            follow_back(json, nodes.items[i]);
        list_clear(&nodes);
    }
    select_as_client(path, json);
    test_as_filter(path, json);
    shared_list_clear(&problems);
    json_document_clear(&document);
}
