#include "packs/memory_pack.h"

#include "packs/scanner.h"

enum {
    MAX_MEMORY_PACKS = 1024,
    /* About what an asset costs besides its JSON, so that empty ones count too. */
    OVERHEAD_BYTES = 512,
};

struct memory_file {
    struct item item; /* By a letter for its kind, and the asset's id. */
    enum source_kind kind;
    char *store;
    char *key;
    char *origin;
    const struct blob *json;
    const struct source *source; /* NULL while its store is not registered. */
};

struct origin {
    struct item item;
    struct table files;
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

static void origin_clear(void *object)
{
    table_clear(&((struct origin *)object)->files);
}

static void *origin_copy(const void *object)
{
    const struct origin *origin = object;
    struct origin *copy = item_new(sizeof *copy, origin->item.name, origin_clear);
    copy->files = table_share(&origin->files);
    return copy;
}

static void pack_clear(void *object)
{
    struct memory_pack *pack = object;
    shared_unref(pack->name);
    shared_unref(pack->rules);
    table_clear(&pack->files);
    table_clear(&pack->origins);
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

static void delete_file(struct memory_pack *pack, const struct memory_file *file,
                        struct edits *edits)
{
    if (!file)
        return;
    retire(file, edits);
    pack->bytes -= file->json->length + OVERHEAD_BYTES;
    const struct origin *known =
        file->origin ? table_find(&pack->origins, text_of(file->origin)) : NULL;
    struct origin *origin = known ? table_edit(&pack->origins, &known->item, origin_copy) : NULL;
    if (origin) {
        table_remove(&origin->files, &file->item);
        if (!origin->files.count)
            table_remove(&pack->origins, &origin->item);
    }
    table_remove(&pack->files, &file->item);
}

static const struct source *decode(const struct memory_pack *pack, const struct memory_file *file)
{
    const struct store_type *type = ruleset_find(pack->rules, text_of(file->store));
    if (!type)
        return NULL;
    char *shown = xformat("memory:%s/%s/%s%s", pack->name->data, type->name, file->key,
                          file->kind == SOURCE_PATCH ? ".patch" : "");
    struct source_origin origin = { pack->rules,        type,      pack->name, shown,
                                    text_of(file->key), file->kind };
    struct source *source = decode_within_limit(&origin, blob_text(file->json));
    free(shown);
    return source;
}

/* `content` gives all but the item and the source. */
static const struct source *add_file(struct memory_pack *pack, struct text id,
                                     const struct memory_file *content, struct edits *edits)
{
    struct memory_file *file = item_new(sizeof *file, id, file_clear);
    file->kind = content->kind;
    file->store = xstrdup(content->store);
    file->key = xstrdup(content->key);
    file->origin = xstrdup(content->origin);
    file->json = shared_ref(content->json);
    file->source = decode(pack, file);
    delete_file(pack, table_find_like(&pack->files, &file->item), edits);
    table_adopt(&pack->files, file);
    pack->bytes += file->json->length + OVERHEAD_BYTES;
    if (file->source)
        list_add(&edits->added, shared_ref(file->source));
    if (file->origin) {
        struct origin *fresh = item_new(sizeof *fresh, text_of(file->origin), origin_clear);
        struct origin *origin = table_edit(&pack->origins, &fresh->item, origin_copy);
        table_put(origin ? &origin->files : &fresh->files, file);
        if (!origin)
            table_put(&pack->origins, fresh);
        shared_unref(fresh);
    }
    return file->source;
}

/* A key may have both an asset and a patch. */
static struct buffer file_id(const struct memory_asset *asset)
{
    struct buffer id = { 0 };
    buffer_add_char(&id, asset->kind == SOURCE_ASSET ? 'a' : 'p');
    asset_id_write(&id, asset->type, asset->key);
    return id;
}

const struct source *memory_pack_put(struct memory_pack *pack, const struct memory_asset *asset,
                                     struct edits *edits)
{
    struct buffer id = file_id(asset);
    struct memory_file content = { .kind = asset->kind,
                                   .store = xstrdup(asset->type->name),
                                   .key = text_copy(asset->key),
                                   .origin = asset->origin.data ? text_copy(asset->origin) : NULL,
                                   .json = blob_new(asset->json) };
    const struct source *source = add_file(pack, buffer_text(&id), &content, edits);
    file_clear(&content);
    buffer_clear(&id);
    return source;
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
    const struct origin *found = table_find(&pack->origins, origin);
    struct table files = found ? table_share(&found->files) : (struct table){ 0 };
    table_each (const struct memory_file, file, &files)
        delete_file(pack, file, edits);
    table_clear(&files);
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
