/* Merges an object of a Hytalor patch: its members by name, and its queries by what they match. */
#include "codecs/patch/hytalor_run.h"

enum {
    STEPS_PER_MEMBER = 64
};

static bool is_removal(struct text value)
{
    return hytalor_step_of(value).operation == HYTALOR_REMOVE;
}

/* Hytalor looks no further than the first container. */
static bool expects_a_target(struct text value)
{
    if (!is_json_object(value))
        return false;
    for (struct json_cursor member = json_enter(value); json_step(&member);)
        if (is_json_object(member.value) || is_json_array(member.value))
            return hytalor_has_controls(value) || hytalor_has_controls(member.value);
    return hytalor_has_controls(value);
}

static void merge_object(struct hytalor_run *run, struct text target, struct text patch,
                         struct buffer *out)
{
    struct text op = json_member(patch, TEXT("_op"));
    if (op.data)
        hytalor_warn(run, op.data,
                     xstrdup("this is an object, whose only _op is \"remove\"; it is merged, and "
                             "_op with it"));
    hytalor_merge(run, target, patch, false, out);
}

/* With the comma that parts it from a neighbour, and a member with its name. */
static struct text extent_of(struct text whole, struct text node)
{
    path_steps steps = { 0 };
    json_steps_to(&steps, whole, node.data);
    struct text name = steps.items[steps.count - 1].name;
    list_clear(&steps);
    const char *start = name.data ? json_quoted_name(name).data : node.data;
    const char *end = text_end(node);
    return start[-1] == ',' ? text_between(start - 1, end)
                            : text_between(start, end + (*end == ','));
}

static void change_first(struct hytalor_run *run, struct text whole, struct text node,
                         struct text value, struct buffer *out)
{
    bool removes = is_removal(value);
    if (removes ? node.data == whole.data : node.data[0] != value.data[0]) {
        hytalor_warn(run, value.data,
                     removes ? xstrdup("an object cannot remove itself; remove it from its parent")
                             : xformat("the query matches %s, to which %s cannot be applied",
                                       json_kind_name(node), json_kind_name(value)));
        buffer_add(out, whole);
        return;
    }
    struct text replaced = removes ? extent_of(whole, node) : node;
    buffer_add(out, text_between(whole.data, replaced.data));
    if (is_json_array(value))
        hytalor_run_steps(run, node, value, out);
    else if (!removes)
        merge_object(run, node, value, out);
    buffer_add(out, text_between(text_end(replaced), text_end(whole)));
}

static int compare_nodes(const void *a, const void *b)
{
    return COMPARE(((const struct text *)a)->data, ((const struct text *)b)->data);
}

/* A match may come twice, or lie inside another. */
static void replace_all(struct hytalor_run *run, struct text whole, text_list *nodes,
                        struct text value, struct buffer *out)
{
    list_sort(nodes, compare_nodes);
    const char *done = whole.data;
    list_each (node, nodes) {
        if (node->data < done || node->data == whole.data || out->length > run->job->max_bytes ||
            !hytalor_spend(run, value.length))
            continue;
        buffer_add(out, text_between(done, node->data));
        buffer_add(out, value);
        done = text_end(*node);
    }
    buffer_add(out, text_between(done, text_end(whole)));
}

static void run_query(struct hytalor_run *run, struct hytalor_part *object, struct text query,
                      struct text value)
{
    text_list nodes = { 0 };
    if (hytalor_select(run, query, object->value, &nodes))
        hytalor_record_selection(run, json_quoted_name(query).data, nodes.count > 0,
                                 "this query matches nothing, and a query creates nothing; what a "
                                 "file only inherits is not there to match");
    if (run->steps >= 0 && nodes.count) {
        struct buffer changed = { 0 };
        if (is_json_object(value) || hytalor_has_controls(value))
            change_first(run, object->value, nodes.items[0], value, &changed);
        else
            replace_all(run, object->value, &nodes, value, &changed);
        hytalor_fits(run, buffer_text(&changed));
        hytalor_part_adopt(object, &changed);
    }
    list_clear(&nodes);
}

/* `part` has no value if the member is absent. False if it was removed. */
static bool merge_member(struct hytalor_run *run, struct hytalor_part *part, struct text value)
{
    struct text old = part->value;
    struct buffer changed = { 0 };
    if (is_json_object(old) && is_removal(value)) {
        part->value = NO_TEXT;
        return false;
    }
    if (is_json_object(old) && is_json_object(value)) {
        merge_object(run, old, value, &changed);
    } else if (is_json_array(value) &&
               (old.data ? is_json_array(old) : hytalor_has_controls(value))) {
        hytalor_run_steps(run, old, value, &changed);
    } else if (!old.data && expects_a_target(value)) {
        hytalor_warn(run, run->at,
                     xformat("there is no \"%.*s\" to change, so this is skipped; what a file only "
                             "inherits counts as absent",
                             TEXT_SHOWN(part->name)));
    } else {
        if (old.data && hytalor_has_controls(value))
            hytalor_warn(
                run, run->at,
                xformat("\"%.*s\" is %s, so this replaces it as it stands, control members "
                        "and all%s",
                        TEXT_SHOWN(part->name), json_kind_name(old),
                        is_removal(value) ? "; to remove it, start the name with \"$.\"" : ""));
        part->value = value;
    }
    if (changed.length)
        hytalor_part_adopt(part, &changed);
    return true;
}

/* An object that members are merged into. A query needs it whole, and a name needs it in parts. */
struct merged {
    struct hytalor_part whole;
    bool is_split;
    hytalor_part_list parts;
    size_t next; /* Where the search for a name starts, since patches tend to keep the order. */
};

static struct hytalor_part *reach_member(struct hytalor_run *run, struct merged *merged,
                                         struct text name)
{
    hytalor_part_list *parts = &merged->parts;
    if (!merged->is_split)
        hytalor_split(run, merged->whole.value, parts);
    merged->is_split = true;
    for (size_t tried = 0; tried < parts->count && hytalor_spend(run, 2 + name.length / 16);
         tried++) {
        merged->next %= parts->count;
        struct hytalor_part *part = &parts->items[merged->next++];
        if (text_equal(part->name, name))
            return part;
    }
    list_add(parts, (struct hytalor_part){ .name = name });
    return &parts->items[parts->count - 1];
}

static struct hytalor_part *reach_whole(struct hytalor_run *run, struct merged *merged)
{
    if (merged->is_split) {
        struct buffer joined = { 0 };
        hytalor_join(run, &merged->parts, "{}", &joined);
        hytalor_part_adopt(&merged->whole, &joined);
    }
    merged->is_split = false;
    return &merged->whole;
}

void hytalor_merge(struct hytalor_run *run, struct text target, struct text patch, bool is_step,
                   struct buffer *out)
{
    struct merged merged = { .whole.value = target };
    struct text removed = NO_TEXT;
    for (struct json_cursor member = json_enter(patch);
         json_step(&member) && hytalor_spend(run, STEPS_PER_MEMBER + 4 * member.value.length);) {
        if (hytalor_name_is_heading(member.name) ||
            (is_step && hytalor_name_is_control(member.name)) ||
            (removed.data && text_equal(member.name, TEXT("$Comment"))))
            continue;
        run->at = json_quoted_name(member.name).data;
        if (removed.data) {
            hytalor_warn(
                run, run->at,
                xformat("Hytalor stops after it removes \"%.*s\", so the members from here "
                        "on are not applied; put the removal last",
                        TEXT_SHOWN(removed)));
            break;
        }
        if (hytalor_name_is_query(member.name))
            run_query(run, reach_whole(run, &merged), member.name, member.value);
        else if (!merge_member(run, reach_member(run, &merged, member.name), member.value))
            removed = member.name;
    }
    buffer_add(out, reach_whole(run, &merged)->value);
    free(merged.whole.owned);
}
