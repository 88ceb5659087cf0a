/* "Parent": "super" reads like "keep all that I do not mention", but some members are never
 * inherited: an override of an item's MaxStack also takes its Recipe away. */
#include "codecs/fields/match.h"
#include "codecs/json/members.h"
#include "store/checks/checks.h"
#include "store/checks/spots.h"

enum {
    MAX_NAMED = 20
};

struct losses {
    struct buffer names;
    size_t count;
    json_entry_list entries;
    json_outline outline; /* Of the value below. */
    const json_outline *own_outline;
};

static void find_losses(struct losses *losses, struct text below, struct text own,
                        struct field_match match, const struct trail *trail)
{
    if (!match.count || !is_json_object(below) || !is_json_object(own))
        return;
    struct text type = json_outline_member(losses->own_outline, own, TEXT("Type"));
    match = field_match_type(
        match, type.data ? type : json_outline_member(&losses->outline, below, TEXT("Type")),
        false);
    enum merge_mode mode = field_match_merge(match);
    if (mode == MERGE_REPLACE || mode == MERGE_BY_KEY)
        return;
    struct json_members given =
        json_members_push_outlined(&losses->entries, losses->own_outline, own);
    for (struct json_cursor member = json_enter(below);
         json_outline_step(&losses->outline, &member);) {
        struct trail step = { trail, member.name, 0 };
        struct field_match inner = field_match_member(match, member.name);
        struct text value = json_members_value(given, member.name);
        if (value.data) {
            find_losses(losses, member.value, value, inner, &step);
        } else if (!field_match_is_inherited(inner) && !is_json_null(member.value) &&
                   losses->count++ < MAX_NAMED) {
            buffer_add_string(&losses->names, losses->names.length ? ", " : "");
            trail_write_field(&losses->names, &step);
        }
        field_match_drop(inner);
    }
    json_members_pop(given);
}

static void check_override(struct check *check)
{
    const struct definition *definition = check->definition;
    const struct layer *layer = check_find_layer(check, definition);
    const struct layer *below =
        layer ? entry_value_below(registry_find(check->registry, definition->id), layer) : NULL;
    if (!below) {
        check_skip(check, GAP_ABSENT_BASE);
        return;
    }
    struct text value = blob_text(below->resolved.value);
    struct losses losses = { .outline = json_outline_if_deep(value),
                             .own_outline = &check->source->extras->outline };
    field_stack stack = { 0 };
    find_losses(&losses, value, definition_body(definition),
                field_match_root(&stack, &definition->type->fields), NULL);
    if (losses.count)
        check_report(check, PROBLEM_MEMBER_DROPPED,
                     check_locate(check, definition_parent_token(definition)),
                     "this override drops %s%s of the %s in %s, because \"super\" does not pass %s "
                     "on; repeat %s here, or write a .patch",
                     buffer_string(&losses.names), losses.count > MAX_NAMED ? " and more" : "",
                     definition->type->name, layer_pack(below).data,
                     losses.count == 1 ? "it" : "them", losses.count == 1 ? "it" : "them");
    list_clear(&stack);
    list_clear(&losses.entries);
    list_clear(&losses.outline);
    buffer_clear(&losses.names);
}

void check_overrides(struct check *check)
{
    for (uint32_t i = 0; check->source->kind == SOURCE_ASSET && i < check->source->definition_count;
         i++) {
        const struct definition *definition = &check->source->definitions[i];
        if (definition->parent_kind != PARENT_SUPER || !spots_enter(check, i))
            continue;
        if (definition->container && definition->rule->mode == MODE_INHERIT_ID_AND_PARENT)
            check_report(check, PROBLEM_MEMBER_DROPPED,
                         check_locate(check, definition_body(definition).data),
                         "under \"super\" the game gives this %s no parent, so it has only what is "
                         "written here; write it out in full, or write a .patch",
                         definition->type->name);
        else
            check_override(check);
    }
}
