#include "server/load/generation.h"

struct generation generation_new(const struct config *config)
{
    return (struct generation){ .config = shared_ref(config),
                                .runtime = runtime_new(NULL),
                                .registry = registry_new(config->rules) };
}

struct generation generation_share(const struct generation *generation)
{
    return (struct generation){ shared_ref(generation->config), shared_ref(generation->runtime),
                                shared_ref(generation->inventory),
                                shared_ref(generation->registry) };
}

void generation_clear(struct generation *generation)
{
    shared_unref(generation->config);
    shared_unref(generation->runtime);
    shared_unref(generation->inventory);
    shared_unref(generation->registry);
    *generation = (struct generation){ 0 };
}

static bool are_same_paths(const string_list *a, const string_list *b)
{
    bool are_same = a->count == b->count;
    for (size_t i = 0; are_same && i < a->count; i++)
        are_same = strcmp(a->items[i], b->items[i]) == 0;
    return are_same;
}

bool generation_has_transients(const struct generation *generation)
{
    const struct runtime *runtime = generation->runtime;
    return generation->inventory->memory.count || runtime->stores.count ||
           !are_same_paths(&runtime->packs.added, &runtime->lasting.added) ||
           !are_same_paths(&runtime->packs.removed, &runtime->lasting.removed);
}
