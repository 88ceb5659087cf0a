#include "store/world/query.h"

#include "store/sets.h"

void filter_clear(struct filter *filter)
{
    string_list_clear(&filter->with);
    string_list_clear(&filter->without);
    free(filter->name);
}

static bool passes(const struct entity *entity, const struct filter *filter)
{
    list_each (type, &filter->with)
        if (!components_find(&entity->seed.components, text_of(*type)))
            return false;
    list_each (type, &filter->without)
        if (components_find(&entity->seed.components, text_of(*type)))
            return false;
    return (entity->is_active || filter->takes_disabled) &&
           (!filter->name || text_equal(blob_text(entity->seed.name), text_of(filter->name)));
}

void world_select(const struct world *world, const struct filter *filter, entity_list *out)
{
    if (!world)
        return;
    const struct sorted_set *fewest = NULL;
    list_each (type, &filter->with) {
        struct item name = item_probe(text_of(*type));
        const struct sorted_set *holders = sets_members(&world->holders, &name);
        fewest = !fewest || holders->count < fewest->count ? holders : fewest;
    }
    if (fewest) {
        sorted_set_each (struct entity, entity, fewest)
            if (passes(entity, filter))
                list_add(out, entity);
        return;
    }
    table_each (struct entity, entity, &world->entities)
        if (passes(entity, filter))
            list_add(out, entity);
    list_sort(out, item_compare);
}

void query_open(struct open_query *query, const struct world *world, const struct filter *filter)
{
    string_list_append(&query->types, &filter->with);
    world_select(world, filter, &query->entities);
    list_each (entity, &query->entities)
        (*entity)->readers++;
}

size_t query_bytes(const struct open_query *query)
{
    return query->entities.capacity * sizeof *query->entities.items;
}

bool query_reads(const struct open_query *query, const struct entity *entity, struct text type)
{
    list_each (read, &query->types)
        if (text_equal(text_of(*read), type))
            return query->entities.count &&
                   bsearch(&entity, query->entities.items, query->entities.count, sizeof entity,
                           item_compare);
    return false;
}

void query_close(struct open_query *query)
{
    list_each (entity, &query->entities)
        (*entity)->readers--;
    list_clear(&query->entities);
    string_list_clear(&query->types);
}
