#include "store/build/large_values.h"

enum {
    LEAST_BYTES = 2048
};

struct large_value {
    struct item item;
    bool is_outlined;
    json_outline outline;
    struct text tags;
};

void large_values_init(struct large_values *values)
{
    *values = (struct large_values){ 0 };
    uv_mutex_init(&values->lock);
}

void large_values_clear(struct large_values *values)
{
    table_clear(&values->by_address);
    uv_mutex_destroy(&values->lock);
}

static void large_value_clear(void *object)
{
    list_clear(&((struct large_value *)object)->outline);
}

/* NULL for a value that is quicker to read again, and at the first use, which may be the last. */
static const struct large_value *learn(struct large_values *values, const struct blob *value)
{
    if (!value || value->length < LEAST_BYTES)
        return NULL;
    uintptr_t address = (uintptr_t)value;
    struct text name = { (const char *)&address, sizeof address };
    uv_mutex_lock(&values->lock);
    struct large_value *known = table_find(&values->by_address, name);
    if (!known) {
        table_adopt(&values->by_address, item_new(sizeof *known, name, large_value_clear));
    } else if (!known->is_outlined) {
        known->is_outlined = true;
        json_outline_fill(&known->outline, blob_text(value));
        known->tags = json_outline_member(&known->outline, blob_text(value), TEXT("Tags"));
    }
    uv_mutex_unlock(&values->lock);
    return known;
}

struct inheritance large_values_inheritance(struct large_values *values,
                                            const struct definition *definition,
                                            const struct blob *parent, const struct blob *container)
{
    const struct large_value *known = learn(values, parent);
    struct inheritance inheritance = { .parent = blob_text(parent),
                                       .parent_outline = known ? &known->outline : NULL };
    if (definition_takes_container_tags(definition)) {
        known = learn(values, container);
        inheritance.container_tags =
            known ? known->tags : json_member(blob_text(container), TEXT("Tags"));
    }
    return inheritance;
}
