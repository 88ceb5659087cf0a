#include "codecs/patch/elements.h"

#include "codecs/json/compare.h"

struct hashed_element {
    uint64_t hash;
    size_t number;
};

static int compare_hashed(const void *a, const void *b)
{
    const struct hashed_element *left = a;
    const struct hashed_element *right = b;
    int order = COMPARE(left->hash, right->hash);
    return order ? order : COMPARE(left->number, right->number);
}

/* None if the element lacks the member. */
static struct text value_of(struct element_finder *finder, size_t number, struct buffer *scratch)
{
    struct tree_node *node = finder->elements->items[number];
    if (finder->field.data)
        node = tree_member(finder->tree, node, finder->field);
    finder->tree->work += sizeof(struct hashed_element);
    return node ? tree_text(finder->tree, node, scratch) : NO_TEXT;
}

static void fill(struct element_finder *finder, struct text field, struct buffer *scratch)
{
    element_finder_clear(finder);
    finder->field = field;
    finder->is_filled = true;
    for (size_t i = 0; i < finder->elements->count; i++) {
        struct text value = value_of(finder, i, scratch);
        if (value.data)
            list_add(&finder->by_hash, (struct hashed_element){ json_hash(value), i });
    }
    list_sort(&finder->by_hash, compare_hashed);
}

static size_t count_below(const struct element_finder *finder, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = finder->by_hash.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (finder->by_hash.items[middle].hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tree_node_list elements_find(struct element_finder *finder, struct text field,
                             const struct tree_node *wanted, size_t most)
{
    struct buffer scratch = { 0 };
    struct buffer wanted_scratch = { 0 };
    tree_node_list found = { 0 };
    if (!finder->is_filled || !finder->field.data != !field.data ||
        !text_equal(finder->field, field))
        fill(finder, field, &scratch);
    struct text value = tree_text(finder->tree, wanted, &wanted_scratch);
    uint64_t hash = json_hash(value);
    for (size_t i = count_below(finder, hash);
         i < finder->by_hash.count && finder->by_hash.items[i].hash == hash && found.count < most;
         i++) {
        size_t number = finder->by_hash.items[i].number;
        if (json_equivalent(value_of(finder, number, &scratch), value))
            list_add(&found, finder->elements->items[number]);
    }
    buffer_clear(&scratch);
    buffer_clear(&wanted_scratch);
    return found;
}

void element_finder_clear(struct element_finder *finder)
{
    list_clear(&finder->by_hash);
    finder->is_filled = false;
}
