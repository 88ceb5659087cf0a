#include "codecs/json/write.h"
#include "store/questions/questions.h"

/* What one store's fields want of another. */
struct need {
    string_list fields;
    bool is_strict; /* Some field does more than warn. */
};

static void note_need(struct need *needs, const struct store_type *target, struct buffer *path,
                      bool is_strict)
{
    if (!target)
        return;
    list_add(&needs[target->number].fields, text_copy(buffer_text(path)));
    needs[target->number].is_strict = needs[target->number].is_strict || is_strict;
}

static void collect(struct need *needs, const struct field_node *node, struct buffer *path);

static void collect_below(struct need *needs, const struct field_node *node, struct buffer *path,
                          const char *step)
{
    size_t length = path->length;
    if (!node)
        return;
    if (length && step[0] != '[' && step[0] != '<')
        buffer_add_char(path, '.');
    buffer_add_string(path, step);
    collect(needs, node, path);
    path->length = length;
}

static void collect(struct need *needs, const struct field_node *node, struct buffer *path)
{
    note_need(needs, node->rule.target, path, field_rule_missing(&node->rule) != MISSING_WARN);
    list_each (member, &node->members)
        collect_below(needs, *member, path, (*member)->name);
    list_each (condition, &node->conditions) {
        struct buffer step = { 0 };
        list_each (type, &(*condition)->types)
            buffer_format(&step, "%c%s", step.length ? '|' : '<', *type);
        buffer_add_char(&step, '>');
        collect_below(needs, *condition, path, buffer_string(&step));
        buffer_clear(&step);
    }
    collect_below(needs, node->elements, path, "[]");
    collect_below(needs, node->values, path, "*");
    collect_below(needs, node->keys, path, "{key}");
}

static void mark_earlier(bool *is_earlier, const struct store_type *type)
{
    list_each (earlier, &type->loads_after) {
        if (!is_earlier[(*earlier)->number]) {
            is_earlier[(*earlier)->number] = true;
            mark_earlier(is_earlier, *earlier);
        }
    }
}

/* Directly, or through other stores. */
static bool loads_after(const struct ruleset *rules, const struct store_type *type,
                        const struct store_type *other)
{
    bool *is_earlier = xcalloc(rules->by_number.count, sizeof *is_earlier);
    mark_earlier(is_earlier, type);
    bool answer = is_earlier[other->number];
    free(is_earlier);
    return answer;
}

static size_t put_missing(struct buffer *json, const struct ruleset *rules,
                          const struct store_type *type, const struct need *needs)
{
    size_t count = 0;
    json_open(json, "missing", '[');
    list_each (other, &rules->load_order) {
        const struct need *need = &needs[(*other)->number];
        if (*other == type || !need->fields.count || loads_after(rules, type, *other))
            continue;
        json_open(json, NULL, '{');
        json_put_string(json, "store", (*other)->name);
        json_put_strings(json, "fields", &need->fields);
        json_put_bool(json, "only_warns", !need->is_strict);
        json_put_bool(json, "would_cycle", loads_after(rules, *other, type));
        buffer_add_char(json, '}');
        count++;
    }
    buffer_add_char(json, ']');
    return count;
}

static void audit_store(struct buffer *json, const struct ruleset *rules,
                        const struct store_type *type)
{
    struct need *needs = xcalloc(rules->by_number.count, sizeof *needs);
    struct buffer path = { 0 };
    size_t start = json->length;
    collect(needs, &type->fields, &path);
    json_open(json, NULL, '{');
    json_put_string(json, "store", type->name);
    size_t findings = put_missing(json, rules, type, needs);
    json_open(json, "unused", '[');
    list_each (earlier, &type->loads_after) {
        if (!needs[(*earlier)->number].fields.count) {
            json_put_string(json, NULL, (*earlier)->name);
            findings++;
        }
    }
    buffer_add_string(json, "]}");
    if (!findings)
        json->length = start;
    for (size_t i = 0; i < rules->by_number.count; i++)
        string_list_clear(&needs[i].fields);
    free(needs);
    buffer_clear(&path);
}

bool ask_audit(const struct registry *registry, const struct text *arguments, size_t count,
               struct buffer *json, struct error *error)
{
    (void)arguments;
    (void)count;
    (void)error;
    buffer_add_char(json, '[');
    list_each (type, &registry->rules->load_order)
        audit_store(json, registry->rules, *type);
    buffer_add_char(json, ']');
    return true;
}
