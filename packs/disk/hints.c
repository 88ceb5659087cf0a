#include "packs/disk/hints.h"

static void hint_clear(void *object)
{
    table_clear(&((struct hint *)object)->children);
}

static struct hint *reach(struct table *hints, struct text name)
{
    struct hint *hint = table_find(hints, name);
    return hint ? hint : table_adopt(hints, item_new(sizeof *hint, name, hint_clear));
}

bool hints_add(struct table *hints, struct text pack, struct text path)
{
    struct hint *hint = reach(hints, pack);
    while (path.length && !hint->is_whole)
        hint = reach(&hint->children, text_cut(&path, '/'));
    bool is_news = !hint->is_whole;
    hint->is_whole = true;
    table_clear(&hint->children);
    return is_news;
}

void hints_remove(struct table *hints, struct text pack, struct text path)
{
    struct hint *hint = table_find(hints, pack);
    if (!hint || (path.length && hint->is_whole))
        return;
    if (path.length) {
        struct text name = text_cut(&path, '/');
        hints_remove(&hint->children, name, path);
        if (hint->children.count)
            return;
    }
    table_remove(hints, &hint->item);
}

bool hints_cover(const struct table *hints, struct text pack, struct text path)
{
    const struct hint *hint = table_find(hints, pack);
    while (hint && !hint->is_whole && path.length)
        hint = table_find(&hint->children, text_cut(&path, '/'));
    return hint && hint->is_whole;
}

void hints_merge(struct table *hints, const struct table *more)
{
    table_each (const struct hint, other, more)
        hint_merge(reach(hints, other->item.name), other);
}

void hint_merge(struct hint *hint, const struct hint *other)
{
    hint->is_whole = hint->is_whole || other->is_whole;
    hints_merge(&hint->children, &other->children);
}
