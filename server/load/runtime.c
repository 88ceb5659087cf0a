#include "server/load/runtime.h"

#include "codecs/base/fold.h"

static void store_clear(struct added_store *store)
{
    free(store->name);
    free(store->definition);
}

static void runtime_clear(void *object)
{
    struct runtime *runtime = object;
    string_list_clear(&runtime->packs.added);
    string_list_clear(&runtime->packs.removed);
    free(runtime->packs.trial);
    list_each (store, &runtime->stores)
        store_clear(store);
    list_clear(&runtime->stores);
}

struct runtime *runtime_new(const struct runtime *old)
{
    struct runtime *runtime = shared_new(sizeof *runtime, runtime_clear);
    if (!old)
        return runtime;
    string_list_append(&runtime->packs.added, &old->packs.added);
    string_list_append(&runtime->packs.removed, &old->packs.removed);
    list_each (store, &old->stores)
        list_add(&runtime->stores,
                 (struct added_store){ xstrdup(store->name), xstrdup(store->definition) });
    return runtime;
}

const struct added_store *runtime_find_store(const struct runtime *runtime, struct text name)
{
    list_each (store, &runtime->stores)
        if (fold_equal(text_of(store->name), name))
            return store;
    return NULL;
}

void runtime_set_store(struct runtime *runtime, struct text name, struct text definition)
{
    struct added_store *store = (struct added_store *)runtime_find_store(runtime, name);
    if (store && definition.data) {
        string_replace(&store->definition, text_copy(definition));
    } else if (definition.data) {
        list_add(&runtime->stores, (struct added_store){ text_copy(name), text_copy(definition) });
    } else if (store) {
        store_clear(store);
        runtime->stores.count--;
        memmove(store, store + 1,
                (size_t)(runtime->stores.items + runtime->stores.count - store) * sizeof *store);
    }
}
