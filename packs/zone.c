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
    zone->is_common = text_is(top, "Common");
    zone->is_worth_entering = zone->is_common || !top.length;
    if (!text_is(top, "Server"))
        return;
    char *folded = fold_copy(folder);
    list_each (type, &rules->load_order) {
        struct text path = text_of((*type)->folded_path);
        if (is_within(text_of(folded), path))
            list_add(&zone->stores, *type);
        if (zone->stores.count || is_within(path, text_of(folded)))
            zone->is_worth_entering = true;
    }
    free(folded);
}

void zone_clear(struct zone *zone)
{
    list_clear(&zone->stores);
}

static bool fits_better(const struct store_type *a, const struct store_type *b)
{
    int order = COMPARE(strlen(a->folded_path), strlen(b->folded_path));
    return order ? order > 0 : strlen(a->extension) > strlen(b->extension);
}

const struct store_type *zone_claim(const struct zone *zone, struct text name, struct text *key)
{
    const struct store_type *best = NULL;
    list_each (type, &zone->stores) {
        if (text_ends_in(name, (*type)->extension) && (!best || fits_better(*type, best))) {
            best = *type;
            *key = (struct text){ name.data, name.length - strlen(best->extension) };
        }
    }
    return best;
}

bool name_is_litter(struct text name)
{
    return !name.length || name.data[0] == '.' || text_ends_with(name, TEXT("~")) ||
           text_starts_with(name, TEXT("~$")) ||
           (name.data[0] == '#' && text_ends_with(name, TEXT("#"))) || text_is(name, "__MACOSX") ||
           text_is(name, "Thumbs.db") || text_is(name, "desktop.ini");
}

bool name_is_content_root(struct text name)
{
    return text_is(name, "Server") || text_is(name, "Common");
}
