#include "codecs/asset/patch.h"

#include "codecs/asset/operators.h"
#include "codecs/asset/tags.h"
#include "codecs/fields/template.h"
#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/json/steps.h"
#include "codecs/json/write.h"

/* Each element that has $Match searches the whole array. */
enum {
    MAX_MATCH_BYTES = 1 << 28
};

struct patcher {
    struct merge *merge;
    const struct patch_target *target;
    size_t match_bytes;
};

/* One place: what is there, if anything, and what the patch has for it. */
struct cut {
    struct field_match match;
    struct text old;
    struct text given;
    const struct trail *trail;
};

/* A member or element on its way to the result. */
struct piece {
    struct item item;    /* By name, for a member. */
    struct text value;   /* None once it is deleted. */
    struct buffer owned; /* Behind the value, once it has changed. */
};

typedef LIST(struct piece *) piece_list;

static void piece_clear(void *object)
{
    buffer_clear(&((struct piece *)object)->owned);
}

static struct piece *add_piece(piece_list *pieces, struct text name, struct text value)
{
    struct piece *piece = item_new(sizeof *piece, name, piece_clear);
    piece->value = value;
    list_add(pieces, piece);
    return piece;
}

static void write_pieces(struct buffer *out, const piece_list *pieces, bool are_members)
{
    list_each (piece, pieces) {
        if (!(*piece)->value.data)
            continue;
        if (are_members)
            json_put_escaped(out, (*piece)->item.name);
        else
            json_put(out, NULL);
        buffer_add(out, (*piece)->value);
    }
}

static void complain(struct patcher *patcher, const struct cut *cut, enum severity severity,
                     const char *complaint)
{
    merge_note(
        patcher->merge,
        (struct mention){ .token = cut->given, .complaint = complaint, .severity = severity },
        cut->trail);
}

static void write_patched(struct patcher *patcher, struct buffer *out, struct cut cut,
                          enum patch_operator operation);

static void patch_piece(struct patcher *patcher, struct piece *piece, struct cut cut,
                        enum patch_operator operation)
{
    struct buffer result = { 0 };
    cut.old = piece->value;
    write_patched(patcher, &result, cut, operation);
    field_match_drop(cut.match);
    buffer_clear(&piece->owned);
    piece->owned = result;
    piece->value = result.length ? buffer_text(&result) : NO_TEXT;
}

/* Returns whether the member is one to apply. */
static bool screen_member(struct patcher *patcher, const struct cut *object, struct text name,
                          const struct cut *member)
{
    if (text_equal(name, TEXT("$Import")) || text_starts_with(name, TEXT("#")) ||
        text_ends_with(name, TEXT("#"))) {
        complain(patcher, member, SEVERITY_WARNING,
                 "is ignored: $Import and # expressions are not supported");
        return false;
    }
    if (!object->trail && text_equal(name, TEXT("Parent"))) {
        complain(patcher, member, SEVERITY_WARNING,
                 "is ignored, because a patch applies after inheritance");
        return false;
    }
    return !is_editor_member(name) && !text_equal(name, TEXT("$Match")) &&
           (object->trail || !text_starts_with(name, TEXT("$")));
}

static void write_members(struct patcher *patcher, struct buffer *out, const struct cut *object)
{
    piece_list pieces = { 0 };
    struct table by_name = { 0 };
    for (struct json_cursor old = json_enter(object->old); old.in_object && json_step(&old);)
        table_put(&by_name, add_piece(&pieces, old.name, old.value));
    for (struct json_cursor given = json_enter(object->given); json_step(&given);) {
        struct text name = given.name;
        enum patch_operator operation = patch_take_operator(&name);
        struct cut member = { .given = given.value,
                              .trail = &(struct trail){ object->trail, name, 0 } };
        if (!screen_member(patcher, object, name, &member))
            continue;
        struct piece *piece = table_find(&by_name, name);
        if (!piece)
            table_put(&by_name, piece = add_piece(&pieces, name, NO_TEXT));
        if (operation == PATCH_DEFAULT && piece->value.data)
            continue;
        const struct field_rule *key_rule = field_match_key_role(object->match);
        if (key_rule && !is_json_null(given.value))
            merge_note(patcher->merge, (struct mention){ key_rule, json_quoted_name(name) },
                       member.trail);
        member.match = field_match_member(object->match, name);
        patch_piece(patcher, piece, member, operation);
    }
    buffer_add_char(out, '{');
    write_pieces(out, &pieces, true);
    buffer_add_char(out, '}');
    table_clear(&by_name);
    shared_list_clear(&pieces);
}

static void write_exact(struct patcher *patcher, struct buffer *out, const struct cut *cut,
                        struct text exact)
{
    const struct field_rule *generator = field_match_generator(cut->match);
    if (!cut->trail && !is_json_object(exact)) {
        complain(patcher, cut, SEVERITY_ERROR, "$Set at the top must hold an object");
        buffer_add(out, cut->old.data ? cut->old : TEXT("{}"));
        return;
    }
    if (generator)
        merge_claim_child(patcher->merge,
                          merge_find_child(patcher->merge, generator, true, cut->given.data));
    merge_write_own(patcher->merge, out, cut->match, exact, cut->trail);
}

static void write_object(struct patcher *patcher, struct buffer *out, struct cut object)
{
    struct text exact = json_member(object.given, PATCH_EXACT);
    if (exact.data) {
        write_exact(patcher, out, &object, exact);
        return;
    }
    struct text type = json_member(object.given, TEXT("Type"));
    object.match = field_match_type(
        object.match, type.data ? type : json_member(object.old, TEXT("Type")), false);
    const struct field_rule *rule =
        object.trail ? field_match_role(object.match, object.given) : NULL;
    if (rule && rule->role == ROLE_CONTAINS) {
        const struct definition *child =
            merge_find_child(patcher->merge, rule, false, object.given.data);
        if (child && is_json_string(object.old) &&
            patcher->target->has_inline(patcher->target->context, child))
            merge_claim_child(patcher->merge, child);
        else if (!object.old.data || object.given.length > 2)
            complain(patcher, &object, SEVERITY_ERROR,
                     "is not an inline asset of the patched layer, so a patch can only set it to a "
                     "key; patch or put that asset in its own store");
        buffer_add(out, object.old);
        return;
    }
    if (rule)
        merge_note(patcher->merge, (struct mention){ rule, object.given }, object.trail);
    if ((rule = field_match_generator(object.match)))
        merge_claim_child(patcher->merge,
                          merge_find_child(patcher->merge, rule, true, object.given.data));
    write_members(patcher, out, &object);
}

static struct piece *find_match(struct patcher *patcher, const piece_list *pieces,
                                const struct cut *element, struct text field)
{
    struct text wanted = json_member(element->given, json_unquote(field));
    for (size_t i = 0; wanted.data && i < pieces->count && patcher->match_bytes <= MAX_MATCH_BYTES;
         i++) {
        patcher->match_bytes += pieces->items[i]->value.length;
        if (json_equivalent(json_member(pieces->items[i]->value, json_unquote(field)), wanted))
            return pieces->items[i];
    }
    if (patcher->match_bytes > MAX_MATCH_BYTES)
        complain(patcher, element, SEVERITY_ERROR, "is beyond the limit on searching with $Match");
    return NULL;
}

static bool uses_match(struct text array)
{
    for (struct json_cursor element = json_enter(array); json_step(&element);)
        if (json_member(element.value, TEXT("$Match")).data)
            return true;
    return false;
}

static void drop_present(piece_list *added, const piece_list *old)
{
    struct table present = { 0 };
    for (size_t i = 0; i < old->count + added->count; i++) {
        struct piece *piece = i < old->count ? old->items[i] : added->items[i - old->count];
        uint64_t hash = piece->value.data ? json_hash(piece->value) : 0;
        struct text key = { (const char *)&hash, sizeof hash };
        const struct piece *twin = table_find(&present, key);
        if (!twin)
            ((struct piece *)table_adopt(&present, item_new(sizeof *twin, key, NULL)))->value =
                piece->value;
        else if (i >= old->count && json_equivalent(twin->value, piece->value))
            piece->value = NO_TEXT;
    }
    table_clear(&present);
}

static void patch_element(struct patcher *patcher, piece_list *old, piece_list *added,
                          struct cut element, enum patch_operator operation)
{
    struct text field = json_member(element.given, TEXT("$Match"));
    struct piece *piece = is_json_string(field) ? find_match(patcher, old, &element, field) : NULL;
    if (!piece && operation == PATCH_BY_POSITION && element.trail->index < old->count)
        piece = old->items[element.trail->index];
    bool leaves_alone = operation == PATCH_BY_POSITION && text_equal(element.given, TEXT("{}"));
    if (leaves_alone || (!piece && field.data && operation == PATCH_SET))
        return;
    if (!piece && is_json_null(element.given) && operation != PATCH_BY_POSITION)
        add_piece(added, NO_TEXT, element.given);
    else
        patch_piece(patcher, piece ? piece : add_piece(added, NO_TEXT, NO_TEXT), element,
                    PATCH_SET);
}

static void write_array(struct patcher *patcher, struct buffer *out, const struct cut *array,
                        enum patch_operator operation)
{
    piece_list old = { 0 };
    piece_list added = { 0 };
    bool replaces = operation == PATCH_SET && !uses_match(array->given);
    for (struct json_cursor element = json_enter(array->old);
         !replaces && !element.in_object && json_step(&element);)
        add_piece(&old, NO_TEXT, element.value);
    struct trail trail = { .outer = array->trail };
    for (struct json_cursor given = json_enter(array->given); json_step(&given); trail.index++) {
        struct field_match match = field_match_element(array->match);
        patch_element(patcher, &old, &added, (struct cut){ match, NO_TEXT, given.value, &trail },
                      operation);
        field_match_drop(match);
    }
    if (operation == PATCH_APPEND || operation == PATCH_PREPEND)
        drop_present(&added, &old);
    bool prepends = operation == PATCH_PREPEND || operation == PATCH_PREPEND_ALL;
    if (replaces || operation != PATCH_SET || added.count || is_json_array(array->old)) {
        buffer_add_char(out, '[');
        write_pieces(out, prepends ? &added : &old, false);
        write_pieces(out, prepends ? &old : &added, false);
        buffer_add_char(out, ']');
    } else {
        buffer_add(out, array->old);
    }
    shared_list_clear(&old);
    shared_list_clear(&added);
}

/* Writes nothing for a deletion. */
static void write_patched(struct patcher *patcher, struct buffer *out, struct cut cut,
                          enum patch_operator operation)
{
    operation = operation == PATCH_DEFAULT ? PATCH_SET : operation;
    if (operation != PATCH_SET &&
        (!is_json_array(cut.given) ||
         (cut.old.data && !is_json_array(cut.old) && !is_json_null(cut.old)))) {
        complain(patcher, &cut, SEVERITY_ERROR,
                 "must be an array, in the patch and in the asset, to take +, - or ~");
        buffer_add(out, cut.old);
        return;
    }
    if (is_json_object(cut.given)) {
        write_object(patcher, out, cut);
        return;
    }
    const struct field_rule *rule = field_match_role(cut.match, cut.given);
    if (rule)
        merge_note(patcher->merge, (struct mention){ rule, cut.given }, cut.trail);
    if (is_json_array(cut.given))
        write_array(patcher, out, &cut, operation);
    else if (!is_json_null(cut.given))
        buffer_add(out, cut.given);
}

void patch_run(struct merge *merge, const struct definition *patch,
               const struct patch_target *target)
{
    struct patcher patcher = { merge, target, 0 };
    merge_begin(merge, patch);
    struct field_match match = field_match_root(&merge->stack, &patch->type->fields);
    write_object(&patcher, &merge->value, (struct cut){ match, target->value, patch->body, NULL });
    field_match_drop(match);
    struct text tags = json_member(patch->body, TEXT("Tags"));
    struct text patched_tags = json_member(buffer_text(&merge->value), TEXT("Tags"));
    if (tags.data && patched_tags.data && tags_find_malformed(patched_tags).data)
        merge_note(merge,
                   (struct mention){ .token = tags,
                                     .complaint = "must stay lists of strings by group",
                                     .severity = SEVERITY_ERROR },
                   &(struct trail){ .name = TEXT("Tags") });
    merge_end(merge);
}

void patch_regenerate(struct merge *merge, const struct definition *child,
                      struct text patched_container)
{
    path_steps steps = { 0 };
    json_steps_to(&steps, child->container->body, child->body.data);
    list_each (step, &steps) {
        patch_take_operator(&step->name);
        patched_container = json_follow_step(patched_container, *step);
    }
    list_clear(&steps);
    merge_begin(merge, child);
    template_apply(&merge->value, &child->rule->generator,
                   is_json_object(patched_container) ? patched_container : NO_TEXT,
                   text_of(child->container->key));
}
