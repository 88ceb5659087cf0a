/* Finds out what a patch did from the text before and after it. */
#include "codecs/patch/tree.h"

struct tracer {
    struct tree *tree;
    const struct json_file *patch;
    /* Where the patch first has each value, alone and with its name before it. */
    struct table written;
    struct buffer scratch;
};

static struct text with_name(const struct json_cursor *part)
{
    return part->in_object ? text_between(json_quoted_name(part->name).data, text_end(part->value))
                           : part->value;
}

static void note_written(struct tracer *tracer, struct text value)
{
    for (struct json_cursor part = json_enter(value);
         !tree_is_spent(tracer->tree) && json_step(&part);) {
        const struct text forms[] = { with_name(&part), part.value };
        for (size_t i = 0; i < COUNT_OF(forms); i++)
            if (!table_find(&tracer->written, forms[i]))
                table_set_pointer(&tracer->written, forms[i], (void *)forms[i].data);
        tracer->tree->work += 2 * part.value.length;
        note_written(tracer, part.value);
    }
}

static struct origin start_of_patch(const struct tracer *tracer)
{
    return (struct origin){ tracer->patch, json_file_text(tracer->patch).data };
}

static void become(struct tracer *tracer, struct tree_node *node, const struct json_cursor *part);

static void become_object(struct tracer *tracer, struct tree_node *node, struct text object)
{
    tree_node_list members = { 0 };
    for (struct json_cursor part = json_enter(object);
         !tree_is_spent(tracer->tree) && json_step(&part);) {
        struct tree_node *member = tree_member(tracer->tree, node, part.name);
        if (!member)
            member = tree_add_member(tracer->tree, node, part.name, start_of_patch(tracer));
        become(tracer, member, &part);
        list_add(&members, member);
    }
    tree_set(node, node->text, node->origin);
    node->parts = members;
    node->is_open = true;
}

/* Each old element that is still there, in the place that it has now. NULL for the others. */
static tree_node_list take_unchanged(struct tracer *tracer, tree_node_list *old, struct text array)
{
    struct table by_text = { 0 };
    tree_node_list elements = { 0 };
    for (size_t i = old->count; i--;)
        table_set_pointer(&by_text, tree_text(tracer->tree, old->items[i], &tracer->scratch),
                          &old->items[i]);
    for (struct json_cursor part = json_enter(array); json_step(&part);) {
        struct tree_node **slot = table_get_pointer(&by_text, part.value);
        list_add(&elements, slot ? *slot : NULL);
        if (slot)
            *slot = NULL;
    }
    table_clear(&by_text);
    return elements;
}

static void become_array(struct tracer *tracer, struct tree_node *node, struct text array)
{
    tree_node_list *old = tree_open(tracer->tree, node);
    tree_node_list elements = take_unchanged(tracer, old, array);
    size_t next_old = 0;
    struct json_cursor part = json_enter(array);
    list_each (element, &elements) {
        json_step(&part);
        if (*element || tree_is_spent(tracer->tree))
            continue;
        /* Unless the patch has it whole, it is taken for the next old one, changed. */
        bool is_new = table_find(&tracer->written, part.value);
        while (!is_new && !*element && next_old < old->count)
            *element = old->items[next_old++];
        if (!*element)
            *element = tree_add(tracer->tree, NO_TEXT, start_of_patch(tracer));
        become(tracer, *element, &part);
    }
    list_remove(&elements, NULL);
    tree_set(node, node->text, start_of_patch(tracer));
    node->parts = elements;
    node->is_open = true;
}

/* Returns whether the patch has the value as it stands. */
static bool take_from_patch(struct tracer *tracer, struct tree_node *node,
                            const struct json_cursor *part)
{
    struct text named = with_name(part);
    const char *name = table_get_pointer(&tracer->written, named);
    const char *at = name ? name + (part->value.data - named.data)
                          : table_get_pointer(&tracer->written, part->value);
    if (!at)
        return false;
    node->name_origin = (struct origin){ tracer->patch, name ? name : at };
    tree_set(node, (struct text){ at, part->value.length }, (struct origin){ tracer->patch, at });
    return true;
}

static void become(struct tracer *tracer, struct tree_node *node, const struct json_cursor *part)
{
    struct text value = part->value;
    if (text_equal(tree_text(tracer->tree, node, &tracer->scratch), value))
        return;
    bool is_container = is_json_container(value);
    if (!is_container || !json_text_is(node->text, value.data[0])) {
        if (take_from_patch(tracer, node, part))
            return;
        struct text empty = is_json_object(value) ? TEXT("{}") : TEXT("[]");
        tree_set(node, is_container ? empty : value, start_of_patch(tracer));
    }
    if (is_container)
        (is_json_object(value) ? become_object : become_array)(tracer, node, value);
}

void tree_become(struct tree *tree, struct tree_node *root, struct text value,
                 const struct json_file *patch)
{
    struct tracer tracer = { .tree = tree, .patch = patch };
    const struct blob *copy = blob_new(value);
    tree_keep(tree, copy);
    tree->work += value.length;
    note_written(&tracer, json_file_text(patch));
    become(&tracer, root, &(struct json_cursor){ .value = blob_text(copy) });
    table_clear(&tracer.written);
    buffer_clear(&tracer.scratch);
}
