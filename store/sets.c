#include "store/sets.h"

static void set_clear(void *object)
{
    struct set *set = object;
    sorted_set_clear(&set->members);
    shared_unref(set->name);
}

static struct set *set_new(const struct item *name)
{
    struct set *set = item_new_like(sizeof *set, name, set_clear);
    set->name = shared_ref(name);
    return set;
}

static void *set_copy(const void *object)
{
    const struct set *set = object;
    struct set *copy = set_new(set->name);
    copy->members = sorted_set_share(&set->members);
    return copy;
}

const struct item *sets_add(struct table *sets, const struct item *name, const void *member)
{
    struct set *set = table_edit(sets, name, set_copy);
    if (!set)
        set = table_adopt(sets, set_new(name));
    sorted_set_put(&set->members, member);
    return set->name;
}

bool sets_add_to_existing(struct table *sets, const struct item *name, const void *member)
{
    struct set *set = table_edit(sets, name, set_copy);
    if (set)
        sorted_set_put(&set->members, member);
    return set != NULL;
}

void sets_remove(struct table *sets, const struct item *name, const struct item *member)
{
    struct set *set = table_edit(sets, name, set_copy);
    if (!set)
        return;
    sorted_set_remove(&set->members, member);
    if (!set->members.count)
        table_remove(sets, name);
}

void sets_prefetch(struct table_search *searches, size_t count)
{
    table_prefetch(searches, count);
    for (size_t i = 0; i < count; i++)
        if (searches[i].candidate)
            prefetch_bytes(((const struct set *)searches[i].candidate)->members.root,
                           4 * CACHE_LINE_BYTES);
}

const struct sorted_set *sets_members(const struct table *sets, const struct item *name)
{
    static const struct sorted_set empty;
    const struct set *set = table_find_like(sets, name);
    return set ? &set->members : &empty;
}
