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

static bool alternative_holds(struct text alternative, const struct pack_order *packs)
{
    bool wants_absent = text_starts_with(alternative, TEXT("-"));
    return packs_have(packs, text_trim(text_from(alternative, wants_absent)), false) !=
           wants_absent;
}

static bool clause_holds(struct text clause, const struct pack_order *packs)
{
    char *alternatives = json_string_copy(clause);
    bool holds = false;
    for (struct text rest = text_of(alternatives); rest.data && !holds;)
        holds = alternative_holds(text_trim(text_cut(&rest, ',')), packs);
    free(alternatives);
    return holds;
}

struct text patch_unmet_clause(struct text body, const struct pack_order *packs)
{
    struct json_cursor clause = json_enter_one_or_many(json_member(body, TEXT("$Requires")));
    while (json_step(&clause))
        if (!clause_holds(clause.value, packs))
            return clause.value;
    return NO_TEXT;
}
