/* A value against the type that its property or field takes. */
#include "store/checks/markup/walk.h"
#include "store/checks/translations.h"

#define ANY TEXT("Any")
#define KIND(name) (1U << MARKUP_##name)
#define NUMERIC (KIND(NUMBER) | KIND(SUM) | KIND(ARITHMETIC))
#define TEXTUAL (KIND(STRING) | KIND(SUM))

enum {
    /* What looking for a member in each type costs. */
    STEPS_OF_A_SEARCH = 40,
    MOST_CANDIDATES = 32,
};

/* What a type takes apart from an object. */
static const struct form {
    const char *type;
    const char *description;
    unsigned kinds;
    bool is_path;
} forms[] = {
    { "Any", "any value", ~0U, false },
    { "AssetPath", "a path in quotes", TEXTUAL, false },
    { "Boolean", "true or false", KIND(CONDITION), false },
    { "Char", "one character in quotes", KIND(STRING), false },
    { "Color", "a colour, such as #ff8800, without quotes", KIND(COLOR), false },
    { "Font", "a font's name in quotes, such as \"Default\"", TEXTUAL, false },
    { "ItemKey", "an item's key in quotes", TEXTUAL, false },
    { "Number", "a number", NUMERIC, false },
    { "Padding", "a number, or an object such as (Left: 4)", NUMERIC, false },
    { "PatchStyle", "a colour, a path in quotes or a PatchStyle", TEXTUAL | KIND(COLOR), true },
    { "Path", "a path in quotes", TEXTUAL, true },
    { "SoundStyle", "a path in quotes, or a SoundStyle", TEXTUAL, true },
    { "String", "a string in quotes, or a %key", TEXTUAL | KIND(KEY), false },
};

/* A value where it is used, and where that leads. */
struct use {
    struct value written;
    struct value value;
    struct text type;
    struct text label;
    const struct form *form;
};

static bool is_type(const struct use *use, const char *name)
{
    return text_equal(use->type, text_of(name));
}

static const struct form *find_form(struct text type)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (text_equal(text_of(forms[i].type), type))
            return &forms[i];
    return NULL;
}

static void describe(struct buffer *out, const struct markup_node *node)
{
    static const char *const nouns[] = {
        [MARKUP_ELEMENT] = "a template",  [MARKUP_INSTANCE] = "a template",
        [MARKUP_STRING] = "a string",     [MARKUP_NUMBER] = "a number",
        [MARKUP_COLOR] = "a colour",      [MARKUP_WORD] = "the word",
        [MARKUP_KEY] = "a translation",   [MARKUP_OBJECT] = "an object",
        [MARKUP_ARRAY] = "an array",      [MARKUP_SUM] = "a sum",
        [MARKUP_ARITHMETIC] = "a number", [MARKUP_CONDITION] = "a condition",
    };
    buffer_add_string(out, nouns[node->kind]);
    if (node->kind == MARKUP_WORD || (node->kind == MARKUP_OBJECT && node->text.length))
        buffer_format(out, " %s%.*s", node->kind == MARKUP_OBJECT ? "of the type " : "",
                      TEXT_SHOWN(node->text));
}

/* A template's property is at fault only if the value is not the instance's own. */
static struct value place_of(const struct walk *walk, const struct use *use)
{
    bool is_supplied = use->value.file == walk->check->document &&
                       (use->value.scope || use->written.file != use->value.file);
    return is_supplied ? use->value : use->written;
}

static void report_type(struct walk *walk, const struct use *use, bool only_warns)
{
    struct buffer message = { 0 };
    if (use->form)
        buffer_add_string(&message, use->form->description);
    else if (markup_type_find(CLASS_ENUM, use->type))
        buffer_format(&message, "a word of %.*s, without quotes", TEXT_SHOWN(use->type));
    else if (text_ends_with(use->type, TEXT("[]")))
        buffer_add_string(&message, "an array in [ ]");
    else
        buffer_format(&message, "an object of the type %.*s", TEXT_SHOWN(use->type));
    buffer_add_string(&message, ", and not ");
    describe(&message, use->value.node);
    walk_report(walk, place_of(walk, use),
                (struct fault){ PROBLEM_UI_VALUE, .only_warns = only_warns }, "%.*s takes %s",
                TEXT_SHOWN(use->label), buffer_string(&message));
    buffer_clear(&message);
}

static void walk_entries(struct walk *walk, struct value object, const struct markup_type *type);

static void walk_spread(struct walk *walk, struct value written, const struct markup_type *type)
{
    struct walk_state before = walk->state;
    struct use use = { .written = written,
                       .value = walk_resolve(walk, written),
                       .type = text_of(type ? type->name : NULL),
                       .label = TEXT("this spread") };
    const struct markup_node *node = use.value.node;
    if (written.node->kind == MARKUP_REFERENCE && written.node->first && !walk->state.is_trying)
        walk_report(walk, written, (struct fault){ PROBLEM_UI_VALUE, .only_warns = true },
                    "a client has refused to spread a field of another value; write the fields "
                    "out, or give them a name of their own");
    if (node && node->kind != MARKUP_OBJECT) {
        use.form = &(struct form){ .description = "an object" };
        report_type(walk, &use, false);
    } else if (node && type && node->text.length && !text_equal(node->text, use.type)) {
        /* Only an old client is known to mind, if the fields fit. */
        report_type(walk, &use, true);
    } else if (node && walk_enter(walk, use.value)) {
        walk_entries(walk, use.value, type);
    }
    walk->state = before;
}

static void walk_entries(struct walk *walk, struct value object, const struct markup_type *type)
{
    for (const struct markup_node *entry = object.node->first; entry && !walk->has_stopped;
         entry = entry->next) {
        if (entry->kind == MARKUP_SPREAD)
            walk_spread(walk, value_within(object, entry->first), type);
        else
            walk_member(walk, value_within(object, entry), CLASS_OBJECT, type);
    }
}

static void walk_object(struct walk *walk, const struct use *use)
{
    struct text name = use->value.node->text;
    const struct markup_type *wanted = markup_type_find(CLASS_OBJECT, use->type);
    const struct markup_type *named = name.length ? markup_type_find(CLASS_OBJECT, name) : NULL;
    if (!is_type(use, "Any") && (!wanted || (named && named != wanted)))
        report_type(walk, use, false);
    else if (name.length && !named)
        walk_unknown_type(walk, use->value, CLASS_OBJECT);
    else if (wanted || named || walk->state.is_unused)
        walk_entries(walk, use->value, wanted ? wanted : named);
}

static void walk_word(struct walk *walk, const struct use *use)
{
    struct text word = use->value.node->text;
    const struct markup_type *type = use->form ? NULL : markup_type_find(CLASS_ENUM, use->type);
    bool is_boolean = is_type(use, "Boolean");
    if (type && !markup_member_find(type, word).name.data)
        walk_unknown_member(walk, use->value, CLASS_ENUM, type);
    else if (!type && !is_type(use, "Any") &&
             !(is_boolean && (text_equal(word, TEXT("true")) || text_equal(word, TEXT("false")))))
        /* Whether the client takes True or null is not known. */
        report_type(walk, use,
                    text_equal(word, TEXT("null")) ||
                        (is_boolean && (text_is(word, "true") || text_is(word, "false"))));
}

static void walk_string(struct walk *walk, const struct use *use)
{
    struct check *check = walk->check;
    const struct markup_node *node = use->value.node;
    const struct markup_type *fonts =
        is_type(use, "Font") ? markup_type_find(CLASS_ENUM, use->type) : NULL;
    if (fonts && !markup_member_find(fonts, node->text).name.data)
        walk_unknown_member(walk, use->value, CLASS_ENUM, fonts);
    else if (!node->text.length)
        return;
    else if (use->form->is_path)
        walk_check_path(walk, use->value, use->label);
    else if (is_type(use, "AssetPath"))
        walk_check_asset_path(walk, use->value);
    else if (is_type(use, "ItemKey") && walk_visit(walk, use->value))
        check_refer(check, &(struct referral){ .name = check_asset_name(check, "Item", node->text),
                                               .field = "ItemId",
                                               .position = node->position,
                                               .only_warns = true,
                                               .is_doubtful = true });
}

static void walk_key(struct walk *walk, const struct use *use)
{
    if (!walk_visit(walk, use->value))
        return;
    char *field = text_copy(use->label);
    check_translation(walk->check, use->value.node->text, field, use->value.node->position);
    free(field);
}

/* None unless the type takes this kind of value. */
static struct text type_of_parts(const struct use *use)
{
    enum markup_kind kind = use->value.node->kind;
    if (kind == MARKUP_ARRAY && text_ends_with(use->type, TEXT("[]")))
        return (struct text){ use->type.data, use->type.length - 2 };
    if (!use->form || !(use->form->kinds & (1U << kind)))
        return NO_TEXT;
    if (kind == MARKUP_CONDITION || is_type(use, "Any"))
        return ANY;
    return use->form->kinds & KIND(NUMBER) ? TEXT("Number") : TEXT("String");
}

static void walk_use(struct walk *walk, const struct use *use)
{
    const struct markup_node *node = use->value.node;
    struct text parts = type_of_parts(use);
    if (node->kind == MARKUP_OBJECT)
        walk_object(walk, use);
    else if (node->kind == MARKUP_WORD)
        walk_word(walk, use);
    else if (!parts.data)
        report_type(walk, use, false);
    else if (node->kind == MARKUP_STRING && use->form)
        walk_string(walk, use);
    else if (node->kind == MARKUP_KEY)
        walk_key(walk, use);
    else if (node->kind >= MARKUP_ARRAY)
        for (const struct markup_node *part = node->first; part && !walk->has_stopped;
             part = part->next)
            walk_value(walk, value_within(use->value, part), parts, use->label);
}

void walk_value(struct walk *walk, struct value value, struct text type, struct text label)
{
    struct walk_state before = walk->state;
    struct use use = { value, walk_resolve(walk, value), type, label, find_form(type) };
    if (use.value.node && walk_enter(walk, use.value))
        walk_use(walk, &use);
    walk->state = before;
}

/* The types that a member of this name has anywhere in a class. Returns how many. */
static size_t find_candidates(enum markup_class class, struct text name,
                              struct text candidates[static MOST_CANDIDATES])
{
    size_t count = 0;
    for (const struct markup_type *owner = markup_types; owner->name; owner++) {
        struct text type = owner->class == class ? markup_member_find(owner, name).type : NO_TEXT;
        size_t i = 0;
        while (i < count && !text_equal(candidates[i], type))
            i++;
        if (type.data && i == count && count < MOST_CANDIDATES)
            candidates[count++] = type;
    }
    return count;
}

/* The type that the value fits best, of those that the member has in any owner. A type that it is
 * not even the right kind of value for fits worst. */
static struct text guess_type(struct walk *walk, struct value member, enum markup_class class)
{
    struct text candidates[MOST_CANDIDATES];
    size_t count = find_candidates(class, member.node->text, candidates);
    walk->steps += STEPS_OF_A_SEARCH;
    if (count < 2)
        return count ? candidates[0] : NO_TEXT;
    struct walk_state before = walk->state;
    size_t faults = walk->faults;
    walk->state.is_trying = true;
    struct value value = walk_resolve(walk, value_within(member, member.node->first));
    struct text best = value.node ? candidates[0] : ANY;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; value.node && fewest && i < count; i++) {
        enum markup_kind kind = value.node->kind;
        bool is_of_its_kind =
            kind == MARKUP_OBJECT
                ? markup_type_find(CLASS_OBJECT, candidates[i]) &&
                      (!value.node->text.length || text_equal(value.node->text, candidates[i]))
                : kind != MARKUP_WORD || markup_type_find(CLASS_ENUM, candidates[i]);
        walk->faults = 0;
        walk_value(walk, value, candidates[i], member.node->text);
        size_t score = walk->faults && !is_of_its_kind ? SIZE_MAX - 1 : walk->faults;
        if (score < fewest) {
            fewest = score;
            best = candidates[i];
        }
    }
    walk->faults = faults;
    walk->state = before;
    return best;
}

void walk_member(struct walk *walk, struct value member, enum markup_class class,
                 const struct markup_type *owner)
{
    struct walk_state before = walk->state;
    if (walk_enter(walk, member)) {
        struct text name = member.node->text;
        struct text type =
            class == CLASS_ELEMENT ? markup_member_find(&markup_any_element, name).type : NO_TEXT;
        if (!type.data)
            type = owner ? markup_member_find(owner, name).type : guess_type(walk, member, class);
        if (!type.data)
            walk_unknown_member(walk, member, class, owner);
        walk_value(walk, value_within(member, member.node->first), type.data ? type : ANY, name);
    }
    walk->state = before;
}
