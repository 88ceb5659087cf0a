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
