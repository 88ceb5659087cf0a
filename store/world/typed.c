#include "store/world/typed.h"

#include "codecs/asset/typing.h"
#include "codecs/base/suggest.h"
#include "codecs/json/decode.h"
#include "codecs/json/scan.h"
#include "codecs/json/steps.h"
#include "codecs/scene/component.h"

static const struct store_type *store_of(const struct ruleset *rules, struct text type)
{
    return text_ends_with(type, TEXT(":")) ? ruleset_find(rules, typed_name(type)) : NULL;
}

char *typed_find(const struct ruleset *rules, struct text name, struct error *error)
{
    if (component_type_find(rules, name) || store_of(rules, name))
        return text_copy(name);
    const struct store_type *store = ruleset_find(rules, name);
    if (store)
        return xformat("%s:", store->name);
    struct suggestion nearest = { .wanted = name };
    struct buffer hint = { 0 };
    table_each (const struct component_type, type, &rules->components)
        suggestion_offer(&nearest, type->item.name.data);
    list_each (type, &rules->load_order)
        suggestion_offer(&nearest, (*type)->name);
    suggestion_append(&nearest, &hint);
    error_set(error, "no component type or store \"%.*s\"%s", TEXT_SHOWN(name),
              buffer_string(&hint));
    buffer_clear(&hint);
    return NULL;
}

static bool fits(const struct ruleset *rules, struct text value, struct error *error)
{
    return value.length <= rules->limits.file_bytes ||
           error_set(error, "limit: the value is larger than %zu bytes (limits.file_bytes)",
                     rules->limits.file_bytes);
}

struct blob *typed_parse(const struct ruleset *rules, struct text json, size_t depth,
                         struct error *error)
{
    struct json_dialect dialect = { depth < rules->limits.nesting ? rules->limits.nesting - depth
                                                                  : 0,
                                    .accepts_any_value = true };
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    if (!fits(rules, json, error))
        return NULL;
    json_decode(json, dialect, (struct place){ 0 }, &document, &problems);
    if (problems.count) {
        const struct problem *problem = problems.items[problems.count - 1];
        error_set_kind(error, ERROR_INVALID, "the value is not plain JSON, at %u:%u: %s",
                       problem->position.line, problem->position.column, problem->message);
        json_document_clear(&document);
    }
    shared_list_clear(&problems);
    return document.json;
}

static bool excuse(const struct violation *violation, struct text type, struct text value,
                   struct text before, struct error *error)
{
    path_steps steps = { 0 };
    struct buffer field = { 0 };
    json_steps_to(&steps, value, violation->at);
    json_steps_write(&field, &steps);
    bool is_old = violation->code == PROBLEM_UNKNOWN_FIELD && steps.count &&
                  json_follow_step(before, steps.items[0]).data;

    if (!is_old)
        error_set_kind(error, ERROR_INVALID, "%.*s%s%s %s", TEXT_SHOWN(typed_name(type)),
                       field.length ? "." : "", buffer_string(&field), violation->message);
    list_clear(&steps);
    buffer_clear(&field);
    return is_old;
}

static struct blob *accept_value(const struct ruleset *rules, struct text type, struct text value,
                                 struct text before, struct error *error)
{
    const struct component_type *component = component_type_find(rules, type);
    const struct store_type *store = component ? NULL : store_of(rules, type);
    violation_list violations = { 0 };
    bool ok = fits(rules, value, error);
    if (ok && store && !is_json_object(value))
        ok = error_set_kind(error, ERROR_INVALID, "a %s must be an object, not %s", store->name,
                            json_kind_name(value));
    else if (ok && store && store->schema)
        schema_validate(store->schema, value, &violations);
    else if (ok)
        component_check(component, value, &violations);
    list_each (violation, &violations)
        ok = ok && excuse(violation, type, value, before, error);
    violations_clear(&violations);
    if (!ok || store || !type.length)
        return ok ? blob_new(value) : NULL;

    struct buffer complete = { 0 };
    component_complete(&complete, component, value);
    struct blob *accepted = blob_new(buffer_text(&complete));
    buffer_clear(&complete);
    return accepted;
}

struct blob *typed_accept(const struct ruleset *rules, struct text type, struct text value,
                          struct text before, struct error *error)
{
    const struct store_type *store =
        component_type_find(rules, type) ? NULL : store_of(rules, type);
    size_t largest = rules->limits.file_bytes;
    struct buffer typed = { 0 };
    struct blob *accepted = NULL;
    enum fill_status status =
        store ? typing_run(store, value, true, largest, &typed).status : FILL_DONE;
    if (status == FILL_DONE) {
        accepted = accept_value(rules, type, typed_or_written(&typed, value), before, error);
    } else {
        char *message = typing_explain_failure(status, largest);
        error_set(error, "limit: the value %s", message);
        free(message);
    }
    buffer_clear(&typed);
    return accepted;
}

struct blob *typed_read(const struct ruleset *rules, struct text type, struct text json,
                        struct error *error)
{
    struct blob *parsed = typed_parse(rules, json, 0, error);
    struct blob *accepted =
        parsed ? typed_accept(rules, type, blob_text(parsed), NO_TEXT, error) : NULL;
    shared_unref(parsed);
    return accepted;
}
