#include "store/world/universe.h"

enum {
    RESOURCE_OVERHEAD_BYTES = 256
};

void universe_clear(struct universe *universe)
{
    universe_expire(universe, UINT64_MAX);
    list_clear(&universe->queries);
    table_clear(&universe->worlds);
    table_clear(&universe->resources);
}

bool universe_has_room(const struct universe *universe, size_t added, size_t freed, size_t limit,
                       struct error *error)
{
    return added <= freed || universe->bytes + added - freed <= limit ||
           error_set(error,
                     "limit: worlds and resources would exceed %zu bytes (limits.world_bytes)",
                     limit);
}

struct world *universe_reach_world(struct universe *universe, struct text name)
{
    struct world *world = table_find(&universe->worlds, name);
    return world ? world : table_adopt(&universe->worlds, world_new(name, &universe->bytes));
}

static void resource_clear(void *object)
{
    struct resource *resource = object;
    free(resource->type);
    shared_unref(resource->value);
}

size_t resource_bytes(struct text name, const struct blob *value)
{
    return value ? RESOURCE_OVERHEAD_BYTES + name.length + value->length : 0;
}

void universe_set_resource(struct universe *universe, struct text name, const char *type,
                           const struct blob *value)
{
    struct resource *resource = item_new(sizeof *resource, name, resource_clear);
    const struct resource *old = table_find_like(&universe->resources, &resource->item);
    resource->type = xstrdup(type);
    resource->value = value;
    universe->bytes += resource_bytes(name, value) - resource_bytes(name, old ? old->value : NULL);
    if (value)
        table_put(&universe->resources, resource);
    else
        table_remove(&universe->resources, &resource->item);
    shared_unref(resource);
}

void universe_add_query(struct universe *universe, struct open_query query)
{
    universe->bytes += query_bytes(&query);
    list_add(&universe->queries, query);
}

struct open_query *universe_find_query(const struct universe *universe, uint64_t id)
{
    list_each (query, &universe->queries)
        if (query->id == id)
            return query;
    return NULL;
}

void universe_close_query(struct universe *universe, struct open_query *query)
{
    universe->bytes -= query_bytes(query);
    query_close(query);
    *query = universe->queries.items[--universe->queries.count];
}

void universe_expire(struct universe *universe, uint64_t now)
{
    for (size_t i = universe->queries.count; i--;)
        if (universe->queries.items[i].ends_ms <= now)
            universe_close_query(universe, &universe->queries.items[i]);
}

bool universe_is_unlocked(const struct universe *universe, const struct entity *entity,
                          struct text type, struct error *error)
{
    for (size_t i = 0; entity->readers && i < universe->queries.count; i++)
        if (query_reads(&universe->queries.items[i], entity, type))
            return error_set_kind(
                error, ERROR_LOCKED,
                "the open query %llu is reading the %.*s of entity %llu; close it first",
                (unsigned long long)universe->queries.items[i].id, TEXT_SHOWN(type),
                (unsigned long long)entity->id);
    return true;
}
