/* Runs segments and selectors. */
#include "codecs/jsonpath/selection.h"

enum {
    STEPS_PER_NODE = 16
};

static bool is_loose(const struct selection *selection)
{
    return selection->path->dialect == JSONPATH_LOOSE;
}

/* The loose dialect has its own measure, which clients rely on: each selector pays for the whole of
 * its node, and nothing else costs. */
static bool pay_for_selector(struct selection *selection, struct text node)
{
    return selection_spend(selection, is_loose(selection) ? node.length : STEPS_PER_NODE);
}

static bool pay_for_node(struct selection *selection, size_t bytes_read)
{
    return selection_spend(selection, is_loose(selection) ? 0 : STEPS_PER_NODE + bytes_read);
}

static bool take_step(struct selection *selection, struct json_cursor *cursor)
{
    if (selection->outline.count && json_outline_leap(&selection->outline, cursor))
        return pay_for_node(selection, cursor->name.length);
    return json_step(cursor) && pay_for_node(selection, cursor->name.length + cursor->value.length);
}

/* None is not added. */
static void add_node(struct selection *selection, text_list *out, struct text node)
{
    size_t most = is_loose(selection) ? JSONPATH_MAX_LOOSE_NODES : JSONPATH_MAX_NODES;
    if (!node.data)
        return;
    if (out->count + selection->known_count < most) {
        pay_for_node(selection, 0);
        list_add(out, node);
    } else if (selection->steps >= 0) {
        error_set(&selection->error, "the path selects more than %zu values", most);
        selection->steps = -1;
    }
}

static struct text find_element(struct selection *selection, struct text array, int64_t index)
{
    if (index < 0)
        for (struct json_cursor element = json_enter(array); take_step(selection, &element);)
            index++;
    for (struct json_cursor element = json_enter(array);
         index >= 0 && take_step(selection, &element);)
        if (!index--)
            return element.value;
    return NO_TEXT;
}

/* For a name or an index. */
static struct text find_child(struct selection *selection, const struct selector *selector,
                              struct text node)
{
    if (selector->kind == SELECTOR_INDEX)
        return is_json_array(node) ? find_element(selection, node, selector->start) : NO_TEXT;
    for (struct json_cursor member = json_enter(node);
         member.in_object && take_step(selection, &member);)
        if (text_equal(member.name, buffer_text(&selector->name)))
            return member.value;
    return NO_TEXT;
}

static int64_t clamp_position(int64_t position, int64_t count, int64_t least)
{
    position += position < 0 ? count : 0;
    return position < least ? least : position > count + least ? count + least : position;
}

static void select_slice(struct selection *selection, const struct selector *slice,
                         struct text array, text_list *out)
{
    text_list elements = { 0 };
    for (struct json_cursor element = json_enter(array); take_step(selection, &element);)
        list_add(&elements, element.value);
    int64_t count = (int64_t)elements.count;
    bool is_forward = slice->step > 0;
    int64_t least = is_forward ? 0 : -1;
    int64_t at = slice->has_start ? clamp_position(slice->start, count, least)
                 : is_forward     ? 0
                                  : count - 1;
    int64_t end = slice->has_end ? clamp_position(slice->end, count, least)
                  : is_forward   ? count
                                 : -1;
    for (; count && slice->step && (is_forward ? at < end : at > end); at += slice->step)
        add_node(selection, out, elements.items[at]);
    list_clear(&elements);
}

/* For a wildcard or a filter. */
static void select_children(struct selection *selection, const struct selector *selector,
                            struct text node, text_list *out)
{
    for (struct json_cursor child = json_enter(node); take_step(selection, &child);)
        if (!selector->filter || selection_test(selection, selector->filter, child.value))
            add_node(selection, out, child.value);
}

/* Jayway tests an object itself. A descent meets each element by itself too, and so passes over
 * arrays. A scalar is tested only where it is all that there is. */
static void filter_as_jayway(struct selection *selection, const struct segment *segment,
                             const struct selector *selector, struct text node, text_list *out)
{
    if (is_json_array(node)) {
        if (!segment->descends)
            select_children(selection, selector, node, out);
    } else if ((is_json_object(node) || node.data == selection->root.data) &&
               selection_test(selection, selector->filter, node)) {
        add_node(selection, out, node);
    }
}

static void run_selectors(struct selection *selection, const struct segment *segment,
                          struct text node, text_list *out)
{
    list_each (selector, &segment->selectors) {
        if (!pay_for_selector(selection, node))
            return;
        if (selector->kind == SELECTOR_NAME || selector->kind == SELECTOR_INDEX) {
            add_node(selection, out, find_child(selection, selector, node));
        } else if (selector->kind == SELECTOR_SLICE) {
            if (is_json_array(node))
                select_slice(selection, selector, node, out);
        } else if (selector->filter && selection->path->dialect == JSONPATH_JAYWAY) {
            filter_as_jayway(selection, segment, selector, node, out);
        } else {
            select_children(selection, selector, node, out);
        }
    }
}

/* With a stack of its own, so that the value may be of any depth. */
static void run_below(struct selection *selection, const struct segment *segment, struct text node,
                      text_list *out)
{
    LIST(struct json_cursor) open = { 0 };
    list_add(&open, json_enter(node));
    while (open.count && selection->steps >= 0) {
        struct json_cursor *cursor = &open.items[open.count - 1];
        if (!take_step(selection, cursor)) {
            open.count--;
        } else if (is_json_object(cursor->value) || is_json_array(cursor->value)) {
            struct text container = cursor->value;
            run_selectors(selection, segment, container, out);
            list_add(&open, json_enter(container));
        }
    }
    list_clear(&open);
}

static struct text run_singular(struct selection *selection, const struct path_query *query,
                                struct text node)
{
    list_each (segment, &query->segments) {
        if (!node.data || !pay_for_selector(selection, node))
            return NO_TEXT;
        node = find_child(selection, segment->selectors.items, node);
    }
    return node;
}

static void run_query(struct selection *selection, const struct path_query *query,
                      struct text start, text_list *nodes)
{
    text_list next = { 0 };
    nodes->count = 0;
    if (!query->is_plural) {
        add_node(selection, nodes, run_singular(selection, query, start));
        return;
    }
    add_node(selection, nodes, start);
    for (size_t i = 0; i < query->segments.count && nodes->count; i++) {
        const struct segment *segment = &query->segments.items[i];
        next.count = 0;
        for (size_t k = 0; k < nodes->count && selection->steps >= 0; k++) {
            run_selectors(selection, segment, nodes->items[k], &next);
            if (segment->descends)
                run_below(selection, segment, nodes->items[k], &next);
        }
        text_list former = *nodes;
        *nodes = next;
        next = former;
    }
    list_clear(&next);
}

const text_list *selection_query(struct selection *selection, const struct path_query *query,
                                 struct text current, text_list *room)
{
    if (!query->is_absolute) {
        run_query(selection, query, current, room);
        return room;
    }
    struct known_nodes *known = &selection->known[query->number];
    if (!known->is_known) {
        run_query(selection, query, selection->root, room);
        list_each (node, room)
            list_add(&known->nodes, *node);
        known->is_known = true;
        selection->known_count += room->count;
    }
    return &known->nodes;
}

struct text selection_value(struct selection *selection, const struct path_query *query,
                            struct text current)
{
    if (!query->is_plural && !query->is_absolute)
        return run_singular(selection, query, current);
    text_list found = { 0 };
    const text_list *nodes = selection_query(selection, query, current, &found);
    struct text value = nodes->count == 1 ? nodes->items[0] : NO_TEXT;
    list_clear(&found);
    return value;
}

static struct selection begin(const struct jsonpath *path, struct text json, int64_t steps)
{
    struct selection selection = { .path = path, .root = json, .steps = steps };
    if (path->absolute_count)
        selection.known = xcalloc(path->absolute_count, sizeof *selection.known);
    if (path->descends && pay_for_node(&selection, json.length))
        selection.outline = json_outline_if_deep(json);
    return selection;
}

static bool finish(struct selection *selection, int64_t *steps, struct error *error)
{
    *steps = selection->steps;
    if (selection->error.message)
        error_set(error, "%s", selection->error.message);
    else if (*steps < 0)
        error_set(error, "the %s takes too much work", selection->path->filter ? "filter" : "path");
    for (size_t i = 0; selection->known && i < selection->path->absolute_count; i++)
        list_clear(&selection->known[i].nodes);
    free(selection->known);
    list_clear(&selection->outline);
    regex_free(selection->regex);
    error_clear(&selection->error);
    return *steps >= 0;
}

bool jsonpath_select(const struct jsonpath *path, struct text json, int64_t *steps,
                     text_list *nodes, struct error *error)
{
    struct selection selection = begin(path, json, *steps);
    run_query(&selection, &path->query, json, nodes);
    if (selection.steps < 0)
        nodes->count = 0;
    return finish(&selection, steps, error);
}

bool jsonpath_test(const struct jsonpath *filter, struct text json, int64_t *steps, bool *passes,
                   struct error *error)
{
    struct selection selection = begin(filter, json, *steps);
    *passes = selection_test(&selection, filter->filter, json) && selection.steps >= 0;
    return finish(&selection, steps, error);
}
