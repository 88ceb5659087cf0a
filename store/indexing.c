#include "store/indexing.h"

#include "codecs/base/fold.h"

static const struct numbered *number_of(const struct store *store, const char *key)
{
    struct asset_id *id = asset_id_new(store->type, text_of(key));
    const struct numbered *numbered = numbering_find(&store->numbering, id->item.key);
    shared_unref(id);
    return numbered;
}

/* The number of a former name that is no longer served, through at most `hops` renamings. */
static const struct numbered *find_bequest(const struct store *store, const char *key, size_t hops)
{
    list_each (alias, &store->type->aliases) {
        if (!hops || !fold_equal(text_of(alias->new_key), text_of(key)))
            continue;
        const struct numbered *old = number_of(store, alias->old_key);
        const struct entry *holder = store_find(store, text_of(alias->old_key));
        if (!old)
            old = find_bequest(store, alias->old_key, hops - 1);
        else if (holder && holder->served)
            continue;
        if (old)
            return old;
    }
    return NULL;
}

static void give_number(struct change_set *changes, struct store *store, const struct entry *entry)
{
    if (!entry || !entry->served || numbering_find(&store->numbering, entry->item.key))
        return;
    const char *key = entry_spelling(entry)->key;
    const struct numbered *bequest = find_bequest(store, key, 8);
    if (bequest)
        list_add(&changes->renamed_indexes,
                 numbering_rename(&store->numbering, bequest->index, entry->id, text_of(key)));
    else
        list_add(&changes->new_indexes,
                 numbering_append(&store->numbering, entry->id, text_of(key)));
}

static void warn_of_idle_aliases(struct registry *registry, const struct store *store)
{
    list_each (alias, &store->type->aliases) {
        const struct numbered *old = number_of(store, alias->old_key);
        const struct numbered *new = number_of(store, alias->new_key);
        if (!old || !new)
            continue;
        list_add(&registry->pack_problems,
                 problem_new(PROBLEM_ALIAS, (struct place){ 0 },
                             "%s \"%s\" cannot take the number %u of \"%s\", because it already "
                             "has %u, and no number ever moves",
                             store->type->name, alias->new_key, old->index, alias->old_key,
                             new->index));
        registry->problem_counts[SEVERITY_WARNING]++;
    }
}

void index_drafts(struct change_set *changes, const struct drafts *drafts)
{
    struct registry *next = changes->next;
    const struct store *previous = NULL;
    list_each (draft, &drafts->list) {
        struct store *store = &next->stores[(*draft)->id->store];
        if (!store->type->indexed)
            continue;
        if (store != previous)
            list_each (builtin, &store->type->builtins)
                give_number(changes, store, store_find(store, text_of(builtin->key)));
        previous = store;
        give_number(changes, store, (*draft)->entry);
    }
    list_each (draft, &drafts->list) {
        const struct numbered *numbered =
            table_find_like(&next->stores[(*draft)->id->store].numbering.by_key, &(*draft)->item);
        (*draft)->entry->index = numbered ? numbered->index : NO_INDEX;
    }
    list_each (type, &next->rules->load_order)
        warn_of_idle_aliases(next, &next->stores[(*type)->number]);
}
