#include "codecs/asset/typed_edit.h"

#include "codecs/asset/typing.h"
#include "codecs/json/compare.h"
#include "codecs/json/members.h"
#include "codecs/json/place.h"
#include "codecs/json/write.h"

/* Each round writes out the defaults that the last one could not do without. */
enum {
    MAX_ROUNDS = 8
};

/* One place in each version of the value. Only `wanted` is sure to be there. */
struct versions {
    struct text written;
    struct text typed;
    struct text wanted;
    struct text attempt; /* The last. */
    struct text outcome; /* Of typing that. */
    /* The way on to the place of the edit, which is always written. NULL off that way. */
    const struct path_step *step;
    const struct path_step *end;
};

static bool write_least(struct buffer *out, const struct versions *part);

static const struct path_step *step_on(const struct versions *outer, struct text name, size_t index)
{
    const struct path_step *step = outer->step;
    return step && step != outer->end &&
                   (name.data ? text_equal(step->name, name) : step->index == index)
               ? step + 1
               : NULL;
}

static struct json_members push_members(json_entry_list *entries, struct text value)
{
    return json_members_push(entries, is_json_object(value) ? value : NO_TEXT);
}

static void write_members(struct buffer *out, const struct versions *object)
{
    json_entry_list entries = { 0 };
    struct json_members written = push_members(&entries, object->written);
    struct json_members typed = push_members(&entries, object->typed);
    struct json_members outcome = push_members(&entries, object->outcome);
    struct json_members attempt = push_members(&entries, object->attempt);
    buffer_add_char(out, '{');
    for (struct json_cursor member = json_enter(object->wanted); json_step(&member);) {
        size_t start = out->length;
        json_put_escaped(out, member.name);
        if (!write_least(out,
                         &(struct versions){ .written = json_members_value(written, member.name),
                                             .typed = json_members_value(typed, member.name),
                                             .wanted = member.value,
                                             .outcome = json_members_value(outcome, member.name),
                                             .attempt = json_members_value(attempt, member.name),
                                             .step = step_on(object, member.name, 0),
                                             .end = object->end }))
            out->length = start;
    }
    buffer_add_char(out, '}');
    list_clear(&entries);
}

static struct text next_element(struct json_cursor *cursor)
{
    return !cursor->in_object && json_step(cursor) ? cursor->value : NO_TEXT;
}

struct known_element {
    struct item item; /* By its typed text. */
    struct text written;
};

static struct table index_elements(const struct versions *array)
{
    struct table elements = { 0 };
    struct json_cursor written = json_enter(array->written);
    for (struct json_cursor typed = json_enter(array->typed);
         next_element(&written).data && json_step(&typed);) {
        struct known_element *known = item_new(sizeof *known, typed.value, NULL);
        known->written = written.value;
        table_adopt(&elements, known);
    }
    return elements;
}

static void write_elements(struct buffer *out, const struct versions *array)
{
    struct table elements = index_elements(array);
    struct json_cursor written = json_enter(array->written);
    struct json_cursor typed = json_enter(array->typed);
    struct json_cursor outcome = json_enter(array->outcome);
    struct json_cursor attempt = json_enter(array->attempt);
    buffer_add_char(out, '[');
    size_t needed = out->length;
    size_t index = 0;
    for (struct json_cursor wanted = json_enter(array->wanted); json_step(&wanted); index++) {
        struct versions element = { .written = next_element(&written),
                                    .typed = next_element(&typed),
                                    .wanted = wanted.value,
                                    .outcome = next_element(&outcome),
                                    .attempt = next_element(&attempt),
                                    .step = step_on(array, NO_TEXT, index),
                                    .end = array->end };
        /* One that has only moved is still written as it was. */
        const struct known_element *moved =
            text_equal(element.typed, wanted.value) ? NULL : table_find(&elements, wanted.value);
        if (moved) {
            element.written = moved->written;
            element.typed = wanted.value;
        }
        json_put(out, NULL);
        if (write_least(out, &element))
            needed = out->length;
        else
            buffer_add(out, wanted.value);
    }
    out->length = needed;
    buffer_add_char(out, ']');
    table_clear(&elements);
}

static bool are_alike(struct text value, struct text wanted)
{
    return value.data && json_equivalent(value, wanted);
}

/* Returns false for a part that can be left to its default. */
static bool write_least(struct buffer *out, const struct versions *part)
{
    bool has_worked = are_alike(part->outcome, part->wanted);
    if (has_worked && part->attempt.data) {
        buffer_add(out, part->attempt);
        return true;
    }
    if (has_worked && !part->step && are_alike(part->typed, part->wanted)) {
        buffer_add(out, part->written);
        return part->written.data;
    }
    /* Until it has been written once, its own parts may all come from defaults. */
    struct versions hopeful = *part;
    hopeful.outcome = part->attempt.data ? part->outcome : part->wanted;
    if (is_json_object(part->wanted))
        write_members(out, &hopeful);
    else if (is_json_array(part->wanted))
        write_elements(out, &hopeful);
    else
        buffer_add(out, part->wanted);
    return true;
}

static struct text follow(struct text value, const path_steps *steps)
{
    list_each (step, steps)
        value = json_follow_step(value, *step);
    return value;
}

/* Follows the steps for as long as the written value has them, and one more if there is room. */
static struct json_place find_written_place(struct text written, path_steps *steps)
{
    struct json_place place = { .value = written };
    size_t count = 0;
    for (; count < steps->count && place.value.data; count++) {
        struct text inner = json_follow_step(place.value, steps->items[count]);
        if (!inner.data && !steps->items[count].name.data &&
            steps->items[count].index > json_count(place.value))
            break;
        place.container = place.value;
        place.value = inner;
    }
    steps->count = count;
    place.steps = *steps;
    return place;
}

struct text typed_edit_translate(const struct typed_edit *edit, path_steps *steps,
                                 struct buffer *out)
{
    /* An empty list has no items, and NULL would mean off the way. */
    static const struct path_step none;
    const struct path_step *first = steps->count ? steps->items : &none;
    const struct path_step *end = first + steps->count;
    struct json_place place = find_written_place(edit->written, steps);
    struct versions part = { .written = place.value,
                             .typed = follow(edit->typed, steps),
                             .wanted = follow(edit->wanted, steps),
                             .step = first + steps->count,
                             .end = end };
    struct buffer least = { 0 };
    struct buffer outcome = { 0 };
    for (int round = 0;; round++) {
        least.length = 0;
        if (round < MAX_ROUNDS)
            write_least(&least, &part);
        else
            buffer_add(&least, part.wanted);
        if (text_equal(buffer_text(&least), part.attempt))
            break;
        out->length = 0;
        json_place_fill(out, edit->written, &place, buffer_text(&least));
        typing_run(edit->type, buffer_text(out), edit->is_whole, edit->max_bytes, &outcome);
        part.attempt = follow(buffer_text(out), steps);
        part.outcome = follow(typed_or_written(&outcome, buffer_text(out)), steps);
    }
    buffer_clear(&least);
    buffer_clear(&outcome);
    /* A patch for no difference at all would not undo an earlier one that removed the member. */
    bool has_members = is_json_object(part.typed) && !text_equal(part.attempt, TEXT("{}"));
    return !place.value.data && has_members ? TEXT("{}") : place.value;
}
