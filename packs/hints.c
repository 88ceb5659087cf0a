#include "packs/hints.h"

static void hint_clear(void *object)
{
    table_clear(&((struct hint *)object)->children);
}

static struct hint *reach(struct table *hints, struct text name)
{
    struct hint *hint = table_find(hints, name);
    return hint ? hint : table_adopt(hints, item_new(sizeof *hint, name, hint_clear));
}

void hints_add(struct table *hints, struct text pack, struct text path)
{
    struct hint *hint = reach(hints, pack);
    while (path.length && !hint->is_whole)
        hint = reach(&hint->children, text_cut(&path, '/'));
    hint->is_whole = true;
    table_clear(&hint->children);
}
