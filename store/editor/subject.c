#include "store/editor/subject.h"

#include "codecs/game/document.h"
#include "store/patches/patchwork.h"

/* Takes the store that has the path, unless the one in hand fits better. */
static void try_store(struct subject *subject, const struct ruleset *rules, struct text path)
{
    struct asset_id *id = patch_target_id_new(rules, path);
    const struct store_type *store =
        id->store == NO_STORE ? NULL : rules->by_number.items[id->store];
    if (store && (!subject->store || store_fits_better(store, subject->store))) {
        subject->store = store;
        string_replace(&subject->key, xstrdup(id->key));
    }
    shared_unref(id);
}

void subject_aim(struct subject *subject, const struct ruleset *rules, struct text target)
{
    try_store(subject, rules, target);
    if (subject->store || document_kind_of(rules, target) != DOCUMENT_ROLE)
        return;
    subject->is_role = true;
    string_replace(&subject->key, text_copy(role_key_of(target)));
}

/* Pebble.patch leaves out the extension of its target. */
static void aim_at_stem(struct subject *subject, const struct ruleset *rules, struct text stem)
{
    subject_aim(subject, rules, stem);
    if (subject->key)
        return;
    list_each (store, &rules->load_order) {
        char *path = xformat("%.*s%s", (int)stem.length, stem.data, (*store)->extension);
        subject_aim(subject, rules, text_of(path));
        free(path);
    }
}

/* Its files are shown as memory:Pack/Store/Key. */
static bool place_in_memory(struct subject *subject, const struct ruleset *rules,
                            const struct pack_info *pack, struct text file)
{
    char *prefix = xformat("memory:%s/", pack->item.name.data);
    struct text rest =
        text_starts_with(file, text_of(prefix)) ? text_from(file, strlen(prefix)) : NO_TEXT;
    const struct store_type *store = rest.data ? ruleset_find(rules, text_cut(&rest, '/')) : NULL;
    free(prefix);
    if (!store || strcmp(store->format->language, "json") != 0)
        return false;
    bool is_patch = text_ends_with(rest, TEXT(".patch"));
    rest.length -= is_patch ? strlen(".patch") : 0;
    *subject = (struct subject){ .pack = pack,
                                 .dialect = is_patch ? DIALECT_PATCHLY : DIALECT_NONE,
                                 .store = store,
                                 .key = text_copy(rest) };
    return true;
}

struct subject subject_of_file(const struct registry *registry, const char *file)
{
    const struct ruleset *rules = registry->rules;
    struct subject subject = { 0 };
    struct text path = NO_TEXT;
    for (size_t i = 0; registry->packs && i < registry->packs->packs.count; i++) {
        const struct pack_info *pack = registry->packs->packs.items[i];
        if (!pack->path && place_in_memory(&subject, rules, pack, text_of(file)))
            return subject;
        struct text inner = text_of(pack->path ? pack_inner_path(pack, file) : NULL);
        if (inner.data && (!path.data || inner.length < path.length)) {
            subject.pack = pack;
            path = inner;
        }
    }
    if (!path.data)
        return subject;
    subject_aim(&subject, rules, path);
    if (subject.store && strcmp(subject.store->format->language, "json") != 0) {
        subject.store = NULL;
    } else if (!subject.key && (text_ends_in(path, ".patch") || text_ends_in(path, ".put"))) {
        subject.dialect = DIALECT_PATCHLY;
        aim_at_stem(&subject, rules, text_between(path.data, text_find_last(path, '.')));
    } else if (!subject.key && document_kind_of(rules, path) == DOCUMENT_HYTALOR) {
        subject.dialect = DIALECT_HYTALOR;
    }
    return subject;
}

void subject_clear(struct subject *subject)
{
    string_replace(&subject->key, NULL);
}
