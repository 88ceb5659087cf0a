#include "packs/zone.h"

#include "codecs/base/fold.h"

static bool is_within(struct text path, struct text folder)
{
    return text_is_empty(folder) || (text_starts_with(path, folder) &&
                                     (path.length == folder.length ||
                                      text_starts_with(text_from(path, folder.length), TEXT("/"))));
}

void zone_find(struct zone *zone, const struct ruleset *rules, struct text folder)
{
    struct text top = text_cut(&folder, '/');
    zone->stores.count = 0;
    zone->is_server = zone->leads_to_store = false;
    zone->is_common = text_is(top, "Common");
    zone->is_worth_entering = zone->is_common || !top.length;
    zone->holds_documents =
        ruleset_keeps_documents(rules) && (zone->is_common || text_is(top, "Server"));
    if (!text_is(top, "Server"))
        return;
    char *folded = fold_copy(folder);
    list_each (type, &rules->load_order) {
        struct text path = text_of((*type)->folded_path);
        if (is_within(text_of(folded), path))
            list_add(&zone->stores, *type);
        if (zone->stores.count || is_within(path, text_of(folded)))
            zone->leads_to_store = true;
    }
    zone->is_server = true;
    list_each (ignored, &rules->ignored_folders)
        zone->is_server = zone->is_server &&
                          (zone->stores.count || !is_within(text_of(folded), text_of(*ignored)));
    zone->is_worth_entering = zone->is_server || zone->leads_to_store || zone->holds_documents;
    free(folded);
}

void zone_clear(struct zone *zone)
{
    list_clear(&zone->stores);
}

/* With `any_extension`, the name is all key. */
static struct claim claim_by_extension(const struct zone *zone, struct text name,
                                       bool any_extension)
{
    struct claim claim = { 0 };
    list_each (type, &zone->stores)
        if ((any_extension || text_ends_in(name, (*type)->extension)) &&
            (!claim.type || store_fits_better(*type, claim.type)))
            claim = (struct claim){
                *type, { name.data, name.length - (any_extension ? 0 : strlen((*type)->extension)) }
            };
    return claim;
}

struct claim zone_claim(const struct zone *zone, struct text name)
{
    struct claim claim = claim_by_extension(zone, name, false);
    bool is_put = text_ends_in(name, ".put");
    if (claim.type || (!is_put && !text_ends_in(name, ".patch")))
        return claim;
    name.length -= strlen(is_put ? ".put" : ".patch");
    claim = claim_by_extension(zone, name, false);
    if (!claim.type)
        claim = claim_by_extension(zone, name, true);
    claim.kind = is_put ? SOURCE_PUT : SOURCE_PATCH;
    return claim;
}
