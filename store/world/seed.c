#include "store/world/seed.h"

enum {
    ENTITY_OVERHEAD_BYTES = 256,
    COMPONENT_OVERHEAD_BYTES = 128,
};

static void component_clear(void *object)
{
    shared_unref(((struct component *)object)->value);
}

struct component *component_new(struct text type, const struct blob *value)
{
    struct component *component = item_new(sizeof *component, type, component_clear);
    component->value = value;
    return component;
}

size_t component_bytes(const struct component *component)
{
    return component
               ? COMPONENT_OVERHEAD_BYTES + component->item.name.length + component->value->length
               : 0;
}

static size_t index_of(const component_list *components, struct text type)
{
    size_t at = 0;
    while (at < components->count && !text_equal(components->items[at]->item.name, type))
        at++;
    return at;
}

const struct component *components_find(const component_list *components, struct text type)
{
    size_t at = index_of(components, type);
    return at < components->count ? components->items[at] : NULL;
}

void components_put(component_list *components, const struct component *component)
{
    size_t at = index_of(components, component->item.name);
    if (at == components->count)
        list_add(components, NULL);
    shared_unref(components->items[at]);
    components->items[at] = component;
}

void components_remove(component_list *components, struct text type)
{
    size_t at = index_of(components, type);
    if (at == components->count)
        return;
    shared_unref(components->items[at]);
    memmove(components->items + at, components->items + at + 1,
            (--components->count - at) * sizeof *components->items);
}

size_t seed_bytes(const struct seed *seed)
{
    size_t bytes = ENTITY_OVERHEAD_BYTES + blob_text(seed->name).length;
    list_each (component, &seed->components)
        bytes += component_bytes(*component);
    return bytes;
}

void seed_clear(struct seed *seed)
{
    shared_unref(seed->name);
    shared_list_clear(&seed->components);
    *seed = (struct seed){ 0 };
}
