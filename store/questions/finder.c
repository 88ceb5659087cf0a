#include "store/questions/finder.h"

#include "codecs/asset/operators.h"
#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

/* So much is quicker to read again than to remember. */
enum {
    SMALL_BYTES = 256
};

struct part {
    struct text name; /* In a patch, without its operator. None in an array. */
    struct text value;
};

struct container {
    struct item item;
    LIST(struct part) parts;
    LIST(const struct part *) by_name;
    LIST(uint64_t) hashes; /* Sorted, once they have been asked for. */
};

struct known_text {
    struct item item;
    LIST(struct json_mark) marks; /* SMALL_BYTES apart, or a little more. */
};

void finder_clear(struct finder *finder)
{
    table_clear(&finder->containers);
    table_clear(&finder->documents);
}

static void container_clear(void *object)
{
    struct container *container = object;
    list_clear(&container->parts);
    list_clear(&container->by_name);
    list_clear(&container->hashes);
}

static int compare_names(const void *a, const void *b)
{
    return text_compare((*(const struct part *const *)a)->name,
                        (*(const struct part *const *)b)->name);
}

static struct container *read_container(struct finder *finder, struct text value, bool is_patch)
{
    const uintptr_t identity[] = { (uintptr_t)value.data, is_patch };
    struct text key = { (const char *)identity, sizeof identity };
    struct container *container = table_find(&finder->containers, key);
    if (container)
        return container;
    container = item_new(sizeof *container, key, container_clear);
    for (struct json_cursor part = json_enter(value); json_step(&part);) {
        if (is_patch && part.in_object)
            patch_take_operator(&part.name);
        list_add(&container->parts, (struct part){ .name = part.name, .value = part.value });
    }
    list_each (part, &container->parts)
        if (part->name.data)
            list_add(&container->by_name, part);
    list_sort(&container->by_name, compare_names);
    return table_adopt(&finder->containers, container);
}

/* Of those with one name in a patch, the last. NULL if there is none. */
static const struct part *find_part(const struct container *container, struct path_step step)
{
    if (!step.name.data)
        return !container->by_name.count && step.index < container->parts.count
                   ? &container->parts.items[step.index]
                   : NULL;
    if (!container->by_name.count)
        return NULL;
    const struct part *wanted = &(struct part){ .name = step.name };
    const struct part **first = container->by_name.items;
    const struct part **at =
        bsearch(&wanted, first, container->by_name.count, sizeof *first, compare_names);
    while (at && at > first && compare_names(at - 1, &wanted) == 0)
        at--;
    const struct part *last = NULL;
    for (; at && at < first + container->by_name.count && compare_names(at, &wanted) == 0; at++)
        last = !last || *at > last ? *at : last;
    return last;
}

static struct text follow_step(struct finder *finder, struct text value, struct path_step step)
{
    if (value.length <= SMALL_BYTES)
        return json_follow_step(value, step);
    const struct part *part = find_part(read_container(finder, value, false), step);
    return part ? part->value : NO_TEXT;
}

struct text finder_follow(struct finder *finder, struct text value, const path_steps *steps)
{
    list_each (step, steps)
        value = follow_step(finder, value, *step);
    return value;
}

/* A part reaches from its name, if it has one, to the end of its value. */
static int compare_token(const void *token, const void *item)
{
    const struct part *part = item;
    const char *start = part->name.data ? json_quoted_name(part->name).data : part->value.data;
    return (const char *)token < start ? -1 : (const char *)token >= text_end(part->value);
}

bool finder_steps_to(struct finder *finder, path_steps *steps, struct text value, const char *at)
{
    if (value.length <= SMALL_BYTES || value.data == at)
        return json_steps_to(steps, value, at);
    const struct container *container = read_container(finder, value, false);
    const struct part *first = container->parts.items;
    const struct part *part =
        first ? bsearch(at, first, container->parts.count, sizeof *first, compare_token) : NULL;
    if (!part)
        return false;
    list_add(steps, (struct path_step){ .name = part->name, .index = (size_t)(part - first) });
    return at < part->value.data || finder_steps_to(finder, steps, part->value, at);
}

static struct text follow_own(struct finder *finder, const struct definition *definition,
                              struct text own, struct path_step step, struct text *name)
{
    if (own.length <= SMALL_BYTES)
        return origin_follow(definition, own, step, name);
    bool is_patch = definition_is_patch(definition);
    struct text exact =
        is_patch ? follow_step(finder, own, (struct path_step){ .name = PATCH_EXACT }) : NO_TEXT;
    const struct part *part =
        find_part(read_container(finder, exact.data ? exact : own, is_patch), step);
    *name = part && part->name.data
                ? text_between(part->name.data, part->value.data - strlen("\":"))
                : NO_TEXT;
    return part ? part->value : NO_TEXT;
}

struct text finder_find_own(struct finder *finder, const struct definition *definition,
                            const path_steps *steps, struct text *name)
{
    struct text own = definition_body(definition);
    *name = NO_TEXT;
    list_each (step, steps) {
        /* A patch's elements do not lie where the result's do, and its null removes all below. */
        if (definition_is_patch(definition) && (!step->name.data || is_json_null(own)))
            break;
        own = follow_own(finder, definition, own, *step, name);
    }
    return own;
}

static int compare_hashes(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

bool finder_has_element(struct finder *finder, struct text array, uint64_t hash)
{
    if (!is_json_array(array))
        return false;
    struct container *container = read_container(finder, array, false);
    if (!container->hashes.count) {
        list_each (part, &container->parts)
            list_add(&container->hashes, json_hash(part->value));
        list_sort(&container->hashes, compare_hashes);
    }
    return container->hashes.count && bsearch(&hash, container->hashes.items,
                                              container->hashes.count, sizeof hash, compare_hashes);
}

static void document_clear(void *object)
{
    list_clear(&((struct known_text *)object)->marks);
}

/* A mark from which `at` is a short way on. */
static struct json_mark mark_before(struct finder *finder, const struct definition *definition,
                                    const char *at)
{
    struct json_document json = source_document(definition->source);
    const char *start = definition_body(definition).data;
    size_t number = (size_t)(at - start) / SMALL_BYTES;
    if (!number)
        return definition_mark(definition);
    struct text key = { (const char *)&start, sizeof start };
    struct known_text *document = table_find(&finder->documents, key);
    if (!document) {
        document = table_adopt(&finder->documents, item_new(sizeof *document, key, document_clear));
        list_add(&document->marks, definition_mark(definition));
    }
    while (document->marks.count <= number) {
        struct json_mark mark = document->marks.items[document->marks.count - 1];
        const char *goal = start + document->marks.count * SMALL_BYTES;
        /* A long string may have taken the last mark past it. */
        if (json.json->data + mark.json_offset < goal)
            json_locate(&json, &mark, goal);
        list_add(&document->marks, mark);
    }
    return document->marks.items[number];
}

struct place finder_locate(struct finder *finder, const struct definition *definition,
                           const char *at)
{
    const struct source *source = definition->source;
    at = at ? at : definition_body(definition).data;
    struct place place = source_author(source, at);
    if (source->file && at) {
        struct json_mark mark = mark_before(finder, definition, at);
        place.position = source_locate(source, &mark, at);
    }
    return place;
}

void finder_put_place(struct finder *finder, struct buffer *json,
                      const struct definition *definition, const char *at)
{
    struct place place = finder_locate(finder, definition, at);
    json_put_string(json, "pack", place.pack);
    json_put_string(json, "file", place.file);
    if (!place.position.line)
        return;
    json_put_integer(json, "line", place.position.line);
    json_put_integer(json, "column", place.position.column);
}
