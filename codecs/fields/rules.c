#include "codecs/fields/rules.h"

#include "codecs/json/write.h"

enum {
    MAX_PATH_BYTES = 1024,
    /* Up to this many names are quicker to compare than one is to hash. */
    FEW_MEMBERS = 32,
};

static struct field_node *node_below(const struct field_node *parent)
{
    struct field_node *node = xcalloc(1, sizeof *node);
    node->condition_count = parent->condition_count;
    node->member_count = parent->member_count;
    return node;
}

static struct field_node *reach_slot(const struct field_node *parent, struct field_node **slot)
{
    if (!*slot)
        *slot = node_below(parent);
    return *slot;
}

static char *escaped_copy(struct text text)
{
    struct buffer escaped = { 0 };
    json_escape(&escaped, text);
    return buffer_take(&escaped);
}

struct field_node *field_node_find_member(const struct field_node *parent, struct text name)
{
    if (parent->members.count > FEW_MEMBERS)
        return table_get_pointer(&parent->members_by_name, name);
    list_each (member, &parent->members)
        if (text_equal((struct text){ (*member)->name, (*member)->name_length }, name))
            return *member;
    return NULL;
}

struct field_node *field_node_member(struct field_node *parent, struct text name)
{
    char *escaped = escaped_copy(name);
    struct field_node *node = field_node_find_member(parent, text_of(escaped));
    if (node) {
        free(escaped);
        return node;
    }
    node = node_below(parent);
    node->name = escaped;
    node->name_length = strlen(escaped);
    node->member_count++;
    list_add(&parent->members, node);
    table_set_pointer(&parent->members_by_name, text_of(escaped), node);
    return node;
}

static bool same_types(const string_list *a, const string_list *b)
{
    list_each (type, a)
        if (!string_list_has(b, *type))
            return false;
    return a->count == b->count;
}

static struct field_node *reach_condition(struct field_node *parent, struct text alternatives)
{
    string_list types = { 0 };
    while (alternatives.data)
        list_add(&types, escaped_copy(text_trim(text_cut(&alternatives, '|'))));
    string_list_sort(&types);
    list_each (condition, &parent->conditions) {
        if (same_types(&(*condition)->types, &types)) {
            string_list_clear(&types);
            return *condition;
        }
    }
    struct field_node *node = node_below(parent);
    node->types = types;
    node->condition_count++;
    list_add(&parent->conditions, node);
    return node;
}

/* Follows the step at the start of `rest`, and takes it off. NULL if there is none. */
static struct field_node *take_step(struct field_node *node, struct text *rest, bool is_first)
{
    if (text_starts_with(*rest, TEXT("[]"))) {
        *rest = text_from(*rest, 2);
        return is_first ? NULL : reach_slot(node, &node->elements);
    }
    if (rest->data[0] == '<') {
        struct text types = text_from(text_cut(rest, '>'), 1);
        return rest->data && types.length && !node->types.count ? reach_condition(node, types)
                                                                : NULL;
    }
    if (!is_first && rest->data[0] != '.')
        return NULL;
    struct text name = { rest->data + !is_first, 0 };
    while (text_end(name) < text_end(*rest) && !strchr(".[]<>", *text_end(name)))
        name.length++;
    *rest = text_between(text_end(name), text_end(*rest));
    if (text_equal(name, TEXT("*")))
        return reach_slot(node, &node->values);
    if (text_equal(name, TEXT("{key}")))
        return rest->length ? NULL : reach_slot(node, &node->keys);
    return name.length ? field_node_member(node, name) : NULL;
}

struct field_node *field_node_reach(struct field_node *root, struct text path, struct error *error)
{
    struct field_node *node = path.length && path.length <= MAX_PATH_BYTES ? root : NULL;
    for (struct text rest = path; node && rest.length;)
        node = take_step(node, &rest, node == root);
    if (!node)
        error_set(error,
                  "\"%.*s\" is not a field path; its steps are A.B, A[], A.*, A.{key} and A<X|Y>",
                  TEXT_SHOWN(path));
    return node;
}

static void node_free(struct field_node *node)
{
    if (node)
        field_node_clear(node);
    free(node);
}

void field_node_clear(struct field_node *node)
{
    list_each (member, &node->members)
        node_free(*member);
    list_each (condition, &node->conditions)
        node_free(*condition);
    list_clear(&node->members);
    table_clear(&node->members_by_name);
    list_clear(&node->conditions);
    node_free(node->elements);
    node_free(node->values);
    node_free(node->keys);
    free(node->name);
    string_list_clear(&node->types);
    free(node->rule.up_to);
    string_list_clear(&node->rule.under);
    free(node->rule.extension);
    free(node->rule.generator.key);
    free(node->rule.generator.set);
    free(node->rule.generator.defaults);
}

enum missing_policy field_rule_missing(const struct field_rule *rule)
{
    if (rule->missing != MISSING_UNSET)
        return rule->missing;
    return rule->role == ROLE_FILE ? MISSING_ERROR : MISSING_FAIL;
}
