/* $Requires: "Group:Name", "Group:Name:>=1.2", "-Group:Name" for absent, and commas for "or". */
#include "codecs/asset/patch.h"
#include "codecs/base/glob.h"
#include "codecs/json/scan.h"
#include "codecs/model/version.h"

bool packs_have(const struct pack_order *packs, struct text name, bool takes_bad_range)
{
    struct text range = name;
    text_cut(&range, ':');
    text_cut(&range, ':');
    if (range.data)
        name = text_between(name.data, range.data - 1);
    const struct pack_info *pack = pack_order_find(packs, name);
    struct version version;
    if (pack && range.data && pack->version && version_parse(text_of(pack->version), &version)) {
        enum range_verdict verdict = version_in_range(&version, range);
        return verdict == RANGE_MATCHES || (verdict == RANGE_MALFORMED && takes_bad_range);
    }
    list_each (pattern, &packs->also_present)
        if (!pack && glob_match(text_of(*pattern), name))
            return true;
    return pack;
}

struct text clauses_find_unmet(struct text clauses,
                               bool (*holds)(struct text term, const void *context),
                               const void *context)
{
    for (struct json_cursor clause = json_enter_one_or_many(clauses); json_step(&clause);) {
        char *alternatives = json_string_copy(clause.value);
        bool is_met = false;
        for (struct text rest = text_of(alternatives); rest.data && !is_met;) {
            struct text alternative = text_trim(text_cut(&rest, ','));
            bool is_negated = text_starts_with(alternative, TEXT("-"));
            is_met = holds(text_trim(text_from(alternative, is_negated)), context) != is_negated;
        }
        free(alternatives);
        if (!is_met)
            return clause.value;
    }
    return NO_TEXT;
}

static bool is_present(struct text name, const void *packs)
{
    return packs_have(packs, name, false);
}

struct text patch_unmet_clause(struct text body, const struct pack_order *packs)
{
    return clauses_find_unmet(json_member(body, TEXT("$Requires")), is_present, packs);
}
