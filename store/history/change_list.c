#include "store/history/change_list.h"

#include "codecs/json/write.h"
#include "store/questions/leaves.h"

void put_cause(struct buffer *json, enum cause_kind kind, struct text cause)
{
    json_put(json, "cause");
    json_write_string(json, cause);
    json_put_string(json, "cause_kind",
                    kind == CAUSE_FILE      ? "file"
                    : kind == CAUSE_PARENT  ? "parent"
                    : kind == CAUSE_COMMAND ? "command"
                                            : "other");
}

static void put_field(void *context, const path_steps *steps, struct text before, struct text after)
{
    const struct change_page *page = context;
    if (page->json->length <= page->max_bytes / 2)
        leaves_put_difference(page->json, steps, before, after);
}

void change_page_put(struct change_page *page, struct text address, struct served_value before,
                     struct served_value after)
{
    struct buffer *json = page->json;
    bool is_known = (!before.exists || before.json.data) && (!after.exists || after.json.data);
    path_steps steps = { 0 };
    json_put(json, "address");
    json_write_string(json, address);
    json_put_string(json, "change",
                    !before.exists ? "added"
                    : after.exists ? "changed"
                                   : "removed");
    json_open(json, "fields", '[');
    size_t start = json->length;
    if (is_known)
        leaves_compare(&steps, before.json, after.json, put_field, page);
    bool is_too_large = json->length > page->max_bytes / 2;
    if (is_too_large)
        json->length = start;
    buffer_add_char(json, ']');
    if (!is_known || is_too_large)
        json_put_string(json, "fields_left_out", is_known ? "too-large" : "unknown");
    buffer_add_char(json, '}');
    list_clear(&steps);
    page->written++;
}
