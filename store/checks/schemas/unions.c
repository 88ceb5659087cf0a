/* Which branch of a union an object is read as: by its own Type, or else by that of its parent's
 * value at the same place, or else by the default. */
#include "codecs/base/suggest.h"
#include "store/checks/schemas/walk.h"

enum {
    MEMBERS_COMPARED = 16
};

/* What an asset inherits from. */
struct legacy {
    struct text value;
    bool is_short; /* There may be more, which an absent ancestor has. */
};

static struct legacy legacy_of(const struct layer *layer)
{
    return layer && layer->resolved.value
               ? (struct legacy){ blob_text(layer->resolved.value), layer->resolved.lacks_ancestor }
               : (struct legacy){ .is_short = true };
}

static struct legacy find_served(struct walk *walk, const struct store_type *store, const char *key)
{
    const struct entry *entry = check_find_entry(walk->check, store, text_of(key));
    return legacy_of(entry ? entry->served : NULL);
}

static struct legacy find_legacy(struct walk *walk, const struct spot *spot)
{
    const struct walked_asset *asset = spot->asset;
    const struct definition *definition = asset->definition;
    if (definition && definition->parent_kind == PARENT_SUPER) {
        const struct layer *layer = check_find_layer(walk->check, definition);
        const struct entry *entry =
            check_find_entry(walk->check, definition->type, text_of(definition->key));
        return legacy_of(layer ? entry_value_below(entry, layer) : NULL);
    }
    if (definition && definition->parent_key)
        return find_served(walk, definition->type, definition->parent_key);
    struct text written = json_outline_member(walk->outline, asset->body, TEXT("Parent"));
    char *parent = json_string_copy(written);
    struct legacy legacy = { .is_short = written.data && !is_json_null(written) };
    if (parent)
        legacy = find_served(walk, asset->store, parent);
    else if (definition && definition_is_patch(definition))
        legacy = find_served(walk, definition->type, definition->key);
    free(parent);
    return legacy;
}

static struct text follow(struct text value, const struct trail *start, const struct trail *trail)
{
    return trail == start ? value : json_member(follow(value, start, trail->outer), trail->name);
}

static struct choice take(struct walk *walk, const struct form *branch, struct text type)
{
    struct choice choice = { form_resolve(branch), type };
    if (!choice.form)
        check_skip(walk->check, GAP_NO_SCHEMA);
    return choice;
}

static bool knows_all_members(const struct form *form, const struct spot *spot, struct text type)
{
    for (struct json_cursor member = json_enter(spot->value); json_step(&member);)
        if (member.value.data != type.data && !walk_skips_member(spot, member.name) &&
            !named_form_find(&form->members, member.name))
            return false;
    return true;
}

static struct choice choose_for_unknown(struct walk *walk, const struct form_details *details,
                                        const struct spot *spot, struct text type)
{
    struct suggestion nearest = { .wanted = json_unquote(type) };
    list_each (branch, &details->branches)
        suggestion_offer(&nearest, branch->name.data);
    const struct form *fallback = form_resolve(details->otherwise);
    if (details->otherwise && !nearest.best &&
        (!fallback || knows_all_members(fallback, spot, type)))
        return take(walk, fallback, type);
    struct spot member = *spot;
    member.trail = &(struct trail){ spot->trail, text_of(details->discriminator), 0 };
    check_skip(walk->check, GAP_UNKNOWN_TYPE);
    report_finding(walk, &member, PROBLEM_UNKNOWN_TYPE, type.data, nearest.best,
                   "%.*s is unknown to the game, which %s unless a plugin adds it%s",
                   TEXT_SHOWN(type), details->otherwise ? "takes its default" : "refuses the file",
                   nearest.best ? "" : "; if one does, export the schemas with it installed");
    return (struct choice){ 0 };
}

static void report_lack(struct walk *walk, const struct form_details *details,
                        const struct spot *spot)
{
    struct text wanted = text_of(details->discriminator);
    for (struct json_cursor member = json_enter(spot->value); json_step(&member);) {
        struct suggestion typo = { .wanted = member.name };
        suggestion_offer(&typo, details->discriminator);
        if (!typo.best && !spot->is_role)
            suggestion_offer(&typo, "Parent");
        if (typo.best && typo.distance <= 1 && !text_equal(member.name, text_of(typo.best))) {
            report_finding(walk, spot, PROBLEM_MEMBER_MISSING, json_quoted_name(member.name).data,
                           typo.best, "needs a member \"%s\", and has only \"%.*s\"", wanted.data,
                           TEXT_SHOWN(member.name));
            return;
        }
    }
    report_finding(walk, spot, PROBLEM_MEMBER_MISSING, spot->value.data, NULL,
                   "needs a member \"%s\" that says what it is, such as \"%s\"", wanted.data,
                   details->branches.count ? details->branches.items[0].name.data : "");
}

static const struct form *find_likely(const struct walk *walk, const struct form_details *details,
                                      const struct spot *spot)
{
    struct text names[MEMBERS_COMPARED];
    size_t count = 0;
    for (struct json_cursor member = json_enter(spot->value);
         count < COUNT_OF(names) && json_outline_step(walk->outline, &member);)
        names[count++] = member.name;
    const struct form *likely = NULL;
    size_t most = 0;
    list_each (branch, &details->branches) {
        const struct form *record = form_resolve(branch->form);
        size_t known = 0;
        for (size_t i = 0; record && i < count; i++)
            known += named_form_find(&record->members, names[i]) != NULL;
        if (known >= most)
            likely = known > most ? record : NULL;
        most = known > most ? known : most;
    }
    return likely;
}

static struct choice choose_by_parent(struct walk *walk, const struct form_details *details,
                                      const struct spot *spot)
{
    struct legacy legacy = spot->inherits ? find_legacy(walk, spot) : (struct legacy){ 0 };
    walk->searches += legacy.value.length >> 10;
    struct text type = legacy.value.data
                           ? json_member(follow(legacy.value, spot->asset->trail, spot->trail),
                                         text_of(details->discriminator))
                           : NO_TEXT;
    const struct form *branch =
        is_json_string(type) ? named_form_find(&details->branches, json_unquote(type)) : NULL;
    if (branch)
        return take(walk, branch, type);
    if (type.data) {
        check_skip(walk->check, GAP_UNKNOWN_TYPE);
        return (struct choice){ 0 };
    }
    if (legacy.is_short || spot->is_patch) {
        check_skip(walk->check, GAP_ABSENT_BASE);
        walk->searches++;
        return (struct choice){ .is_of_absent_parent = true,
                                .likely = find_likely(walk, details, spot) };
    }
    if (details->otherwise)
        return take(walk, details->otherwise, NO_TEXT);
    /* A parent that lacks it too has the problem. */
    if (!legacy.value.data || !follow(legacy.value, spot->asset->trail, spot->trail).data)
        report_lack(walk, details, spot);
    return (struct choice){ 0 };
}

struct choice walk_choose_branch(struct walk *walk, const struct form *form,
                                 const struct spot *spot)
{
    const struct form_details *details = form->details;
    struct text name = text_of(details->discriminator);
    struct text type = json_outline_member(walk->outline, spot->value, name);
    if (!type.data || is_json_null(type))
        return choose_by_parent(walk, details, spot);
    if (!is_json_string(type)) {
        struct spot member = *spot;
        member.trail = &(struct trail){ spot->trail, name, 0 };
        report_finding(walk, &member, PROBLEM_WRONG_TYPE, type.data, NULL,
                       "must be a name in quotes, not %s", json_kind_name(type));
        return (struct choice){ 0 };
    }
    const struct form *branch = named_form_find(&details->branches, json_unquote(type));
    return branch ? take(walk, branch, type) : choose_for_unknown(walk, details, spot, type);
}

const struct form *walk_guess_member(const struct form *form, struct text name, bool *is_known)
{
    const struct form *agreed = NULL;
    list_each (branch, &form->details->branches) {
        const struct form *record = form_resolve(branch->form);
        const struct form *member = record ? named_form_find(&record->members, name) : NULL;
        *is_known = *is_known || member || !record;
        if (!record || (member && agreed && !forms_are_alike(member, agreed)))
            return NULL;
        agreed = agreed ? agreed : member;
    }
    return agreed;
}
