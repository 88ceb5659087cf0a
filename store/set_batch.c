#include "store/set_batch.h"

struct pending_set {
    struct table *sets;
    const struct item *name;
    uint64_t hash;
    const struct item *last_member;
    size_t count;
    size_t end; /* Of its members, once they are grouped. */
};

struct pending_member {
    const struct item *member;
    uint32_t set;
};

static bool is_named(const struct pending_set *set, const struct table *sets,
                     const struct item *name)
{
    return set->hash == name->hash && set->sets == sets &&
           (set->name == name || text_equal(set->name->name, name->name));
}

/* Many stores may have a set of one name. */
static size_t first_place(const struct table *sets, const struct item *name)
{
    return name->hash + (uintptr_t)sets;
}

/* That of the set, or else an empty one. */
static uint32_t *find_slot(const struct set_batch *batch, const struct table *sets,
                           const struct item *name)
{
    for (size_t at = first_place(sets, name);; at++) {
        uint32_t *slot = &batch->slots[at & (batch->slot_count - 1)];
        if (!*slot || is_named(&batch->sets.items[*slot - 1], sets, name))
            return slot;
    }
}

static void grow_slots(struct set_batch *batch)
{
    free(batch->slots);
    batch->slot_count = batch->slot_count ? batch->slot_count * 4 : 16;
    batch->slots = xcalloc(batch->slot_count, sizeof *batch->slots);
    for (uint32_t i = 0; i < batch->sets.count; i++)
        *find_slot(batch, batch->sets.items[i].sets, batch->sets.items[i].name) = i + 1;
}

/* So that the members of each set are in order. */
static void begin_member(struct set_batch *batch, const struct item *member)
{
    if (batch->last_member && batch->last_member != member &&
        text_compare(batch->last_member->name, member->name) >= 0)
        set_batch_apply(batch);
    batch->last_member = member;
    if (batch->sets.count >= batch->slot_count / 2)
        grow_slots(batch);
}

static void add_member(struct set_batch *batch, uint32_t number, const struct item *member)
{
    struct pending_set *set = &batch->sets.items[number];
    if (set->last_member == member)
        return;
    set->last_member = member;
    set->count++;
    /* Taken now, while the member is in the cache. */
    list_add(&batch->members, (struct pending_member){ shared_ref(member), number });
}

bool set_batch_add_to_known(struct set_batch *batch, struct table *sets, const struct item *name,
                            const struct item *member)
{
    begin_member(batch, member);
    uint32_t slot = batch->sets.items ? *find_slot(batch, sets, name) : 0;
    if (slot)
        add_member(batch, slot - 1, member);
    return slot != 0;
}

void set_batch_add(struct set_batch *batch, struct table *sets, const struct item *name,
                   const struct item *member)
{
    if (set_batch_add_to_known(batch, sets, name, member))
        return;
    list_add(&batch->sets, (struct pending_set){ .sets = sets, .name = name, .hash = name->hash });
    *find_slot(batch, sets, name) = (uint32_t)batch->sets.count;
    add_member(batch, (uint32_t)batch->sets.count - 1, member);
}

void set_batch_prefetch(const struct set_batch *batch, const struct table *sets,
                        const struct item *name)
{
    uint32_t slot =
        batch->slots ? batch->slots[first_place(sets, name) & (batch->slot_count - 1)] : 0;
    if (slot)
        prefetch_bytes(&batch->sets.items[slot - 1], CACHE_LINE_BYTES + 1);
}

void set_batch_apply(struct set_batch *batch)
{
    void **grouped = xmalloc(batch->members.count * sizeof *grouped);
    size_t start = 0;
    list_each (set, &batch->sets) {
        set->end = start;
        start += set->count;
    }
    list_each (each, &batch->members)
        grouped[batch->sets.items[each->set].end++] = (void *)each->member;
    list_each (set, &batch->sets)
        sets_adopt_sorted(set->sets, set->name, grouped + set->end - set->count, set->count);
    free(grouped);
    list_clear(&batch->sets);
    list_clear(&batch->members);
    free(batch->slots);
    batch->slots = NULL;
    batch->slot_count = 0;
    batch->last_member = NULL;
}
