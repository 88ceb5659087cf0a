#include "store/world/query.h"

#include "codecs/json/write.h"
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

/* The holders of the filter's rarest component. NULL if it names none. */
static const struct sorted_set *find_candidates(const struct world *world,
                                                const struct filter *filter)
{
    const struct sorted_set *fewest = NULL;
    list_each (type, &filter->with) {
        struct item name = item_probe(text_of(*type));
        const struct sorted_set *holders = sets_members(&world->holders, &name);
        fewest = !fewest || holders->count < fewest->count ? holders : fewest;
    }
    return fewest;
}

size_t world_count_candidates(const struct world *world, const struct filter *filter)
{
    const struct sorted_set *candidates = find_candidates(world, filter);
    return candidates ? candidates->count : world->entities.count;
}

void world_select(const struct world *world, const struct filter *filter, entity_list *out)
{
    const struct sorted_set *candidates = find_candidates(world, filter);
    if (candidates) {
        sorted_set_each (struct entity, entity, candidates)
            if (passes(entity, filter))
                list_add(out, entity);
        return;
    }
    table_each (struct entity, entity, &world->entities)
        if (passes(entity, filter))
            list_add(out, entity);
    list_sort(out, item_compare);
}

static void query_clear(void *object)
{
    struct open_query *query = object;
    string_list_clear(&query->types);
    string_list_clear(&query->locked_types);
    list_clear(&query->rows);
    buffer_clear(&query->json);
    free(query->owner);
}

static void add_row(struct open_query *query, const struct entity *entity)
{
    struct buffer *json = &query->json;
    buffer_add_string(json, query->rows.count ? ",{" : "{");
    entity_put_identity(json, entity);
    json_open(json, "components", '{');
    list_each (type, &query->types)
        json_put_json(json, *type,
                      blob_text(components_find(&entity->seed.components, text_of(*type))->value));
    buffer_add_string(json, "}}");
    list_add(&query->rows, ((struct query_row){ entity->id, json->length }));
}

struct open_query *query_open(uint64_t id, const struct world *world, const struct filter *filter,
                              const string_list *locked_types, size_t max_bytes)
{
    struct open_query *query =
        item_new(sizeof *query, (struct text){ (const char *)&id, sizeof id }, query_clear);
    entity_list found = { 0 };
    query->id = id;
    string_list_append(&query->types, &filter->with);
    string_list_append(&query->locked_types, locked_types);
    world_select(world, filter, &found);
    for (size_t i = 0; i < found.count && query_bytes(query) <= max_bytes; i++) {
        found.items[i]->was_locked |= locked_types->count > 0;
        add_row(query, found.items[i]);
    }
    list_clear(&found);
    if (query_bytes(query) <= max_bytes)
        return query;
    shared_unref(query);
    return NULL;
}

size_t query_bytes(const struct open_query *query)
{
    return query->json.length + query->rows.count * sizeof *query->rows.items;
}

struct text query_take_rows(struct open_query *query, size_t count, size_t max_bytes)
{
    if (query->next == query->rows.count)
        return TEXT("");
    size_t start = query->next ? query->rows.items[query->next - 1].end + 1 : 0;
    size_t end = start;
    for (; count && query->next < query->rows.count && end - start < max_bytes; count--)
        end = query->rows.items[query->next++].end;
    return (struct text){ query->json.data + start, end - start };
}

static int compare_rows(const void *a, const void *b)
{
    return COMPARE(((const struct query_row *)a)->entity, ((const struct query_row *)b)->entity);
}

static bool locks(const struct open_query *query, const struct entity *entity, struct text type)
{
    list_each (locked, &query->locked_types)
        if (text_equal(text_of(*locked), type))
            return query->rows.count &&
                   bsearch(&(struct query_row){ entity->id }, query->rows.items, query->rows.count,
                           sizeof *query->rows.items, compare_rows);
    return false;
}

bool world_is_unlocked(const struct world *world, const struct entity *entity, struct text type,
                       struct error *error)
{
    if (!entity->was_locked)
        return true;
    table_each (const struct open_query, query, &world->queries)
        if (locks(query, entity, type))
            return error_set_kind(
                error, ERROR_LOCKED,
                "the open query %llu is reading the %.*s of entity %llu; close it first",
                (unsigned long long)query->id, TEXT_SHOWN(type), (unsigned long long)entity->id);
    return true;
}
