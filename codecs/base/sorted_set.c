#include "codecs/base/sorted_set.h"

#include <assert.h>

enum {
    MAX_SLOTS = 64,
    /* A node's room is its count, rounded up to this. */
    SLOT_STEP = 2,
};

/* Never empty. Nodes are split when full, but not joined, so removals only leave them smaller. */
struct sorted_set_node {
    struct shared shared;
    uint32_t count;
    uint32_t height; /* At 0, the slots are items. */
    void *slots[];
};

static void node_clear(void *object)
{
    struct sorted_set_node *node = object;
    for (uint32_t i = 0; i < node->count; i++)
        shared_unref(node->slots[i]);
}

static size_t node_size(uint32_t count)
{
    size_t room = ((size_t)count + SLOT_STEP - 1) / SLOT_STEP * SLOT_STEP;
    return sizeof(struct sorted_set_node) + room * sizeof(void *);
}

/* Takes over the references. */
static struct sorted_set_node *node_new(uint32_t height, void *const *slots, uint32_t count)
{
    struct sorted_set_node *node = shared_new(node_size(count), node_clear);
    node->height = height;
    node->count = count;
    memcpy(node->slots, slots, count * sizeof *slots);
    return node;
}

/* Takes over a reference to `node`, and returns a node that nothing else can see. */
static struct sorted_set_node *node_own(struct sorted_set_node *node)
{
    if (shared_is_unique(node))
        return node;
    struct sorted_set_node *copy = node_new(node->height, node->slots, node->count);
    for (uint32_t i = 0; i < copy->count; i++)
        shared_ref(copy->slots[i]);
    shared_unref(node);
    return copy;
}

/* How the last item in or below a slot compares with `other`. */
static int compare_slot(const struct sorted_set_node *node, uint32_t at, const struct item *other)
{
    while (node->height) {
        node = node->slots[at];
        at = node->count - 1;
    }
    return text_compare(((const struct item *)node->slots[at])->name, other->name);
}

/* The first slot that does not lie wholly before `other`, or the count. */
static uint32_t find_slot(const struct sorted_set_node *node, const struct item *other)
{
    uint32_t low = 0;
    for (uint32_t high = node->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (compare_slot(node, middle, other) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool sorted_set_has(const struct sorted_set *set, struct text name)
{
    const struct item other = { .name = name };
    for (const struct sorted_set_node *node = set->root; node;) {
        uint32_t at = find_slot(node, &other);
        if (at == node->count || !node->height)
            return at < node->count && compare_slot(node, at, &other) == 0;
        node = node->slots[at];
    }
    return false;
}

/* Returns the node that was split off on the right, if one was. */
static struct sorted_set_node *node_insert(struct sorted_set_node **place, uint32_t at, void *slot,
                                           bool is_last)
{
    struct sorted_set_node *node = *place;
    if (node->count == MAX_SLOTS && is_last)
        return node_new(node->height, &slot, 1);
    if (node->count % SLOT_STEP == 0)
        node = *place = shared_grow(node, node_size(node->count + 1));
    memmove(&node->slots[at + 1], &node->slots[at], (node->count++ - at) * sizeof slot);
    node->slots[at] = slot;
    if (node->count <= MAX_SLOTS)
        return NULL;
    node->count = MAX_SLOTS / 2;
    return node_new(node->height, &node->slots[node->count], MAX_SLOTS + 1 - node->count);
}

struct putting {
    struct item *item;
    bool is_last;
    bool has_replaced;
};

static struct sorted_set_node *node_put(struct sorted_set_node **place, struct putting *putting)
{
    struct sorted_set_node *node = *place = node_own(*place);
    uint32_t at = putting->is_last ? node->count : find_slot(node, putting->item);
    if (node->height) {
        at -= putting->is_last;
        struct sorted_set_node *child = node->slots[at];
        struct sorted_set_node *split = node_put(&child, putting);
        node->slots[at] = child;
        return split ? node_insert(place, at + 1, split, putting->is_last) : NULL;
    }
    putting->has_replaced = !putting->is_last && compare_slot(node, at, putting->item) == 0;
    if (!putting->has_replaced)
        return node_insert(place, at, putting->item, putting->is_last);
    shared_unref(node->slots[at]);
    node->slots[at] = putting->item;
    return NULL;
}

void sorted_set_put(struct sorted_set *set, const void *item)
{
    void *own = shared_ref(item);
    if (!set->root) {
        *set = (struct sorted_set){ node_new(0, &own, 1), 1 };
        return;
    }
    struct putting putting = { own, compare_slot(set->root, set->root->count - 1, own) < 0 };
    struct sorted_set_node *split = node_put(&set->root, &putting);
    if (split)
        set->root = node_new(split->height + 1, (void *[]){ set->root, split }, 2);
    assert(set->root->height < SORTED_SET_MAX_DEPTH);
    set->count += !putting.has_replaced;
}

void sorted_set_adopt_sorted(struct sorted_set *set, void **items, size_t count)
{
    if (set->root) {
        for (size_t i = 0; i < count; i++) {
            sorted_set_put(set, items[i]);
            shared_unref(items[i]);
        }
        return;
    }
    set->count = count;
    /* The nodes of each level take the place of what they hold. */
    for (uint32_t height = 0; count && !set->root; height++) {
        size_t made = 0;
        for (size_t first = 0; first < count; first += MAX_SLOTS) {
            size_t left = count - first;
            items[made++] =
                node_new(height, items + first, left < MAX_SLOTS ? (uint32_t)left : MAX_SLOTS);
        }
        count = made;
        set->root = count == 1 ? items[0] : NULL;
    }
}

/* Takes over a reference to `node`. Returns NULL for one that has become empty. */
static struct sorted_set_node *node_remove(struct sorted_set_node *node, const struct item *other,
                                           size_t *count)
{
    uint32_t at = find_slot(node, other);
    if (at == node->count || (!node->height && compare_slot(node, at, other) != 0))
        return node;
    node = node_own(node);
    if (!node->height) {
        shared_unref(node->slots[at]);
        --*count;
    } else if ((node->slots[at] = node_remove(node->slots[at], other, count))) {
        return node;
    }
    memmove(&node->slots[at], &node->slots[at + 1], (--node->count - at) * sizeof(void *));
    if (node->count)
        return node;
    shared_unref(node);
    return NULL;
}

void sorted_set_remove(struct sorted_set *set, const struct item *other)
{
    if (set->root)
        set->root = node_remove(set->root, other, &set->count);
}

struct sorted_set sorted_set_share(const struct sorted_set *set)
{
    return (struct sorted_set){ shared_ref(set->root), set->count };
}

void sorted_set_clear(struct sorted_set *set)
{
    shared_unref(set->root);
    *set = (struct sorted_set){ 0 };
}

struct sorted_set_cursor sorted_set_begin(const struct sorted_set *set)
{
    return (struct sorted_set_cursor){ set->root ? 0 : -1, { { set->root, 0 } } };
}

struct sorted_set_cursor sorted_set_seek(const struct sorted_set *set, struct text from)
{
    const struct item other = { .name = from };
    struct sorted_set_cursor cursor = { .depth = -1 };
    for (const struct sorted_set_node *node = set->root; node;) {
        uint32_t at = find_slot(node, &other);
        bool goes_down = node->height && at < node->count;
        cursor.path[++cursor.depth].node = node;
        cursor.path[cursor.depth].next = at + goes_down;
        node = goes_down ? node->slots[at] : NULL;
    }
    return cursor;
}

void *sorted_set_next(struct sorted_set_cursor *cursor)
{
    while (cursor->depth >= 0) {
        const struct sorted_set_node *node = cursor->path[cursor->depth].node;
        uint32_t at = cursor->path[cursor->depth].next++;
        if (at == node->count) {
            cursor->depth--;
        } else if (node->height) {
            cursor->depth++;
            cursor->path[cursor->depth].node = node->slots[at];
            cursor->path[cursor->depth].next = 0;
        } else {
            if (at + PREFETCH_AHEAD < node->count)
                prefetch_bytes(node->slots[at + PREFETCH_AHEAD], 2 * CACHE_LINE_BYTES);
            return node->slots[at];
        }
    }
    return NULL;
}
