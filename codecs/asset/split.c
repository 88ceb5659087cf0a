#include "codecs/asset/split.h"

#include "codecs/asset/operators.h"
#include "codecs/fields/match.h"
#include "codecs/fields/template.h"
#include "codecs/fields/trail.h"
#include "codecs/json/scan.h"

enum {
    /* In a shorter text, reading the layout from its start is cheaper than to keep marks. */
    SHORTEST_MARKED_TEXT = 2048,
    /* To look for more names than this is no quicker than to step through the members. */
    MOST_NAMES_SOUGHT = 8,
};

enum prospect {
    PROSPECT_UNKNOWN,
    PROSPECT_NONE,
    PROSPECT_SOME,
};

struct splitter {
    const struct source *source;
    found_definition_list found;
    size_t current;
    struct json_mark mark;
    field_stack stack;
    struct problem *failure;
};

static void set_parent(struct definition *definition, enum parent_kind kind, const char *key)
{
    definition->parent_kind = kind;
    definition->parent_key = xstrdup(key);
}

static void imply_parent(struct definition *definition, const struct definition *container)
{
    if (definition->rule->mode == MODE_INJECT_PARENT) {
        set_parent(definition, PARENT_CONTAINER, container->key);
    } else if (definition->rule->mode == MODE_INHERIT_ID_AND_PARENT && container->parent_key) {
        /* An item's state inherits from the item, so the state's block does from the item's. */
        set_parent(definition, container->parent_kind == PARENT_SUPER ? PARENT_SUPER : PARENT_KEY,
                   container->parent_key);
        definition->parent_is_implied = true;
    }
}

static void read_parent(struct definition *definition, const struct definition *container)
{
    const json_outline *outline = &definition->source->extras->outline;
    struct text parent =
        outline->count ? json_outline_member(outline, definition_body(definition), TEXT("Parent"))
                       : json_rare_member(definition_body(definition), TEXT("\"Parent\":"));
    char *key = json_string_copy(parent);
    if (key && *key)
        set_parent(definition, strcmp(key, "super") == 0 ? PARENT_SUPER : PARENT_KEY, key);
    else if (!key && parent.data && !is_json_null(parent))
        set_parent(definition, PARENT_MALFORMED, NULL);
    else if (container && !definition->is_generated)
        imply_parent(definition, container);
    free(key);
}

static void add_definition(struct splitter *splitter, struct definition definition, struct text key)
{
    bool is_inline = splitter->found.count > 0;
    definition.source = splitter->source;
    definition.id = asset_id_new(definition.type, key);
    definition.key = definition.id->key;
    if (!definition_is_patch(&definition))
        read_parent(&definition,
                    is_inline ? &splitter->found.items[splitter->current].definition : NULL);
    list_add(&splitter->found, (struct found_definition){ .definition = definition,
                                                          .mark = splitter->mark,
                                                          .container = splitter->current });
}

static void write_child_key(struct buffer *key, const struct definition *child,
                            const char *container_key, const struct trail *trail)
{
    enum contain_mode mode = child->rule->mode;
    if (child->is_generated) {
        template_write_key(key, child->rule->generator.key, text_of(container_key));
    } else if (mode == MODE_INHERIT_ID || mode == MODE_INHERIT_ID_AND_PARENT) {
        buffer_add_string(key, container_key);
    } else {
        buffer_add_char(key, '*');
        buffer_add_string(key, container_key);
        trail_write_key_suffix(key, trail);
    }
}

static void add_child(struct splitter *splitter, const struct field_rule *rule, bool is_generated,
                      struct text body, const struct trail *trail)
{
    if (splitter->failure)
        return;
    const struct content_limits *limits = &splitter->source->rules->limits;
    const struct definition *root = &splitter->found.items[0].definition;
    struct definition child = { .type = is_generated ? rule->generator.target : rule->target,
                                .body_start = (uint32_t)(body.data - definition_body(root).data),
                                .body_length = (uint32_t)body.length,
                                .rule = rule,
                                .is_generated = is_generated };
    struct buffer key = { 0 };
    write_child_key(&key, &child, splitter->found.items[splitter->current].definition.key, trail);
    if (key.length > limits->key_bytes) {
        splitter->failure = definition_problem(
            root, PROBLEM_LIMIT, body.data, NULL,
            "this inline asset's key would be longer than %zu bytes (limits.key_bytes)",
            limits->key_bytes);
    } else if (splitter->found.count > limits->inline_assets) {
        splitter->failure =
            definition_problem(root, PROBLEM_LIMIT, body.data, NULL,
                               "more than %zu inline assets in one file (limits.inline_assets)",
                               limits->inline_assets);
    } else if (strlen(buffer_string(&key)) < key.length) {
        splitter->failure = definition_problem(root, PROBLEM_ENCODING, body.data, NULL,
                                               "this inline asset's key would contain \\u0000");
    } else {
        if (root->body_length >= SHORTEST_MARKED_TEXT)
            source_locate(splitter->source, &splitter->mark, body.data);
        add_definition(splitter, child, buffer_text(&key));
    }
    buffer_clear(&key);
}

/* Returns whether the object is certainly an inline asset, and so no part of this one. */
static bool add_children_for(struct splitter *splitter, struct field_match match,
                             struct text object, const struct trail *trail)
{
    if (field_match_has_guesses(match)) {
        for (size_t i = 0; i < match.count; i++) {
            const struct field_rule *rule = &field_match_state(match, i)->node->rule;
            if (rule->role == ROLE_CONTAINS)
                add_child(splitter, rule, false, object, trail);
            if (rule->generator.target)
                add_child(splitter, rule, true, object, trail);
        }
        return false;
    }
    const struct field_rule *rule = field_match_role(match, object);
    if (rule && rule->role == ROLE_CONTAINS) {
        add_child(splitter, rule, false, object, trail);
        return true;
    }
    if ((rule = field_match_generator(match)))
        add_child(splitter, rule, true, object, trail);
    return false;
}

static bool may_hold_assets(const struct field_node *node);

static bool any_may_hold_assets(const field_node_list *nodes)
{
    list_each (node, nodes)
        if (may_hold_assets(*node))
            return true;
    return false;
}

/* Whether a rule at or below the node can make an inline asset. Accepts NULL. */
static bool may_hold_assets(const struct field_node *node)
{
    if (!node)
        return false;
    if (node->prospect == PROSPECT_UNKNOWN) {
        bool may = node->rule.role == ROLE_CONTAINS || node->rule.generator.target ||
                   node->same_as || may_hold_assets(node->elements) ||
                   may_hold_assets(node->values) || any_may_hold_assets(&node->members) ||
                   any_may_hold_assets(&node->conditions);
        /* Threads that get here together come to the same. */
        ((struct field_node *)node)->prospect = may ? PROSPECT_SOME : PROSPECT_NONE;
    }
    return node->prospect == PROSPECT_SOME;
}

static bool match_may_hold_assets(struct field_match match)
{
    for (size_t i = 0; i < match.count; i++)
        if (may_hold_assets(field_match_state(match, i)->node))
            return true;
    return false;
}

/* Most files do not even have the name of a field that can hold an asset. */
static bool is_worth_searching(const struct definition *definition)
{
    const struct field_node *root = &definition->type->fields;
    if (!may_hold_assets(root))
        return false;
    if (definition->container || root->same_as || root->values || root->conditions.count ||
        root->members.count > definition->body_length || definition_is_patch(definition))
        return true;
    size_t sought = 0;
    list_each (member, &root->members)
        if (may_hold_assets(*member) &&
            (++sought > MOST_NAMES_SOUGHT ||
             text_contains(definition_body(definition),
                           (struct text){ (*member)->name, (*member)->name_length })))
            return true;
    return false;
}

static void search_value(struct splitter *splitter, struct field_match match, struct text value,
                         const struct trail *trail, bool may_inherit);

/* Whether a member of a patch goes on into what is there. Takes the operator off its name. */
static bool reaches_in(struct json_cursor *member)
{
    return !text_equal(member->name, PATCH_EXACT) &&
           patch_take_operator(&member->name) ==
               (is_json_array(member->value) ? PATCH_BY_POSITION : PATCH_SET);
}

static void search_object(struct splitter *splitter, struct field_match match, struct text object,
                          const struct trail *trail, bool may_inherit)
{
    const json_outline *outline = &splitter->source->extras->outline;
    if (field_match_has_conditions(match))
        match = field_match_type(match, json_outline_member(outline, object, TEXT("Type")),
                                 may_inherit);
    if (trail && add_children_for(splitter, match, object, trail))
        return;
    for (struct json_cursor member = json_enter(object); json_outline_step(outline, &member);) {
        if (is_editor_member(member.name) ||
            (splitter->source->kind != SOURCE_ASSET && !reaches_in(&member)))
            continue;
        struct field_match inner = field_match_member(match, member.name);
        search_value(splitter, inner, member.value, &(struct trail){ trail, member.name, 0 },
                     may_inherit);
        field_match_drop(inner);
    }
}

static void search_value(struct splitter *splitter, struct field_match match, struct text value,
                         const struct trail *trail, bool may_inherit)
{
    if (!match_may_hold_assets(match) || splitter->failure)
        return;
    if (is_json_object(value)) {
        search_object(splitter, match, value, trail, may_inherit);
        return;
    }
    struct trail step = { .outer = trail };
    for (struct json_cursor element = json_enter(value);
         json_outline_step(&splitter->source->extras->outline, &element); step.index++) {
        struct field_match inner = field_match_element(match);
        search_value(splitter, inner, element.value, &step, splitter->source->kind != SOURCE_ASSET);
        field_match_drop(inner);
    }
}

static void search_current(struct splitter *splitter)
{
    struct definition definition = splitter->found.items[splitter->current].definition;
    size_t first_child = splitter->found.count;
    splitter->mark = splitter->found.items[splitter->current].mark;
    struct field_match match = field_match_root(&splitter->stack, &definition.type->fields);
    if (is_worth_searching(&definition))
        search_value(splitter, match, definition_body(&definition), NULL,
                     definition.parent_kind != PARENT_NONE || definition_is_patch(&definition));
    field_match_drop(match);
    struct found_definition *current = &splitter->found.items[splitter->current];
    current->first_child = first_child;
    current->definition.child_count = (uint32_t)(splitter->found.count - first_child);
}

struct problem *source_split(const struct source *source, const struct store_type *type,
                             struct text key, bool only_own, found_definition_list *found)
{
    struct splitter splitter = { .source = source };
    size_t length = blob_text(source_document(source).json).length;
    add_definition(&splitter, (struct definition){ .type = type, .body_length = (uint32_t)length },
                   key);
    for (; !only_own && splitter.current < splitter.found.count && !splitter.failure;
         splitter.current++)
        search_current(&splitter);
    list_clear(&splitter.stack);
    if (splitter.failure) {
        list_each (each, &splitter.found) {
            shared_unref(each->definition.id);
            free((char *)each->definition.parent_key);
        }
        list_clear(&splitter.found);
    }
    *found = splitter.found;
    return splitter.failure;
}
