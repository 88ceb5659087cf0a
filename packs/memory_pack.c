#include "packs/memory_pack.h"

#include "packs/scanner.h"

enum {
    MAX_MEMORY_PACKS = 1024,
    /* About what an asset costs besides its JSON, so that empty ones count too. */
    OVERHEAD_BYTES = 512,
};

struct memory_file {
    struct item item; /* By a letter for its kind, and the asset's id. If covered, by its origin. */
    enum source_kind kind;
    char *store;
    char *key;
    char *origin;
    const struct blob *json;
    const struct source *source; /* NULL while it is covered, or its store is not registered. */
};

/* A named set, in a table of such. It is never empty. */
struct group {
    struct item item;
    struct table members;
};

static void file_clear(void *object)
{
    struct memory_file *file = object;
    free(file->store);
    free(file->key);
    free(file->origin);
    shared_unref(file->json);
    shared_unref(file->source);
}

static void group_clear(void *object)
{
    table_clear(&((struct group *)object)->members);
}

static void *group_copy(const void *object)
{
    const struct group *group = object;
    struct group *copy = item_new(sizeof *copy, group->item.name, group_clear);
    copy->members = table_share(&group->members);
    return copy;
}

/* Takes over the reference to the member. */
static void group_add(struct table *groups, struct text name, void *member)
{
    struct item probe = item_probe(name);
    struct group *group = table_edit(groups, &probe, group_copy);
    if (!group)
        group = table_adopt(groups, item_new(sizeof *group, name, group_clear));
    table_adopt(&group->members, member);
}

static void group_remove(struct table *groups, struct text name, struct text member)
{
    struct item probe = item_probe(name);
    struct item member_probe = item_probe(member);
    struct group *group = table_edit(groups, &probe, group_copy);
    table_remove(&group->members, &member_probe);
    if (!group->members.count)
        table_remove(groups, &probe);
}

static void pack_clear(void *object)
{
    struct memory_pack *pack = object;
    shared_unref(pack->name);
    shared_unref(pack->rules);
    table_clear(&pack->files);
    table_clear(&pack->origins);
    table_clear(&pack->covered);
    free(pack->input_store);
}

static size_t index_of(const memory_pack_list *packs, struct text name)
{
    size_t at = 0;
    while (at < packs->count && !text_equal(packs->items[at]->item.name, name))
        at++;
    return at;
}

const struct memory_pack *memory_pack_find(const memory_pack_list *packs, struct text name)
{
    size_t at = index_of(packs, name);
    return at < packs->count ? packs->items[at] : NULL;
}

struct memory_pack *memory_pack_edit(memory_pack_list *packs, struct text name,
                                     const struct ruleset *rules)
{
    size_t at = index_of(packs, name);
    struct memory_pack *old = at < packs->count ? packs->items[at] : NULL;
    if (old && shared_is_unique(old))
        return old;
    struct memory_pack *pack = item_new(sizeof *pack, name, pack_clear);
    pack->name = blob_new(name);
    pack->rules = shared_ref(rules);
    if (!old) {
        list_add(packs, pack);
        return pack;
    }
    pack->files = table_share(&old->files);
    pack->origins = table_share(&old->origins);
    pack->covered = table_share(&old->covered);
    pack->bytes = old->bytes;
    pack->input_store = xstrdup(old->input_store);
    pack->is_stale = old->is_stale;
    shared_unref(old);
    return packs->items[at] = pack;
}

static void retire(const struct memory_file *file, struct edits *edits)
{
    if (file->source)
        list_add(&edits->retired, shared_ref(file->source));
}

static size_t bytes_of(const struct memory_file *file)
{
    return file->json->length + OVERHEAD_BYTES;
}

static void delete_file(struct memory_pack *pack, const struct memory_file *file,
                        struct edits *edits)
{
    if (!file)
        return;
    retire(file, edits);
    pack->bytes -= bytes_of(file);
    table_remove(&pack->files, &file->item);
}

char *memory_file_name(struct text pack, const struct store_type *type, struct text key,
                       enum source_kind kind)
{
    return xformat("memory:%.*s/%s/%.*s%s", (int)pack.length, pack.data, type->name,
                   (int)key.length, key.data, kind == SOURCE_PATCH ? ".patch" : "");
}

static const struct source *decode(const struct memory_pack *pack, const struct memory_file *file)
{
    const struct store_type *type = ruleset_find(pack->rules, text_of(file->store));
    if (!type)
        return NULL;
    char *shown = memory_file_name(blob_text(pack->name), type, text_of(file->key), file->kind);
    struct source_origin origin = { pack->rules,        type,      pack->name, shown,
                                    text_of(file->key), file->kind };
    struct source *source = decode_within_limit(&origin, blob_text(file->json));
    free(shown);
    return source;
}

/* `content` gives all but the item and the source. */
static struct memory_file *file_new(struct text name, const struct memory_file *content)
{
    struct memory_file *file = item_new(sizeof *file, name, file_clear);
    file->kind = content->kind;
    file->store = xstrdup(content->store);
    file->key = xstrdup(content->key);
    file->origin = xstrdup(content->origin);
    file->json = shared_ref(content->json);
    return file;
}

static void add_file(struct memory_pack *pack, struct text id, const struct memory_file *content,
                     struct edits *edits)
{
    struct memory_file *file = file_new(id, content);
    file->source = decode(pack, file);
    delete_file(pack, table_find_like(&pack->files, &file->item), edits);
    table_adopt(&pack->files, file);
    pack->bytes += bytes_of(file);
    if (file->source)
        list_add(&edits->added, shared_ref(file->source));
}

static void drop_covered(struct memory_pack *pack, struct text id, struct text origin)
{
    const struct group *rivals = table_find(&pack->covered, id);
    const struct memory_file *file = rivals ? table_find(&rivals->members, origin) : NULL;
    if (!file)
        return;
    pack->bytes -= bytes_of(file);
    group_remove(&pack->covered, id, origin);
}

static void cover(struct memory_pack *pack, struct text id, const struct memory_file *content)
{
    drop_covered(pack, id, text_of(content->origin));
    group_add(&pack->covered, id, file_new(text_of(content->origin), content));
    pack->bytes += bytes_of(content);
}

static void uncover_last(struct memory_pack *pack, struct text id, struct edits *edits)
{
    const struct group *rivals = table_find(&pack->covered, id);
    const struct memory_file *last = NULL;
    if (rivals)
        table_each (const struct memory_file, file, &rivals->members)
            last = last && item_compare(&last, &file) > 0 ? last : file;
    if (!last)
        return;
    add_file(pack, id, last, edits);
    drop_covered(pack, id, last->item.name);
}

/* A key may have both an asset and a patch. */
static struct buffer file_id(const struct memory_asset *asset)
{
    struct buffer id = { 0 };
    buffer_add_char(&id, asset->kind == SOURCE_ASSET ? 'a' : 'p');
    asset_id_write(&id, asset->type, asset->key);
    return id;
}

void memory_pack_put(struct memory_pack *pack, const struct memory_asset *asset,
                     struct edits *edits)
{
    struct buffer id_bytes = file_id(asset);
    struct text id = buffer_text(&id_bytes);
    struct memory_file content = { .kind = asset->kind,
                                   .store = xstrdup(asset->type->name),
                                   .key = text_copy(asset->key),
                                   .origin = asset->origin.data ? text_copy(asset->origin) : NULL,
                                   .json = blob_new(asset->json) };
    const struct memory_file *rival = content.origin ? table_find(&pack->files, id) : NULL;
    int order = rival ? text_compare(asset->origin, text_of(rival->origin)) : 0;
    if (content.origin)
        group_add(&pack->origins, asset->origin, item_new(sizeof(struct item), id, NULL));
    if (order)
        cover(pack, id, order < 0 ? &content : rival);
    if (order >= 0)
        add_file(pack, id, &content, edits);
    file_clear(&content);
    buffer_clear(&id_bytes);
}

void memory_pack_delete(struct memory_pack *pack, const struct memory_asset *asset,
                        struct edits *edits)
{
    struct buffer id = file_id(asset);
    delete_file(pack, table_find(&pack->files, buffer_text(&id)), edits);
    buffer_clear(&id);
}

void memory_pack_delete_origin(struct memory_pack *pack, struct text origin, struct edits *edits)
{
    const struct group *given = table_find(&pack->origins, origin);
    if (!given)
        return;
    table_each (const struct item, id, &given->members) {
        const struct memory_file *file = table_find_like(&pack->files, id);
        if (text_equal(text_of(file->origin), origin)) {
            delete_file(pack, file, edits);
            uncover_last(pack, id->name, edits);
        } else {
            drop_covered(pack, id->name, origin);
        }
    }
    table_remove(&pack->origins, &given->item);
}

void memory_pack_remove(memory_pack_list *packs, struct text name, struct edits *edits)
{
    size_t at = index_of(packs, name);
    if (at == packs->count)
        return;
    table_each (const struct memory_file, file, &packs->items[at]->files)
        retire(file, edits);
    shared_unref(packs->items[at]);
    memmove(&packs->items[at], &packs->items[at + 1], (--packs->count - at) * sizeof *packs->items);
}

void memory_packs_carry(memory_pack_list *packs, const memory_pack_list *previous,
                        const struct ruleset *rules, struct edits *edits)
{
    list_each (old, previous) {
        list_add(packs, shared_ref(*old));
        if ((*old)->rules == rules)
            continue;
        struct memory_pack *pack = memory_pack_edit(packs, (*old)->item.name, rules);
        table_each (const struct memory_file, file, &(*old)->files)
            add_file(pack, file->item.name, file, edits);
    }
}

static void describe(struct pack_order *order, const memory_pack_list *packs, bool generated)
{
    list_each (pack, packs) {
        if (((*pack)->input_store != NULL) != generated)
            continue;
        struct pack_info *info = pack_order_add(order, (*pack)->name->data, NULL);
        info->is_writable = !generated;
        info->is_stale = (*pack)->is_stale;
    }
}

void memory_packs_describe(const memory_pack_list *packs, struct edits *edits)
{
    struct pack_order *order = pack_order_new_from_disk(edits->packs);
    describe(order, packs, false);
    describe(order, packs, true);
    shared_unref(edits->packs);
    edits->packs = order;
}

bool memory_packs_check_limits(const memory_pack_list *packs, struct error *error)
{
    size_t bytes = 0;
    list_each (pack, packs) {
        bytes += (*pack)->bytes;
        if (bytes > (*pack)->rules->limits.memory_pack_bytes)
            return error_set(
                error,
                "limit: the packs in memory would exceed %zu bytes (limits.memory_pack_bytes)",
                (*pack)->rules->limits.memory_pack_bytes);
    }
    return packs->count <= MAX_MEMORY_PACKS ||
           error_set(error, "limit: more than %d packs in memory", MAX_MEMORY_PACKS);
}
