#include "codecs/base/table.h"

#include "codecs/base/hash.h"
#include "codecs/base/word.h"

#include <assert.h>

enum {
    LEVEL_BITS = 6,
    LEVELS_PER_HASH = 10,
};

/* Of 64 possible children only the present ones take a slot. */
struct table_node {
    struct shared shared;
    uint64_t present;
    uint64_t branches; /* The children that are nodes, not items. */
    void *slots[];
};

void *item_new(size_t size, struct text name, void (*clear)(void *item))
{
    struct item *item = shared_new(size + name.length + 1, clear);
    char *copy = (char *)item + size;
    text_place(copy, name);
    item->name = (struct text){ copy, name.length };
    item->hash = hash_text(name, 0);
    return item;
}

void *item_new_like(size_t size, const struct item *other, void (*clear)(void *item))
{
    struct item *item = shared_new(size, clear);
    item->name = other->name;
    item->hash = other->hash;
    return item;
}

struct item item_probe(struct text name)
{
    return (struct item){ .hash = hash_text(name, 0), .name = name };
}

int item_compare(const void *a, const void *b)
{
    return text_compare((*(const struct item *const *)a)->name,
                        (*(const struct item *const *)b)->name);
}

static uint64_t hash_bit(uint64_t hash, int level)
{
    return (uint64_t)1 << (hash >> (64 - LEVEL_BITS * (level + 1)) & 63);
}

/* Names that agree on one whole hash are told apart by a second one. */
static uint64_t child_bit(const struct item *item, int depth)
{
    if (depth < LEVELS_PER_HASH)
        return hash_bit(item->hash, depth);
    assert(depth < TABLE_MAX_DEPTH);
    return hash_bit(hash_text(item->name, 1), depth - LEVELS_PER_HASH);
}

/* Plain x86-64 has no instruction for this, and the compiler would call a library. */
static inline size_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & WORD_OF(0x55);
    bits = (bits & WORD_OF(0x33)) + (bits >> 2 & WORD_OF(0x33));
    return (size_t)(((bits + (bits >> 4)) & WORD_OF(0x0f)) * WORD_OF(1) >> 56);
}

static size_t slot_count(const struct table_node *node)
{
    return count_bits(node->present);
}

static size_t slot_of(const struct table_node *node, uint64_t bit)
{
    return count_bits(node->present & (bit - 1));
}

static bool same_name(const struct item *a, const struct item *b)
{
    return a->hash == b->hash && (a->name.data == b->name.data ? a->name.length == b->name.length
                                                               : text_equal(a->name, b->name));
}

static void node_clear(void *object)
{
    struct table_node *node = object;
    for (size_t i = slot_count(node); i--;)
        shared_unref(node->slots[i]);
}

static struct table_node *node_new(size_t slots)
{
    return shared_new(sizeof(struct table_node) + slots * sizeof(void *), node_clear);
}

/* Takes over a reference to `node`, and returns a node that nothing else can see. */
static struct table_node *node_own(struct table_node *node)
{
    if (shared_is_unique(node))
        return node;
    size_t count = slot_count(node);
    struct table_node *copy = node_new(count);
    copy->present = node->present;
    copy->branches = node->branches;
    for (size_t i = 0; i < count; i++)
        copy->slots[i] = shared_ref(node->slots[i]);
    shared_unref(node);
    return copy;
}

static struct table_node *node_insert(struct table_node *node, uint64_t bit, void *item)
{
    size_t count = slot_count(node);
    size_t at = slot_of(node, bit);
    node = shared_grow(node, sizeof *node + (count + 1) * sizeof(void *));
    memmove(&node->slots[at + 1], &node->slots[at], (count - at) * sizeof(void *));
    node->slots[at] = item;
    node->present |= bit;
    return node;
}

struct table table_share(const struct table *table)
{
    return (struct table){ shared_ref(table->root), table->count };
}

void table_clear(struct table *table)
{
    shared_unref(table->root);
    *table = (struct table){ 0 };
}

void *table_find_like(const struct table *table, const struct item *other)
{
    const struct table_node *node = table->root;
    for (int depth = 0; node; depth++) {
        uint64_t bit = child_bit(other, depth);
        if (!(node->present & bit))
            break;
        void *child = node->slots[slot_of(node, bit)];
        if (!(node->branches & bit))
            return same_name(child, other) ? child : NULL;
        node = child;
    }
    return NULL;
}

void *table_find(const struct table *table, struct text name)
{
    struct item probe = item_probe(name);
    return table_find_like(table, &probe);
}

void table_prefetch(struct table_search *searches, size_t count)
{
    bool goes_deeper = true;
    for (int depth = 0; goes_deeper && depth < LEVELS_PER_HASH; depth++) {
        goes_deeper = false;
        for (struct table_search *search = searches; search < searches + count; search++) {
            const struct table_node *node = search->node;
            uint64_t bit = hash_bit(search->hash, depth);
            search->node = NULL;
            if (!node || !(node->present & bit))
                continue;
            const void *child = node->slots[slot_of(node, bit)];
            prefetch_bytes(child, 3 * CACHE_LINE_BYTES);
            if (node->branches & bit)
                search->node = child;
            else
                search->candidate = child;
            goes_deeper = goes_deeper || search->node;
        }
    }
}

static struct table_node *node_put(struct table_node *node, int depth, struct item *item,
                                   size_t *count)
{
    node = node ? node_own(node) : node_new(0);
    uint64_t bit = child_bit(item, depth);
    if (!(node->present & bit)) {
        ++*count;
        return node_insert(node, bit, item);
    }
    void **slot = &node->slots[slot_of(node, bit)];
    if (!(node->branches & bit)) {
        if (same_name(*slot, item)) {
            shared_unref(*slot);
            *slot = item;
            return node;
        }
        *slot = node_insert(node_new(0), child_bit(*slot, depth + 1), *slot);
        node->branches |= bit;
    }
    *slot = node_put(*slot, depth + 1, item, count);
    return node;
}

void *table_adopt(struct table *table, void *item)
{
    table->root = node_put(table->root, 0, item, &table->count);
    return item;
}

void table_add_name(struct table *table, struct text name)
{
    table_adopt(table, item_new(sizeof(struct item), name, NULL));
}

void table_put(struct table *table, const void *item)
{
    table_adopt(table, shared_ref(item));
}

/* The name is known to be present. Returns NULL for a node that has become empty. */
static struct table_node *node_remove(struct table_node *node, int depth, const struct item *other)
{
    node = node_own(node);
    uint64_t bit = child_bit(other, depth);
    size_t at = slot_of(node, bit);
    if (node->branches & bit) {
        node->slots[at] = node_remove(node->slots[at], depth + 1, other);
        if (node->slots[at])
            return node;
    } else {
        shared_unref(node->slots[at]);
    }
    memmove(&node->slots[at], &node->slots[at + 1], (slot_count(node) - at - 1) * sizeof(void *));
    node->present &= ~bit;
    node->branches &= ~bit;
    if (node->present)
        return node;
    shared_unref(node);
    return NULL;
}

void table_remove(struct table *table, const struct item *other)
{
    if (!table_find_like(table, other))
        return;
    table->root = node_remove(table->root, 0, other);
    table->count--;
}

void *table_edit(struct table *table, const struct item *other, void *(*copy)(const void *item))
{
    if (!table_find_like(table, other))
        return NULL;
    struct table_node *node = table->root = node_own(table->root);
    for (int depth = 0;; depth++) {
        uint64_t bit = child_bit(other, depth);
        void **slot = &node->slots[slot_of(node, bit)];
        if (node->branches & bit) {
            node = *slot = node_own(*slot);
            continue;
        }
        if (!shared_is_unique(*slot)) {
            void *seen_elsewhere = *slot;
            *slot = copy(seen_elsewhere);
            shared_unref(seen_elsewhere);
        }
        return *slot;
    }
}

/* A node, an item, or neither. */
struct child {
    const void *slot;
    bool is_node;
};

static uint64_t bits_below(struct child child, int depth)
{
    return !child.slot     ? 0
           : child.is_node ? ((const struct table_node *)child.slot)->present
                           : child_bit(child.slot, depth);
}

/* An item counts as a node that holds only that item. */
static struct child child_below(struct child child, uint64_t bits, uint64_t bit)
{
    if (!(bits & bit) || !child.slot)
        return (struct child){ 0 };
    const struct table_node *node = child.slot;
    return child.is_node ? (struct child){ node->slots[slot_of(node, bit)], node->branches & bit }
                         : child;
}

static void compare_children(struct child a, struct child b, int depth, table_difference *visit,
                             void *context)
{
    if (a.slot == b.slot)
        return;
    if (!a.is_node && !b.is_node && (!a.slot || !b.slot || same_name(a.slot, b.slot))) {
        visit(context, a.slot, b.slot);
        return;
    }
    uint64_t in_a = bits_below(a, depth);
    uint64_t in_b = bits_below(b, depth);
    for (uint64_t left = in_a | in_b; left; left &= left - 1) {
        uint64_t bit = left & (0 - left);
        compare_children(child_below(a, in_a, bit), child_below(b, in_b, bit), depth + 1, visit,
                         context);
    }
}

void table_compare(const struct table *before, const struct table *after, table_difference *visit,
                   void *context)
{
    compare_children((struct child){ before->root, before->root != NULL },
                     (struct child){ after->root, after->root != NULL }, 0, visit, context);
}

static void cursor_push(struct table_cursor *cursor, const struct table_node *node, uint64_t left)
{
    cursor->depth++;
    cursor->path[cursor->depth].node = node;
    cursor->path[cursor->depth].left = left;
}

struct table_cursor table_seek(const struct table *table, uint64_t from)
{
    struct table_cursor cursor = { .depth = -1 };
    const struct table_node *node = table->root;
    for (int depth = 0; node; depth++) {
        if (depth == LEVELS_PER_HASH) {
            cursor_push(&cursor, node, node->present);
            break;
        }
        uint64_t bit = hash_bit(from, depth);
        uint64_t left = node->present & ~(bit | (bit - 1));
        const void *child = node->present & bit ? node->slots[slot_of(node, bit)] : NULL;
        bool is_branch = node->branches & bit;
        if (child && !is_branch && ((const struct item *)child)->hash >= from)
            left |= bit;
        cursor_push(&cursor, node, left);
        node = is_branch ? child : NULL;
    }
    return cursor;
}

void *table_next(struct table_cursor *cursor)
{
    while (cursor->depth >= 0) {
        const struct table_node *node = cursor->path[cursor->depth].node;
        uint64_t *left = &cursor->path[cursor->depth].left;
        if (!*left) {
            cursor->depth--;
            continue;
        }
        uint64_t bit = *left & (0 - *left);
        *left &= ~bit;
        void *child = node->slots[slot_of(node, bit)];
        if (!(node->branches & bit))
            return child;
        cursor_push(cursor, child, ((const struct table_node *)child)->present);
    }
    return NULL;
}

struct pointer_item {
    struct item item;
    void *pointer;
};

void table_set_pointer(struct table *table, struct text name, void *pointer)
{
    struct pointer_item *item = item_new(sizeof *item, name, NULL);
    item->pointer = pointer;
    table_adopt(table, item);
}

void *table_get_pointer(const struct table *table, struct text name)
{
    const struct pointer_item *item = table_find(table, name);
    return item ? item->pointer : NULL;
}
