#include "store/world/world.h"

#include "codecs/base/word.h"
#include "codecs/json/write.h"
#include "store/sets.h"

enum {
    WORLD_OVERHEAD_BYTES = 512
};

static void drop_entities(struct world *world)
{
    table_each (const struct entity, entity, &world->entities)
        *world->bytes -= seed_bytes(&entity->seed);
    table_clear(&world->holders);
    table_clear(&world->entities);
}

static void world_clear(void *object)
{
    struct world *world = object;
    drop_entities(world);
    table_clear(&world->queries);
    *world->bytes -= WORLD_OVERHEAD_BYTES;
}

struct world *world_new(struct text name, atomic_size_t *bytes)
{
    struct world *world = item_new(sizeof *world, name, world_clear);
    world->top.is_active = true;
    world->bytes = bytes;
    *bytes += WORLD_OVERHEAD_BYTES;
    return world;
}

void world_drop(struct world *world)
{
    drop_entities(world);
    world->top.first_child = world->top.last_child = NULL;
    world->exists = false;
}

/* Writes an entity's name in tables and sets: its id, highest byte first. */
static struct text write_id(char name[sizeof(uint64_t)], uint64_t id)
{
    word_store(name, __builtin_bswap64(id));
    return (struct text){ name, sizeof id };
}

struct entity *world_find(const struct world *world, uint64_t id)
{
    char name[sizeof id];
    return table_find(&world->entities, write_id(name, id));
}

struct entity *entity_after(const struct entity *entity, const struct entity *root)
{
    while (entity != root && !entity->next)
        entity = entity->parent;
    return entity == root ? NULL : entity->next;
}

struct entity *entity_next(const struct entity *entity, const struct entity *root)
{
    return entity->first_child ? entity->first_child : entity_after(entity, root);
}

bool entity_is_inside(const struct entity *entity, const struct entity *outer)
{
    while (entity && entity != outer)
        entity = entity->parent;
    return entity != NULL;
}

static void update_activity(struct entity *root)
{
    for (struct entity *entity = root; entity;) {
        bool was_active = entity->is_active;
        entity->is_active = entity->parent->is_active && !entity->seed.is_disabled;
        entity = entity->is_active == was_active ? entity_after(entity, root)
                                                 : entity_next(entity, root);
    }
}

static void attach(struct entity *entity, struct entity *parent)
{
    entity->parent = parent;
    entity->previous = parent->last_child;
    entity->next = NULL;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = entity;
    parent->last_child = entity;
    update_activity(entity);
}

static void detach(struct entity *entity)
{
    *(entity->previous ? &entity->previous->next : &entity->parent->first_child) = entity->next;
    *(entity->next ? &entity->next->previous : &entity->parent->last_child) = entity->previous;
}

void entity_move(struct entity *entity, struct entity *parent)
{
    detach(entity);
    attach(entity, parent);
}

void entity_set_disabled(struct entity *entity, bool is_disabled)
{
    entity->seed.is_disabled = is_disabled;
    update_activity(entity);
}

static void index_holder(struct world *world, const struct entity *entity,
                         const struct component *component)
{
    if (sets_add_to_existing(&world->holders, &component->item, entity))
        return;
    /* A set keeps its name alive, and must not keep a value with it. */
    struct item *name = item_new(sizeof *name, component->item.name, NULL);
    sets_add(&world->holders, name, entity);
    shared_unref(name);
}

/* Returns the entity's bytes. */
static size_t measure(struct world *world, const struct entity *entity)
{
    size_t bytes = seed_bytes(&entity->seed);
    world->largest_bytes = bytes > world->largest_bytes ? bytes : world->largest_bytes;
    return bytes;
}

/* Takes over the reference. */
static void enter(struct world *world, struct entity *entity)
{
    table_adopt(&world->entities, entity);
    *world->bytes += measure(world, entity);
    list_each (component, &entity->seed.components)
        index_holder(world, entity, *component);
}

static void entity_clear(void *object)
{
    seed_clear(&((struct entity *)object)->seed);
}

struct entity *world_spawn(struct world *world, uint64_t id, struct entity *parent,
                           struct seed *seed)
{
    char name[sizeof id];
    struct entity *entity = item_new(sizeof *entity, write_id(name, id), entity_clear);
    entity->id = id;
    entity->seed = *seed;
    *seed = (struct seed){ 0 };
    attach(entity, parent);
    enter(world, entity);
    world->exists = true;
    return entity;
}

static void despawn_leaf(struct world *world, struct entity *entity)
{
    detach(entity);
    *world->bytes -= seed_bytes(&entity->seed);
    list_each (component, &entity->seed.components)
        sets_remove(&world->holders, &(*component)->item, &entity->item);
    table_remove(&world->entities, &entity->item);
}

size_t world_despawn(struct world *world, struct entity *entity)
{
    size_t count = 0;
    for (const struct entity *outside = entity->parent; entity != outside; count++) {
        while (entity->first_child)
            entity = entity->first_child;
        struct entity *parent = entity->parent;
        despawn_leaf(world, entity);
        entity = parent;
    }
    return count;
}

bool entity_is_spared(const struct entity *entity)
{
    return components_find(&entity->seed.components, TEXT("Persistent")) ||
           components_find(&entity->seed.components, TEXT("EditorOnly"));
}

void world_sweep(struct world *world)
{
    LIST(struct entity *) spared = { 0 };
    for (struct entity *entity = world->top.first_child; entity;) {
        bool is_spared = entity_is_spared(entity);
        if (is_spared)
            list_add(&spared, entity);
        entity = (is_spared ? entity_after : entity_next)(entity, &world->top);
    }
    /* Quicker than taking most of the entities out of the tables one by one. */
    struct world old = { .entities = world->entities,
                         .holders = world->holders,
                         .bytes = world->bytes };
    world->entities = world->holders = (struct table){ 0 };
    world->top.first_child = world->top.last_child = NULL;
    list_each (root, &spared) {
        attach(*root, &world->top);
        for (struct entity *entity = *root; entity; entity = entity_next(entity, *root))
            enter(world, shared_ref(entity));
    }
    drop_entities(&old);
    list_clear(&spared);
}

void world_put_component(struct world *world, struct entity *entity,
                         const struct component *component)
{
    const struct component *old = components_find(&entity->seed.components, component->item.name);
    *world->bytes += component_bytes(component) - component_bytes(old);
    if (!old)
        index_holder(world, entity, component);
    components_put(&entity->seed.components, component);
    measure(world, entity);
}

void world_remove_component(struct world *world, struct entity *entity, struct text type)
{
    const struct component *old = components_find(&entity->seed.components, type);
    if (!old)
        return;
    *world->bytes -= component_bytes(old);
    sets_remove(&world->holders, &old->item, &entity->item);
    components_remove(&entity->seed.components, type);
}

void entity_put_identity(struct buffer *json, const struct entity *entity)
{
    json_put_integer(json, "id", (int64_t)entity->id);
    json_put_json(json, "name", blob_text(entity->seed.name));
}
