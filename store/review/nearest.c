#include "store/review/nearest.h"

void nearest_init(struct nearest *nearest, const struct registry *registry)
{
    size_t count = NAME_SPACE_COUNT + registry->rules->by_number.count;
    *nearest = (struct nearest){ .registry = registry,
                                 .indexes = xcalloc(count, sizeof *nearest->indexes) };
    uv_mutex_init(&nearest->lock);
}

void nearest_clear(struct nearest *nearest)
{
    for (size_t i = 0; i < NAME_SPACE_COUNT + nearest->registry->rules->by_number.count; i++)
        list_clear(&nearest->indexes[i].names);
    free(nearest->indexes);
    table_clear(&nearest->answers);
    uv_mutex_destroy(&nearest->lock);
}

const char *nearest_find(struct nearest *nearest, struct name name)
{
    (void)nearest;
    (void)name;
    return NULL;
}
