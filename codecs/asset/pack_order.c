#include "codecs/asset/pack_order.h"
#include "codecs/json/write.h"

static void pack_info_clear(void *object)
{
    struct pack_info *pack = object;
    free(pack->path);
    free(pack->version);
    shared_unref(pack->manifest);
}

static void pack_order_clear(void *object)
{
    struct pack_order *order = object;
    table_clear(&order->by_name);
    list_clear(&order->packs);
    string_list_clear(&order->also_present);
}

struct pack_order *pack_order_new(void)
{
    return shared_new(sizeof(struct pack_order), pack_order_clear);
}

struct pack_info *pack_order_add(struct pack_order *order, const char *name, const char *path)
{
    struct pack_info *pack = item_new(sizeof *pack, text_of(name), pack_info_clear);
    pack->path = xstrdup(path);
    list_add(&order->packs, pack);
    pack->rank = order->packs.count;
    return table_adopt(&order->by_name, pack);
}

struct pack_order *pack_order_new_from_disk(const struct pack_order *other)
{
    struct pack_order *order = pack_order_new();
    string_list_append(&order->also_present, &other->also_present);
    list_each (pack, &other->packs) {
        if ((*pack)->path) {
            list_add(&order->packs, *pack);
            table_put(&order->by_name, *pack);
        }
    }
    return order;
}

const struct pack_info *pack_order_find(const struct pack_order *order, struct text name)
{
    return table_find(&order->by_name, name);
}

bool packs_equal(const struct pack_info *a, const struct pack_info *b)
{
    return text_equal(a->item.name, b->item.name) &&
           text_equal(text_of(a->path), text_of(b->path)) &&
           text_equal(text_of(a->version), text_of(b->version)) && a->is_archive == b->is_archive &&
           a->is_writable == b->is_writable && a->is_stale == b->is_stale &&
           a->lacks_dependency == b->lacks_dependency && a->has_manifest == b->has_manifest &&
           a->is_mod == b->is_mod;
}

bool pack_orders_equal(const struct pack_order *a, const struct pack_order *b)
{
    if (a->packs.count != b->packs.count || a->also_present.count != b->also_present.count)
        return false;
    list_each (name, &a->also_present)
        if (!string_list_has(&b->also_present, *name))
            return false;
    for (size_t i = 0; i < a->packs.count; i++)
        if (!packs_equal(a->packs.items[i], b->packs.items[i]))
            return false;
    return true;
}

const char *pack_inner_path(const struct pack_info *pack, const char *shown)
{
    size_t length = strlen(pack->path);
    if (strcmp(pack->path, ".") == 0)
        return shown;
    return strncmp(shown, pack->path, length) == 0 && shown[length] == '/' ? shown + length + 1
                                                                           : NULL;
}

char *pack_shown_path(struct text pack_path, struct text inner)
{
    struct buffer shown = { 0 };
    if (!inner.length || !text_equal(pack_path, TEXT(".")))
        buffer_add(&shown, pack_path);
    if (shown.length && inner.length)
        buffer_add_char(&shown, '/');
    buffer_add(&shown, inner);
    return buffer_take(&shown);
}

size_t pack_rank(const struct pack_order *order, const struct blob *name)
{
    const struct pack_info *pack = pack_order_find(order, blob_text(name));
    return pack ? pack->rank : 0;
}

static void put_packs_missing_from(struct buffer *json, const char *name,
                                   const struct pack_order *packs, const struct pack_order *other)
{
    json_open(json, name, '[');
    list_each (pack, &packs->packs)
        if (!other || !pack_order_find(other, (*pack)->item.name))
            json_put_string(json, NULL, (*pack)->item.name.data);
    buffer_add_char(json, ']');
}

void pack_orders_put_changes(struct buffer *json, const struct pack_order *before,
                             const struct pack_order *after)
{
    put_packs_missing_from(json, "added", after, before);
    put_packs_missing_from(json, "removed", before, after);
    json_open(json, "changed", '[');
    list_each (pack, &after->packs) {
        const struct pack_info *old = pack_order_find(before, (*pack)->item.name);
        if (old && !packs_equal(old, *pack))
            json_put_string(json, NULL, (*pack)->item.name.data);
    }
    buffer_add_char(json, ']');
    put_packs_missing_from(json, "order", after, NULL);
}
