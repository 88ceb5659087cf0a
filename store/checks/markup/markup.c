/* The elements of a .ui file, each with its templates beneath it. */
#include "store/checks/checks.h"
#include "store/checks/markup/walk.h"

static void walk_element(struct walk *walk, struct value element);

static struct value body_at(const struct scope *scope, size_t index)
{
    struct written body = scope->bodies.items[index];
    return (struct value){ body.node, body.file, scope };
}

/* Lays the #Id { } of the instances above over an element, the outermost first. */
static void add_inserts(struct walk *walk, struct scope *scope, struct text id)
{
    walk->steps += walk->inserts.count / 4;
    list_each (insert, &walk->inserts) {
        if (insert->is_placed || !text_equal(insert->body.node->id, id))
            continue;
        insert->is_placed = true;
        list_add(&scope->bodies, insert->body);
    }
}

/* Returns the element's type, or NULL if that is unknown. */
static const struct markup_type *add_templates(struct walk *walk, struct scope *scope,
                                               struct value element)
{
    struct walk_state before = walk->state;
    while (element.node && walk_enter(walk, element)) {
        list_add(&scope->bodies, (struct written){ element.node, element.file });
        if (element.node->kind != MARKUP_INSTANCE)
            break;
        element = walk_find_template(walk, element);
    }
    const struct markup_type *type = NULL;
    if (element.node && element.node->kind == MARKUP_ELEMENT) {
        type = markup_type_find(CLASS_ELEMENT, element.node->text);
        if (!type)
            walk_unknown_type(walk, element, CLASS_ELEMENT);
    }
    scope->lacks_template = !element.node;
    walk->unknown_templates += scope->lacks_template;
    walk->state = before;
    return type;
}

/* By itself, since a plugin or a template that we cannot read may be its only user. */
static void walk_define(struct walk *walk, struct value define)
{
    if (!walk_visit(walk, define))
        return;
    struct walk_state before = walk->state;
    struct value value = value_within(define, define.node->first);
    struct text name = define.node->text;
    walk->state.is_unused = true;
    if (value.node->kind == MARKUP_ELEMENT || value.node->kind == MARKUP_INSTANCE) {
        insert_list outer = walk->inserts;
        walk->inserts = (insert_list){ 0 };
        walk->state.in_lone_template = true;
        walk_element(walk, value);
        list_clear(&walk->inserts);
        walk->inserts = outer;
    } else {
        char *label = xformat("@%.*s", TEXT_SHOWN(name));
        /* The game's templates spread @Anchor into their Anchor. */
        bool is_anchor =
            define.scope && define.scope->lacks_template && text_equal(name, TEXT("Anchor"));
        walk_value(walk, value, is_anchor ? name : TEXT("Any"), text_of(label));
        free(label);
    }
    walk->state = before;
}

static bool is_overridden(struct walk *walk, const struct scope *scope, size_t index,
                          const struct markup_node *property)
{
    walk->steps += index;
    for (size_t i = 0; i < index; i++) {
        struct value body = body_at(scope, i);
        if (markup_find(markup_of(body.file), body.node, MARKUP_PROPERTY, property->text))
            return true;
    }
    return false;
}

static void walk_body(struct walk *walk, const struct scope *scope, size_t index,
                      const struct markup_type *type)
{
    struct value body = body_at(scope, index);
    bool has_child = false;
    for (const struct markup_node *child = body.node->first; child && !walk->has_stopped;
         child = child->next) {
        struct value value = value_within(body, child);
        walk->steps++;
        if (child->kind == MARKUP_PROPERTY && !is_overridden(walk, scope, index, child))
            walk_member(walk, value, CLASS_ELEMENT, type);
        if (child->kind != MARKUP_ELEMENT && child->kind != MARKUP_INSTANCE)
            continue;
        if (type && !type->has_children && !has_child)
            walk_report(walk, value, (struct fault){ PROBLEM_UI_VALUE, .only_warns = true },
                        "%s takes no children; put both into a Group", type->name);
        has_child = true;
        walk_element(walk, value);
    }
}

/* Takes the inserts of one body off the list, once the templates beneath it have had their turn. */
static void finish_inserts(struct walk *walk, struct value body, size_t unknown_templates)
{
    size_t count = 0;
    for (const struct markup_node *child = body.node->first; child; child = child->next)
        count += child->kind == MARKUP_INSERT;
    bool is_sure = walk->unknown_templates == unknown_templates;
    while (count--) {
        struct insert insert = walk->inserts.items[--walk->inserts.count];
        struct value at = value_within(body, insert.body.node);
        if (insert.is_placed)
            continue;
        if (is_sure)
            walk_report(walk, at, (struct fault){ PROBLEM_UI_UNKNOWN, .only_warns = true },
                        "no template here has an element #%.*s; correct the id, or put a type "
                        "such as Group before it",
                        TEXT_SHOWN(at.node->id));
        walk_element(walk, at);
    }
}

static void walk_bodies(struct walk *walk, const struct scope *scope,
                        const struct markup_type *type, size_t unknown_templates)
{
    list_each (body, &scope->bodies)
        for (const struct markup_node *child = body->node->first; child; child = child->next)
            if (child->kind == MARKUP_INSERT)
                list_add(&walk->inserts, (struct insert){ .body = { child, body->file } });
    for (size_t i = scope->bodies.count; i--;) {
        finish_inserts(walk, body_at(scope, i), unknown_templates);
        walk_body(walk, scope, i, type);
    }
    for (size_t i = 0; i < scope->bodies.count; i++)
        for (const struct markup_node *child = body_at(scope, i).node->first; child;
             child = child->next)
            if (child->kind == MARKUP_DEFINE)
                walk_define(walk, value_within(body_at(scope, i), child));
}

static void walk_element(struct walk *walk, struct value element)
{
    struct walk_state before = walk->state;
    if (walk_enter(walk, element)) {
        struct scope scope = { .parent = element.scope };
        /* An insert that found no place may belong into the template that we cannot read. */
        size_t unknown_templates = walk->unknown_templates - (element.node->kind == MARKUP_INSERT);
        if (element.node->id.data && element.node->kind != MARKUP_INSERT)
            add_inserts(walk, &scope, element.node->id);
        const struct markup_type *type = add_templates(walk, &scope, element);
        walk_bodies(walk, &scope, type, unknown_templates);
        list_clear(&scope.bodies);
    }
    walk->state = before;
}

void check_markup(struct check *check)
{
    const struct markup *markup = check->document->content;
    if (!markup) {
        list_each (problem, &check->document->problems)
            if ((*problem)->code == PROBLEM_LIMIT)
                check_skip(check, GAP_LIMIT);
        return;
    }
    struct walk walk = { .check = check,
                         .state.anchor = markup->root,
                         .visits = xcalloc(markup->nodes.count, sizeof *walk.visits) };
    struct value root = { markup->root, check->document, NULL };
    for (const struct markup_node *child = markup->root->first; child; child = child->next)
        if (child->kind == MARKUP_ELEMENT || child->kind == MARKUP_INSTANCE)
            walk_element(&walk, value_within(root, child));
    for (const struct markup_node *child = markup->root->first; child; child = child->next)
        if (child->kind == MARKUP_DEFINE)
            walk_define(&walk, value_within(root, child));
    for (const struct markup_node *child = markup->root->first; child; child = child->next)
        if (child->kind == MARKUP_IMPORT && !check_is_full(check))
            walk_check_import(&walk, child);
    free(walk.visits);
    list_clear(&walk.defines);
    list_clear(&walk.inserts);
    table_clear(&walk.foreign_faults);
}
