/* Runs the steps of a Hytalor patch on an array. */
#include "codecs/json/compare.h"
#include "codecs/json/write.h"
#include "codecs/patch/hytalor_run.h"

enum {
    STEPS_PER_HIT = 64,
    STEPS_PER_COMPARED_BYTE = 4,
    NO_POSITION = -1,
};

typedef LIST(int64_t) position_list;

static bool has_members(struct hytalor_run *run, struct text element, struct text wanted)
{
    if (!is_json_object(element))
        return false;
    for (struct json_cursor member = json_enter(wanted); json_step(&member);)
        if (!hytalor_spend(run, element.length + STEPS_PER_COMPARED_BYTE * member.value.length) ||
            !json_equivalent(member.value, json_member(element, member.name)))
            return false;
    return true;
}

static void find_positions(struct hytalor_run *run, const hytalor_part_list *elements,
                           struct text find, size_t most, position_list *hits)
{
    text_list nodes = { 0 };
    for (size_t i = 0; i < elements->count && hits->count < most && hytalor_spend(run, 4); i++) {
        struct text element = elements->items[i].value;
        if (is_json_object(find)
                ? has_members(run, element, find)
                : hytalor_select(run, json_unquote(find), element, &nodes) && nodes.count)
            list_add(hits, (int64_t)i);
    }
    list_clear(&nodes);
}

static int64_t position_of(struct text index)
{
    long double number = is_json_number(index) ? json_number(index) : NO_POSITION;
    return number < 0 ? NO_POSITION : number > INT32_MAX ? INT32_MAX : (int64_t)number;
}

/* At least one, which may be NO_POSITION or past the end. */
static void select_positions(struct hytalor_run *run, const hytalor_part_list *elements,
                             const struct hytalor_step *step, position_list *hits)
{
    struct text find = step->find.data ? step->find : step->find_all;
    bool can_find = !(step->find.data && step->find_all.data) &&
                    (is_json_object(find) ||
                     (is_json_string(find) && hytalor_name_is_query(json_unquote(find))));
    if (can_find)
        find_positions(run, elements, find, step->find.data ? 1 : SIZE_MAX, hits);
    for (struct json_cursor index = json_enter_one_or_many(step->index);
         !find.data && step->index.data && json_step(&index);)
        list_add(hits, position_of(index.value));
    if (!hits->count)
        list_add(hits, NO_POSITION);

    bool needs_element = step->operation == HYTALOR_MERGE || step->operation == HYTALOR_REPLACE ||
                         step->operation == HYTALOR_REMOVE;
    bool has_found = hits->items[0] >= 0 && hits->items[0] < (int64_t)elements->count;
    if (needs_element && (can_find || (!find.data && step->index.data)))
        hytalor_record_selection(run, (find.data ? find : step->index).data, has_found,
                                 "this selects no element, so the step does nothing; what a file "
                                 "only inherits is not there to select");
    else if (needs_element && !find.data)
        hytalor_warn(run, step->object.data,
                     xstrdup(step->op.data
                                 ? "this step does nothing; select an element with _index, "
                                   "_find or _findAll"
                                 : "this object is dropped, because it selects no element; "
                                   "to append it, give it \"_op\": \"add\""));
}

static void set_payload(struct hytalor_run *run, struct hytalor_part *element,
                        const struct hytalor_step *step)
{
    if (step->value.data) {
        element->value = step->value;
        return;
    }
    struct buffer payload = { 0 };
    hytalor_spend(run, 4 * step->object.length);
    buffer_add_char(&payload, '{');
    for (struct json_cursor member = json_enter(step->object); json_step(&member);)
        if (!hytalor_name_is_control(member.name)) {
            json_put_escaped(&payload, member.name);
            buffer_add(&payload, member.value);
        }
    buffer_add_char(&payload, '}');
    hytalor_part_adopt(element, &payload);
}

static void insert_at(struct hytalor_run *run, hytalor_part_list *elements, int64_t position,
                      const struct hytalor_step *step)
{
    size_t at = (size_t)position < elements->count ? (size_t)position : elements->count;
    size_t moved = elements->count - at;
    hytalor_spend(run, moved);
    list_add(elements, (struct hytalor_part){ 0 });
    memmove(elements->items + at + 1, elements->items + at, moved * sizeof *elements->items);
    elements->items[at] = (struct hytalor_part){ 0 };
    set_payload(run, &elements->items[at], step);
}

static void remove_at(struct hytalor_run *run, hytalor_part_list *elements, size_t at)
{
    size_t moved = --elements->count - at;
    hytalor_spend(run, moved);
    free(elements->items[at].owned);
    memmove(elements->items + at, elements->items + at + 1, moved * sizeof *elements->items);
}

static void merge_element(struct hytalor_run *run, struct hytalor_part *element,
                          const struct hytalor_step *step)
{
    if (!is_json_object(element->value)) {
        hytalor_warn(run, step->object.data,
                     xformat("this selects %s, and only an object can be merged into; use \"_op\": "
                             "\"replace\"",
                             json_kind_name(element->value)));
    } else if (step->value.data && !is_json_object(step->value)) {
        element->value = step->value;
    } else {
        struct buffer merged = { 0 };
        hytalor_merge(run, element->value, step->value.data ? step->value : step->object,
                      !step->value.data, &merged);
        hytalor_part_adopt(element, &merged);
    }
}

static void run_at(struct hytalor_run *run, hytalor_part_list *elements, int64_t position,
                   const struct hytalor_step *step)
{
    struct hytalor_part *element =
        position >= 0 && position < (int64_t)elements->count ? &elements->items[position] : NULL;
    enum hytalor_operation operation = step->operation;
    if (operation == HYTALOR_ADD)
        insert_at(run, elements, position, step);
    else if (operation == HYTALOR_ADD_BEFORE)
        insert_at(run, elements, position == NO_POSITION ? 0 : position, step);
    else if (operation == HYTALOR_ADD_AFTER)
        insert_at(run, elements, position + (position != NO_POSITION), step);
    else if (operation == HYTALOR_UPSERT && !element)
        insert_at(run, elements, position_of(step->index), step);
    else if (element && operation == HYTALOR_REMOVE)
        remove_at(run, elements, (size_t)position);
    else if (element && operation == HYTALOR_REPLACE)
        set_payload(run, element, step);
    else if (element && operation != HYTALOR_UNKNOWN)
        merge_element(run, element, step);
}

/* The positions are not adjusted in between, as in Hytalor. That does no harm from back to front.
 */
static void run_step(struct hytalor_run *run, hytalor_part_list *elements, struct text object)
{
    struct hytalor_step step = hytalor_step_of(object);
    position_list hits = { 0 };
    select_positions(run, elements, &step, &hits);
    int64_t first_moved = INT64_MAX;
    bool went_astray = false;
    for (size_t i = 0; i < hits.count && hytalor_spend(run, STEPS_PER_HIT); i++) {
        size_t count = elements->count;
        went_astray |= hits.items[i] > first_moved;
        run_at(run, elements, hits.items[i], &step);
        if (elements->count != count && (size_t)hits.items[i] < count &&
            hits.items[i] < first_moved)
            first_moved = hits.items[i];
    }
    if (went_astray)
        hytalor_warn(
            run, object.data,
            xstrdup("this step goes astray after its first element, because Hytalor does not "
                    "adjust the later positions; use a step for each, or list _index from "
                    "high to low"));
    list_clear(&hits);
}

void hytalor_run_steps(struct hytalor_run *run, struct text target, struct text steps,
                       struct buffer *out)
{
    hytalor_part_list elements = { 0 };
    hytalor_split(run, target, &elements);
    for (struct json_cursor step = json_enter(steps);
         json_step(&step) && hytalor_spend(run, STEPS_PER_HIT + step.value.length);) {
        run->at = step.value.data;
        if (is_json_object(step.value))
            run_step(run, &elements, step.value);
        else
            list_add(&elements, (struct hytalor_part){ .value = step.value });
    }
    hytalor_join(run, &elements, "[]", out);
}
