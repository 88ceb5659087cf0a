#include "store/numbering.h"

#include "codecs/base/hash.h"

#include <stdio.h>

enum {
    PAGE_SLOTS = 512
};

struct page {
    struct shared shared;
    const struct numbered *slots[PAGE_SLOTS];
    uint32_t hash_tops[PAGE_SLOTS];
};

struct numbering_pages {
    struct shared shared;
    LIST(struct page *) list;
};

static void page_clear(void *object)
{
    struct page *page = object;
    for (size_t i = 0; i < PAGE_SLOTS; i++)
        shared_unref(page->slots[i]);
}

static void pages_clear(void *object)
{
    shared_list_clear(&((struct numbering_pages *)object)->list);
}

uint64_t number_digest(uint32_t index, struct text folded_address)
{
    /* SplitMix64's mixing, or two keys that swap their numbers would leave the sum as it was. */
    uint64_t bits = hash_fnv(HASH_FNV_START, folded_address) + index * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

struct shown_digest digest_show(uint64_t digest)
{
    struct shown_digest shown;
    snprintf(shown.digits, sizeof shown.digits, "%016llx", (unsigned long long)digest);
    return shown;
}

struct numbering numbering_share(const struct numbering *numbering)
{
    return (struct numbering){ table_share(&numbering->by_key), shared_ref(numbering->pages),
                               numbering->count, numbering->digest };
}

void numbering_clear(struct numbering *numbering)
{
    table_clear(&numbering->by_key);
    shared_unref(numbering->pages);
    *numbering = (struct numbering){ 0 };
}

static struct numbering_pages *own_pages(struct numbering *numbering)
{
    struct numbering_pages *old = numbering->pages;
    if (old && shared_is_unique(old))
        return old;
    numbering->pages = shared_new(sizeof *old, pages_clear);
    for (size_t i = 0; old && i < old->list.count; i++)
        list_add(&numbering->pages->list, shared_ref(old->list.items[i]));
    shared_unref(old);
    return numbering->pages;
}

static struct page *own_page(struct numbering *numbering, uint32_t index)
{
    struct numbering_pages *pages = own_pages(numbering);
    if (index / PAGE_SLOTS == pages->list.count)
        list_add(&pages->list, shared_new(sizeof(struct page), page_clear));
    struct page **page = &pages->list.items[index / PAGE_SLOTS];
    if (!shared_is_unique(*page)) {
        struct page *copy = shared_new(sizeof *copy, page_clear);
        for (size_t i = 0; i < PAGE_SLOTS; i++)
            copy->slots[i] = shared_ref((*page)->slots[i]);
        memcpy(copy->hash_tops, (*page)->hash_tops, sizeof copy->hash_tops);
        shared_unref(*page);
        *page = copy;
    }
    return *page;
}

const struct numbered *numbering_rename(struct numbering *numbering, uint32_t index,
                                        const struct asset_id *id)
{
    struct text key = text_of(id->key);
    struct numbered *numbered = item_new(sizeof *numbered + key.length + 1, id->item.name, NULL);
    numbered->store = id->store;
    numbered->index = index;
    text_place(numbered->key, key);
    struct page *page = own_page(numbering, index);
    page->hash_tops[index % PAGE_SLOTS] = (uint32_t)(id->item.hash >> 32);
    const struct numbered **slot = &page->slots[index % PAGE_SLOTS];
    if (*slot) {
        table_remove(&numbering->by_key, &(*slot)->item);
        numbering->digest -= number_digest(index, (*slot)->item.name);
    }
    numbering->digest += number_digest(index, id->item.name);
    shared_unref(*slot);
    *slot = numbered;
    /* A later Unicode version could fold two saved keys alike. The older number stays the key's. */
    if (!table_find_like(&numbering->by_key, &id->item))
        table_put(&numbering->by_key, numbered);
    return numbered;
}

const struct numbered *numbering_append(struct numbering *numbering, const struct asset_id *id)
{
    return numbering_rename(numbering, numbering->count++, id);
}

const struct numbered *numbering_find(const struct numbering *numbering, struct text folded_address)
{
    return table_find(&numbering->by_key, folded_address);
}

const struct numbered *numbering_at(const struct numbering *numbering, uint64_t index)
{
    if (index >= numbering->count)
        return NULL;
    return numbering->pages->list.items[index / PAGE_SLOTS]->slots[index % PAGE_SLOTS];
}

const uint32_t *numbering_prefetch(const struct numbering *numbering, uint64_t index)
{
    if (index >= numbering->count)
        return NULL;
    const struct page *page = numbering->pages->list.items[index / PAGE_SLOTS];
    prefetch_bytes(&page->slots[index % PAGE_SLOTS], 1);
    prefetch_bytes(&page->hash_tops[index % PAGE_SLOTS], 1);
    return &page->hash_tops[index % PAGE_SLOTS];
}

uint64_t numbering_digest_of_first(const struct numbering *numbering, uint32_t count)
{
    uint64_t digest = numbering->digest;
    for (uint32_t index = count; index < numbering->count; index++)
        digest -= number_digest(index, numbering_at(numbering, index)->item.name);
    return digest;
}
