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

static struct set *edit_or_make(struct table *sets, const struct item *name)
{
    struct set *set = table_edit(sets, name, set_copy);
    return set ? set : table_adopt(sets, set_new(name));
}

const struct item *sets_add(struct table *sets, const struct item *name, const void *member)
{
    struct set *set = edit_or_make(sets, name);
    sorted_set_put(&set->members, member);
    return set->name;
}

void sets_adopt_sorted(struct table *sets, const struct item *name, void **members, size_t count)
{
    sorted_set_adopt_sorted(&edit_or_make(sets, name)->members, members, count);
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

const struct sorted_set *sets_members(const struct table *sets, const struct item *name)
{
    static const struct sorted_set empty;
    const struct set *set = table_find_like(sets, name);
    return set ? &set->members : &empty;
}
