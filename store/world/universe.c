#include "store/world/universe.h"

enum {
    RESOURCE_OVERHEAD_BYTES = 256
};

void universe_clear(struct universe *universe)
{
    table_clear(&universe->queries);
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

struct world *universe_enter_world(struct universe *universe, struct text name)
{
    struct world *world = shared_ref(table_find(&universe->worlds, name));
    world = world ? world : world_new(name, &universe->bytes);
    world->queries = table_share(&universe->queries);
    return world;
}

void universe_leave_world(struct universe *universe, struct world *world)
{
    table_clear(&world->queries);
    world->listed_count = world->entities.count;
    bool is_kept = table_find_like(&universe->worlds, &world->item) != NULL;
    if (world->exists && !is_kept)
        table_put(&universe->worlds, world);
    else if (!world->exists && is_kept)
        table_remove(&universe->worlds, &world->item);
    shared_unref(world);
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

static void expect_expiry(struct universe *universe, const struct open_query *query)
{
    if (query->ends_ms < universe->next_expiry_ms)
        universe->next_expiry_ms = query->ends_ms;
}

void universe_add_query(struct universe *universe, struct open_query *query)
{
    table_put(&universe->queries, query);
    expect_expiry(universe, query);
}

struct open_query *universe_find_query(const struct universe *universe, uint64_t id)
{
    return table_find(&universe->queries, (struct text){ (const char *)&id, sizeof id });
}

void universe_close_query(struct universe *universe, struct open_query *query)
{
    table_remove(&universe->queries, &query->item);
}

void universe_expire(struct universe *universe, uint64_t now)
{
    if (now < universe->next_expiry_ms)
        return;
    struct table all = table_share(&universe->queries);
    universe->next_expiry_ms = UINT64_MAX;
    table_each (struct open_query, query, &all) {
        if (query->ends_ms <= now)
            universe_close_query(universe, query);
        else
            expect_expiry(universe, query);
    }
    table_clear(&all);
}
