#include "codecs/asset/patch.h"

#include "codecs/asset/operators.h"
#include "codecs/asset/pieces.h"
#include "codecs/asset/tags.h"
#include "codecs/fields/template.h"
#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/json/steps.h"
#include "codecs/json/write.h"

#define MATCH TEXT("$Match")

/* Elements that match by different members each search the whole array. */
enum {
    MAX_MATCH_BYTES = 1 << 28
};

struct patcher {
    struct merge *merge;
    const struct value_to_patch *target;
    json_outline old_outline;
    size_t match_bytes;
};

/* One place: what is there, if anything, and what the patch has for it. */
struct cut {
    struct field_match match;
    struct text old;
    struct text given;
    const struct trail *trail;
};

static struct text given_member(const struct patcher *patcher, const struct cut *object,
                                struct text name)
{
    return json_outline_member(patcher->merge->own_outline, object->given, name);
}

static bool step_given(const struct patcher *patcher, struct json_cursor *given)
{
    return json_outline_step(patcher->merge->own_outline, given);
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
    return !is_editor_member(name) && !text_equal(name, MATCH) &&
           (object->trail || !text_starts_with(name, TEXT("$")));
}

static void write_members(struct patcher *patcher, struct buffer *out, const struct cut *object)
{
    struct member_pieces members = { 0 };
    for (struct json_cursor given = json_enter(object->given); step_given(patcher, &given);) {
        patch_take_operator(&given.name);
        member_pieces_name(&members, given.name);
    }
    member_pieces_read(&members, &patcher->old_outline, object->old);
    for (struct json_cursor given = json_enter(object->given); step_given(patcher, &given);) {
        struct text name = given.name;
        enum patch_operator operation = patch_take_operator(&name);
        struct cut member = { .given = given.value,
                              .trail = &(struct trail){ object->trail, name, 0 } };
        if (!screen_member(patcher, object, name, &member))
            continue;
        struct piece *piece = member_pieces_find(&members, name);
        if (operation == PATCH_DEFAULT && piece->value.data)
            continue;
        const struct field_rule *key_rule = field_match_key_role(object->match);
        if (key_rule && !is_json_null(given.value))
            merge_note(patcher->merge, (struct mention){ key_rule, json_quoted_name(name) },
                       member.trail);
        member.match = field_match_member(object->match, name);
        patch_piece(patcher, piece, member, operation);
    }
    member_pieces_write(out, &members);
    member_pieces_clear(&members);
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
    struct text exact = given_member(patcher, &object, PATCH_EXACT);
    if (exact.data) {
        write_exact(patcher, out, &object, exact);
        return;
    }
    if (field_match_has_conditions(object.match)) {
        struct text type = given_member(patcher, &object, TEXT("Type"));
        if (!type.data)
            type = json_outline_member(&patcher->old_outline, object.old, TEXT("Type"));
        object.match = field_match_type(object.match, type, false);
    }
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

static struct piece *find_match(struct patcher *patcher, struct piece_finder *finder,
                                const struct cut *element, struct text field)
{
    struct text wanted = given_member(patcher, element, field);
    if (patcher->match_bytes > MAX_MATCH_BYTES) {
        complain(patcher, element, SEVERITY_ERROR, "is beyond the limit on searching with $Match");
        return NULL;
    }
    return wanted.data ? piece_finder_find(finder, field, wanted, &patcher->match_bytes) : NULL;
}

static bool uses_match(const struct patcher *patcher, struct text array)
{
    for (struct json_cursor element = json_enter(array); step_given(patcher, &element);)
        if (given_member(patcher, &(struct cut){ .given = element.value }, MATCH).data)
            return true;
    return false;
}

/* Patches an element that was there, which may change what it is found by. */
static void patch_old_element(struct patcher *patcher, struct piece_finder *old,
                              struct piece *piece, struct cut element)
{
    uint64_t before = old->passed ? json_hash(json_member(piece->value, old->field)) : 0;
    patch_piece(patcher, piece, element, PATCH_SET);
    if (old->passed && json_hash(json_member(piece->value, old->field)) != before)
        piece_finder_clear(old);
}

static void patch_element(struct patcher *patcher, struct piece_finder *old, piece_list *added,
                          struct cut element, enum patch_operator operation)
{
    struct text field = given_member(patcher, &element, MATCH);
    struct piece *piece =
        is_json_string(field) ? find_match(patcher, old, &element, json_unquote(field)) : NULL;
    if (!piece && operation == PATCH_BY_POSITION && element.trail->index < old->pieces->count)
        piece = old->pieces->items[element.trail->index];
    bool leaves_alone = operation == PATCH_BY_POSITION && text_equal(element.given, TEXT("{}"));
    if (leaves_alone || (!piece && field.data && operation == PATCH_SET))
        return;
    if (piece)
        patch_old_element(patcher, old, piece, element);
    else if (is_json_null(element.given) && operation != PATCH_BY_POSITION)
        pieces_add(added, element.given);
    else
        patch_piece(patcher, pieces_add(added, NO_TEXT), element, PATCH_SET);
}

/* As one run, unless the patch may reach into them. */
static void read_elements(const struct patcher *patcher, piece_list *old, struct text array,
                          bool reaches_in)
{
    struct json_cursor element = json_enter(is_json_array(array) ? array : NO_TEXT);
    if (!reaches_in && element.rest.length)
        pieces_add(old, element.rest);
    while (reaches_in && json_outline_step(&patcher->old_outline, &element))
        pieces_add(old, element.value);
}

static void write_array(struct patcher *patcher, struct buffer *out, const struct cut *array,
                        enum patch_operator operation)
{
    piece_list old = { 0 };
    piece_list added = { 0 };
    struct piece_finder finder = { .pieces = &old };
    bool reaches_in = operation == PATCH_BY_POSITION || uses_match(patcher, array->given);
    bool replaces = operation == PATCH_SET && !reaches_in;
    if (!replaces)
        read_elements(patcher, &old, array->old, reaches_in);
    struct trail trail = { .outer = array->trail };
    for (struct json_cursor given = json_enter(array->given); step_given(patcher, &given);
         trail.index++) {
        struct field_match match = field_match_element(array->match);
        patch_element(patcher, &finder, &added, (struct cut){ match, NO_TEXT, given.value, &trail },
                      operation);
        field_match_drop(match);
    }
    if (operation == PATCH_APPEND || operation == PATCH_PREPEND)
        pieces_drop_present(&added, &old);
    bool prepends = operation == PATCH_PREPEND || operation == PATCH_PREPEND_ALL;
    if (replaces || operation != PATCH_SET || added.count || is_json_array(array->old)) {
        buffer_add_char(out, '[');
        pieces_put_elements(out, prepends ? &added : &old);
        pieces_put_elements(out, prepends ? &old : &added);
        buffer_add_char(out, ']');
    } else {
        buffer_add(out, array->old);
    }
    piece_finder_clear(&finder);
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
               const struct value_to_patch *target)
{
    struct patcher patcher = { .merge = merge, .target = target };
    if (patch->source->extras->outline.count)
        patcher.old_outline = json_outline_if_deep(target->value);
    merge_begin(merge, patch);
    struct field_match match = field_match_root(&merge->stack, &patch->type->fields);
    write_object(&patcher, &merge->value,
                 (struct cut){ match, target->value, definition_body(patch), NULL });
    field_match_drop(match);
    struct text tags = json_member(definition_body(patch), TEXT("Tags"));
    struct text patched_tags =
        tags.data ? json_member(buffer_text(&merge->value), TEXT("Tags")) : NO_TEXT;
    if (patched_tags.data && tags_find_malformed(patched_tags).data)
        merge_note(merge,
                   (struct mention){ .token = tags,
                                     .complaint = "must stay lists of strings by group",
                                     .severity = SEVERITY_ERROR },
                   &(struct trail){ .name = TEXT("Tags") });
    list_clear(&patcher.old_outline);
    merge_end(merge);
}

void patch_regenerate(struct merge *merge, const struct definition *child,
                      struct text patched_container)
{
    path_steps steps = { 0 };
    json_steps_to(&steps, definition_body(child->container), definition_body(child).data);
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
