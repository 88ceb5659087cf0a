#include "codecs/asset/merge.h"

#include "codecs/asset/tags.h"
#include "codecs/fields/template.h"
#include "codecs/fields/trail.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

/* Each mention has its field's whole path, and a file can hold millions under one long name. */
enum {
    MAX_FIELD_BYTES = 1 << 20
};

#define TAGS TEXT("Tags")
#define TYPE TEXT("Type")

/* One place in the value: what the definition has there, and what the parent has. */
struct site {
    struct field_match match;
    struct text own;
    struct text inherited;
    const struct trail *trail;
};

static void write_value(struct merge *merge, struct site site);

void merge_note(struct merge *merge, struct mention mention, const struct trail *trail)
{
    if (!mention.complaint &&
        (is_json_null(mention.token) || text_equal(mention.token, TEXT("\"\""))))
        return;
    mention.field = merge->fields.length;
    list_add(&merge->mentions, mention);
    if (merge->fields.length < MAX_FIELD_BYTES)
        trail_write_field(&merge->fields, trail);
    else
        buffer_add(&merge->fields, TEXT("a field"));
    buffer_add_char(&merge->fields, '\0');
}

static void mention(struct merge *merge, const struct field_rule *rule, struct text token,
                    const struct trail *trail)
{
    merge_note(merge, (struct mention){ rule, token }, trail);
}

const struct definition *merge_find_child(const struct merge *merge, const struct field_rule *rule,
                                          bool is_generated, const char *body)
{
    size_t count;
    const struct definition *child = definition_children_at(merge->definition, body, &count);
    for (; count--; child++)
        if (child->rule == rule && child->is_generated == is_generated)
            return child;
    return NULL;
}

void merge_claim_child(struct merge *merge, const struct definition *child)
{
    if (child)
        merge->real_children.items[child - merge->definition->children] = true;
}

static void write_tags(struct merge *merge, struct text own, struct text inherited)
{
    struct text malformed = own.data ? tags_find_malformed(own) : NO_TEXT;
    if (malformed.data)
        mention(merge, NULL, malformed, &(struct trail){ .name = TAGS });
    struct text sets[] = { inherited, merge->container_tags, own };
    if (is_json_object(own) || is_json_object(inherited) || merge->container_tags.data)
        tags_unite(&merge->value, sets, COUNT_OF(sets));
    else
        buffer_add(&merge->value, own.data ? own : inherited);
    merge->container_tags = NO_TEXT;
}

static bool is_part_of_value(const struct site *object, struct text name)
{
    return !is_editor_member(name) && (object->trail || !text_equal(name, TEXT("Parent")));
}

static bool is_inherited(const struct site *object, struct text name)
{
    if (!object->match.count)
        return true;
    struct field_match match = field_match_member(object->match, name);
    bool inherited = field_match_is_inherited(match);
    field_match_drop(match);
    return inherited;
}

static bool is_tags(const struct site *object, struct text name)
{
    return !object->trail && text_equal(name, TAGS);
}

static bool stays_as_written(struct site site)
{
    bool merges = is_json_object(site.own) && is_json_object(site.inherited);
    bool is_container = is_json_object(site.own) || is_json_array(site.own);
    return !site.match.count && !merges &&
           !(is_container && memchr(site.own.data, '$', site.own.length));
}

/* The inherited value may be none, and for Tags so may its own. Otherwise the name is the one that
 * stands before its own. */
static void write_member(struct merge *merge, const struct site *object, struct text name,
                         struct text own, struct text inherited)
{
    if (!own.data || is_tags(object, name)) {
        json_put_escaped(&merge->value, name);
        write_tags(merge, own, is_inherited(object, name) ? inherited : NO_TEXT);
        return;
    }
    struct trail trail = { object->trail, name, 0 };
    struct site site = { object->match, own, inherited, &trail };
    if (object->match.count) {
        const struct field_rule *key_rule = field_match_key_role(object->match);
        if (key_rule)
            mention(merge, key_rule, json_quoted_name(name), &trail);
        site.match = field_match_member(object->match, name);
    }
    if (merge->value.data[merge->value.length - 1] != '{')
        buffer_add_char(&merge->value, ',');
    bool is_copied = stays_as_written(site);
    buffer_add(&merge->value,
               text_between(json_quoted_name(name).data, is_copied ? text_end(own) : own.data));
    if (!is_copied)
        write_value(merge, site);
    if (object->match.count)
        field_match_drop(site.match);
}

/* From the first member that the parent lacks, so that the others are not read a second time. */
static struct json_cursor enter_new_members(const struct site *object, struct json_members own)
{
    struct json_cursor cursor = json_enter(object->own);
    if (!own.count)
        return cursor;
    const char *end = text_end(cursor.rest);
    cursor.rest = text_between(end, end);
    for (size_t i = 0; i < own.count; i++) {
        const struct json_entry *member = json_members_at(own, i);
        const char *start = json_quoted_name(member->name).data;
        if (!member->taken && start < cursor.rest.data && is_part_of_value(object, member->name))
            cursor.rest = text_between(start, end);
    }
    return cursor;
}

static void put_run(struct merge *merge, struct text run)
{
    if (run.data)
        json_put_json(&merge->value, NULL, run);
}

/* The parent's members, in its order. Those that pass unchanged are copied in runs. */
static void write_inherited(struct merge *merge, const struct site *object, struct json_members own,
                            enum merge_mode mode)
{
    struct text run = NO_TEXT;
    for (struct json_cursor member = json_enter(object->inherited);
         json_outline_step(merge->parent_outline, &member);) {
        struct json_entry *given = json_members_find(own, member.name);
        bool passes = !given && is_inherited(object, member.name);
        if (passes && !is_tags(object, member.name)) {
            run = text_between(run.data ? run.data : json_quoted_name(member.name).data,
                               text_end(member.value));
            continue;
        }
        put_run(merge, run);
        run = NO_TEXT;
        if (given) {
            given->taken = true;
            write_member(merge, object, given->name, given->value,
                         mode == MERGE_BY_KEY ? NO_TEXT : member.value);
        } else if (passes) {
            write_member(merge, object, member.name, NO_TEXT, member.value);
        }
    }
    put_run(merge, run);
}

static void write_members(struct merge *merge, const struct site *object, enum merge_mode mode)
{
    struct json_members own = json_members_push_outlined(
        &merge->entries, merge->own_outline, object->inherited.data ? object->own : NO_TEXT);
    buffer_add_char(&merge->value, '{');
    write_inherited(merge, object, own, mode);
    for (struct json_cursor member = enter_new_members(object, own);
         json_outline_step(merge->own_outline, &member);) {
        const struct json_entry *given = json_members_find(own, member.name);
        if (!(given && given->taken) && is_part_of_value(object, member.name))
            write_member(merge, object, member.name, member.value, NO_TEXT);
    }
    if (!object->trail && merge->container_tags.data)
        write_member(merge, object, TAGS, NO_TEXT, NO_TEXT);
    buffer_add_char(&merge->value, '}');
    json_members_pop(own);
}

static struct field_match match_type(const struct merge *merge, const struct site *object)
{
    if (!field_match_has_conditions(object->match))
        return object->match;
    struct text type = json_outline_member(merge->own_outline, object->own, TYPE);
    if (!type.data)
        type = json_outline_member(merge->parent_outline, object->inherited, TYPE);
    return field_match_type(object->match, type, false);
}

static void write_object(struct merge *merge, struct site object)
{
    enum merge_mode mode = field_match_merge(match_type(merge, &object));
    if (mode == MERGE_REPLACE || !is_json_object(object.inherited))
        object.inherited = NO_TEXT;
    /* Again, because an object that replaces its parent's does not take its Type. */
    object.match = match_type(merge, &object);

    const struct field_rule *rule =
        object.trail ? field_match_role(object.match, object.own) : NULL;
    if (rule) {
        const struct definition *child = merge_find_child(merge, rule, false, object.own.data);
        if (child) {
            merge_claim_child(merge, child);
            json_write_string(&merge->value, text_of(child->key));
            return;
        }
        mention(merge, rule, object.own, object.trail);
    }
    if ((rule = field_match_generator(object.match)))
        merge_claim_child(merge, merge_find_child(merge, rule, true, object.own.data));
    write_members(merge, &object, mode);
}

static void write_array(struct merge *merge, struct site array)
{
    struct trail trail = { .outer = array.trail };
    buffer_add_char(&merge->value, '[');
    for (struct json_cursor element = json_enter(array.own);
         json_outline_step(merge->own_outline, &element); trail.index++) {
        json_put(&merge->value, NULL);
        struct field_match match = field_match_element(array.match);
        write_value(merge, (struct site){ match, element.value, NO_TEXT, &trail });
        field_match_drop(match);
    }
    buffer_add_char(&merge->value, ']');
}

static void write_value(struct merge *merge, struct site site)
{
    if (stays_as_written(site)) {
        buffer_add(&merge->value, site.own);
        return;
    }
    if (is_json_object(site.own)) {
        write_object(merge, site);
        return;
    }
    const struct field_rule *rule = field_match_role(site.match, site.own);
    if (rule)
        mention(merge, rule, site.own, site.trail);
    if (is_json_array(site.own))
        write_array(merge, site);
    else
        buffer_add(&merge->value, site.own);
}

void merge_write_own(struct merge *merge, struct buffer *out, struct field_match match,
                     struct text own, const struct trail *trail)
{
    struct buffer outer = merge->value;
    merge->value = (struct buffer){ 0 };
    merge->container_tags = NO_TEXT;
    write_value(merge, (struct site){ match, own, NO_TEXT, trail });
    struct buffer written = merge->value;
    merge->value = outer;
    buffer_add(out, buffer_text(&written));
    buffer_clear(&written);
}

static int compare_mentions(const void *a, const void *b)
{
    return COMPARE(((const struct mention *)a)->token.data,
                   ((const struct mention *)b)->token.data);
}

static void apply_generator(struct merge *merge)
{
    const struct definition *definition = merge->definition;
    struct buffer object = merge->value;
    merge->value = (struct buffer){ 0 };
    template_apply(&merge->value, &definition->rule->generator, buffer_text(&object),
                   text_of(definition->container->key));
    buffer_clear(&object);
    /* The same text is part of the container, which has checked it. */
    merge->mentions.count = 0;
}

void merge_begin(struct merge *merge, const struct definition *definition)
{
    merge->definition = definition;
    merge->own_outline = &definition->source->extras->outline;
    merge->parent_outline = NULL;
    merge->value.length = merge->fields.length = merge->mentions.count = 0;
    merge->real_children.count = 0;
    for (uint32_t i = 0; i < definition->child_count; i++)
        list_add(&merge->real_children, false);
}

void merge_end(struct merge *merge)
{
    list_sort(&merge->mentions, compare_mentions);
}

static void merge_body(struct merge *merge, const struct definition *definition, struct text body,
                       struct inheritance inheritance)
{
    merge_begin(merge, definition);
    merge->parent_outline = inheritance.parent_outline;
    merge->container_tags =
        is_json_object(inheritance.container_tags) ? inheritance.container_tags : NO_TEXT;

    struct field_match match = field_match_root(&merge->stack, &definition->type->fields);
    write_object(merge, (struct site){ match, body, inheritance.parent, NULL });
    field_match_drop(match);
    merge_end(merge);
    if (definition->is_generated)
        apply_generator(merge);
}

void merge_run(struct merge *merge, const struct definition *definition,
               struct inheritance inheritance)
{
    merge_body(merge, definition, definition_body(definition), inheritance);
}

void merge_scan_value(struct merge *merge, const struct store_type *type, struct text value)
{
    struct source_extras extras = { .outline = json_outline_if_deep(value) };
    const struct source source = { .extras = &extras };
    merge_body(merge, &(struct definition){ .source = &source, .type = type }, value,
               (struct inheritance){ 0 });
    merge->definition = NULL;
    merge->own_outline = NULL;
    list_clear(&extras.outline);
}

void merge_clear(struct merge *merge)
{
    buffer_clear(&merge->value);
    list_clear(&merge->mentions);
    buffer_clear(&merge->fields);
    list_clear(&merge->real_children);
    list_clear(&merge->stack);
    list_clear(&merge->entries);
}
