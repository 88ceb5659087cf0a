/* What the C client's live view parses: a kept view, or a daemon's reply. jansson must agree on
 * what is JSON, and on the keys and values in it. */
#include "clients/c/live/document.h"
#include "clients/c/live/stepper.h"
#include "tests/fuzz/targets.h"

static json_t *decode(struct text json, size_t flags, json_error_t *error)
{
    return json_loadb(json.data, json.length, JSON_DECODE_ANY | JSON_ALLOW_NUL | flags, error);
}

/* Valid JSON that jansson cannot hold. */
static bool is_beyond_jansson(const json_error_t *error)
{
    enum json_error_code code = json_error_code(error);
    return code == json_error_numeric_overflow || code == json_error_null_byte_in_key ||
           code == json_error_stack_overflow || strstr(error->text, "invalid Unicode");
}

static void try_value(struct text input)
{
    json_error_t error;
    struct text value;
    struct stepper stepper = { .at = input.data, .end = text_end(input) };
    bool is_json = stepper_value(&stepper, &value) && stepper_peek(&stepper) < 0;
    json_t *tree = decode(input, 0, &error);
    REQUIRE(stepper.at >= input.data && stepper.at <= stepper.end);
    /* jansson passes over a zero byte that follows a number or a word. */
    REQUIRE(tree ? is_json || memchr(input.data, 0, input.length)
                 : !is_json || is_beyond_jansson(&error));
    if (tree && is_json) {
        char *room = xmalloc(value.length);
        struct text squeezed = stepper_squeeze(room, value);
        json_t *again = decode(squeezed, 0, NULL);
        REQUIRE(squeezed.length == input.length - stepper.blanks && json_equal(tree, again));
        json_decref(again);
        free(room);
    }
    json_decref(tree);
}

static void require_values(const struct live_entries *entries, const json_t *values)
{
    REQUIRE(entries->count == json_object_size(values));
    for (size_t i = 0; i < entries->count; i++) {
        const struct live_entry *entry = entries->items[i];
        json_t *value = entry->json.data ? decode(entry->json, 0, NULL) : json_null();
        REQUIRE(json_equal(value, json_object_get(values, entry->key)));
        json_decref(value);
    }
}

static void try_document(struct text input, bool has_addresses)
{
    struct live_entries entries = { 0 };
    struct live_document document = { .entries = &entries, .has_addresses = has_addresses };
    bool is_read = live_document_read(&document, input);
    json_t *tree = decode(input, JSON_REJECT_DUPLICATES, NULL);
    REQUIRE(is_read == !document.fault[0]);
    live_entries_sort(&entries);
    if (is_read && tree && !has_addresses)
        require_values(&entries, json_object_get(tree, "values"));
    json_decref(tree);
    json_decref(document.others);
    live_entries_clear(&entries);
}

void fuzz_view(struct text input)
{
    try_value(input);
    try_document(input, false);
    try_document(input, true);
}
