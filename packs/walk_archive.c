/* Compares the entries of an archive with those that the last scan saw. */
#include "packs/scan_steps.h"

/* Entries are sorted, so one zone serves a run of them. */
struct zone_cache {
    struct zone zone;
    struct text folder;
};

static struct text enter_folder_of(struct zone_cache *cache, const struct ruleset *rules,
                                   const char *path)
{
    const char *slash = strrchr(path, '/');
    struct text folder = text_between(path, slash ? slash : path);
    if (!cache->folder.data || !text_equal(folder, cache->folder))
        zone_find(&cache->zone, rules, folder);
    cache->folder = folder;
    return text_of(slash ? slash + 1 : path);
}

bool archive_fits(const struct archive *archive, const struct ruleset *rules)
{
    struct zone_cache cache = { 0 };
    uint64_t total = 0;
    list_each (entry, &archive->entries) {
        if (!entry->path || entry->is_unsafe || entry->size > rules->limits.file_bytes)
            continue;
        struct text name = enter_folder_of(&cache, rules, entry->path);
        if (zone_claim(&cache.zone, name).type)
            total += entry->size;
    }
    zone_clear(&cache.zone);
    return total <= rules->limits.archive_bytes;
}

static struct node *take_entry(struct scanner *scanner, struct pack *pack, struct zone_cache *cache,
                               const struct archive_entry *entry)
{
    struct text path = text_of(entry->path ? entry->path : entry->name);
    struct found_file found = {
        .pack = pack,
        .zone = &cache->zone,
        .path = path,
        .node_name = path,
        .old = pack->root ? table_find(&pack->root->children, path) : NULL,
        /* With the length of the wrapping folder, whose name is part of what problems show. */
        .stamp = stamp_from(
            (uint64_t[]){ entry->checksum, entry->size, (uint64_t)(path.data - entry->name), 0 }),
        .entry = entry,
    };
    if (entry->is_unsafe)
        return scanner_skip(scanner, &found, PROBLEM_UNSAFE_PATH,
                            "this entry is a link or leads outside the pack, and is skipped");
    enter_folder_of(cache, scanner->request->rules, path.data);
    return scanner_take_file(scanner, &found);
}

void walk_archive_pack(struct scanner *scanner, struct pack *pack)
{
    struct node *root = node_new(NODE_FOLDER, TEXT(""));
    struct table unseen = pack->root ? table_share(&pack->root->children) : (struct table){ 0 };
    struct zone_cache cache = { 0 };
    const struct archive_entry *entries = pack->archive->entries.items;
    size_t count = pack->archive->entries.count;
    for (size_t i = 0; i < count; i++) {
        const struct archive_entry *entry = &entries[i];
        /* Of two entries with one name the later wins, as when unpacking. */
        bool is_overwritten = i + 1 < count && strcmp(entry->name, entries[i + 1].name) == 0;
        struct text path = text_of(entry->path ? entry->path : entry->name);
        if (is_overwritten || (!entry->path && !entry->is_unsafe) ||
            table_find(&root->children, path))
            continue;
        struct node *node = take_entry(scanner, pack, &cache, entry);
        if (node)
            table_adopt(&root->children, node);
        const struct node *old = table_find(&unseen, path);
        if (old)
            table_remove(&unseen, &old->item);
    }
    table_each (const struct node, gone, &unseen)
        scanner_forget(scanner, pack, gone, gone->item.name);
    table_clear(&unseen);
    zone_clear(&cache.zone);
    /* Without a stamp, the next scan opens it anew. */
    if (!archive_hold(pack->archive))
        pack->stamp = (struct stamp){ 0 };
    scanner_read(scanner, pack, NULL);
    archive_let_go(pack->archive);
    shared_unref(pack->root);
    pack->root = root;
}
