/* What an entity is made of, before it has an id or a world. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/table.h"

#define MAX_COMPONENTS 1000

/* It never changes, and a write replaces it. */
struct component {
    struct item item; /* By the name of its type. */
    const struct blob *value;
};

typedef LIST(const struct component *) component_list;

/* Takes over the reference to the value. */
struct component *component_new(struct text type, const struct blob *value);
/* About the memory that it takes, here and in its world's index. 0 for NULL. */
size_t component_bytes(const struct component *component);
/* NULL if there is none. */
const struct component *components_find(const component_list *components, struct text type);
/* Takes over the reference, and replaces any of its type. */
void components_put(component_list *components, const struct component *component);
void components_remove(component_list *components, struct text type);

struct seed {
    const struct blob *name; /* As JSON. NULL for none. */
    bool is_disabled;
    component_list components;
};

size_t seed_bytes(const struct seed *seed);
void seed_clear(struct seed *seed);
