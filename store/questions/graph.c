/* The edges of an asset are those of the text that its served value is made of: its own layer, what
 * that takes through `super`, and its patches. */
#include "codecs/base/fold.h"
#include "codecs/json/write.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"
#include "store/sets.h"

#define COMMON "Common/"

struct edge {
    const struct asset_id *target; /* Holds a reference. */
    const char *kind;
    const struct definition *written_in;
    const char *spelling; /* As written, where that is known. */
};

typedef LIST(struct edge) edge_list;

static const char *find_spelling(const struct layer *layer, const struct asset_id *id)
{
    list_each (problem, &layer->problems)
        if ((*problem)->code == PROBLEM_REF_MISSING &&
            fold_equal(text_of((*problem)->wanted), asset_id_folded_key(id)))
            return (*problem)->wanted;
    return NULL;
}

static void add_layer_edges(edge_list *edges, const struct layer *layer)
{
    const struct definition *definition = layer->definition;
    if (definition->parent_kind == PARENT_KEY &&
        (layer->resolved.has_parent || !definition->parent_is_implied))
        list_add(edges, (struct edge){ definition_parent_id(definition), "parent", definition,
                                       definition->parent_key });
    if (definition->parent_kind == PARENT_CONTAINER)
        list_add(edges, (struct edge){ shared_ref(definition->container->id), "parent", definition,
                                       definition->parent_key });
    for (uint32_t i = 0; !layer_is_patch(layer) && i < definition->child_count; i++)
        if (resolved_contains(&layer->resolved, &definition->children[i]))
            list_add(edges, (struct edge){ shared_ref(definition->children[i].id), "contains",
                                           definition, definition->children[i].key });
    list_each (id, &layer->mentions)
        list_add(edges, (struct edge){
                            shared_ref(*id), (*id)->store == NO_STORE ? "file" : "ref", definition,
                            (*id)->store == NO_STORE ? NULL : find_spelling(layer, *id) });
}

/* A failed layer counts too: it is what a modder is asking about. */
static void list_edges(edge_list *edges, const struct entry *entry)
{
    for (uint32_t i = entry->layer_count; i--;) {
        const struct layer *layer = &entry->layers[i];
        if (!layer_is_in_force(layer))
            continue;
        add_layer_edges(edges, layer);
        if (layer->resolved.value && !layer_is_patch(layer) &&
            layer->definition->parent_kind != PARENT_SUPER)
            break;
    }
}

static int compare_edges(const void *a, const void *b)
{
    const struct edge *left = a;
    const struct edge *right = b;
    int order = strcmp(left->kind, right->kind);
    if (!order)
        order = item_compare(&left->target, &right->target);
    return order ? order
                 : text_compare(text_of(left->written_in->source->file),
                                text_of(right->written_in->source->file));
}

static char *name_target(const struct registry *registry, const struct edge *edge, bool *is_missing)
{
    const struct asset_id *id = edge->target;
    if (id->store == NO_STORE) {
        *is_missing = !table_find_like(&registry->files, &id->item);
        return xformat(COMMON "%s", id->item.name.data);
    }
    const struct entry *entry = registry_find(registry, id);
    *is_missing = !entry_is_defined(entry);
    if (!*is_missing)
        return entry_address(entry);
    return xformat("%s:%s", registry->stores[id->store].type->name,
                   edge->spelling ? edge->spelling : asset_id_folded_key(id).data);
}

/* With `only`, the edges to that target, under the name of their source. */
static void put_edges(struct buffer *json, const struct registry *registry,
                      const struct entry *entry, const struct asset_id *only)
{
    edge_list edges = { 0 };
    list_edges(&edges, entry);
    list_sort(&edges, compare_edges);
    list_each (edge, &edges) {
        if ((edge != edges.items && compare_edges(edge, edge - 1) == 0) ||
            (only && !asset_id_equal(edge->target, only)))
            continue;
        bool is_missing = false;
        char *address = only ? entry_address(entry) : name_target(registry, edge, &is_missing);
        json_open(json, NULL, '{');
        json_put_string(json, "address", address);
        json_put_string(json, "kind", edge->kind);
        json_put_string(json, "pack", edge->written_in->source->pack->data);
        json_put_string(json, "file", edge->written_in->source->file);
        if (!only)
            json_put_bool(json, "missing", is_missing);
        buffer_add_char(json, '}');
        free(address);
    }
    list_each (edge, &edges)
        shared_unref(edge->target);
    list_clear(&edges);
}

bool ask_uses(const struct registry *registry, const struct text *arguments, size_t count,
              struct buffer *json, struct error *error)
{
    (void)count;
    const struct entry *entry;
    if (!find_asked(registry, arguments[0], &entry, error))
        return false;
    if (!entry_is_defined(entry))
        return report_not_served(registry, arguments[0], error);
    buffer_add_char(json, '[');
    put_edges(json, registry, entry, NULL);
    buffer_add_char(json, ']');
    return true;
}

static void add_members(struct table *users, const struct table *sets, const struct asset_id *id)
{
    sorted_set_each (const struct asset_id, user, sets_members(sets, &id->item))
        table_put(users, user);
}

static void find_users(struct table *users, const struct registry *registry,
                       const struct asset_id *id)
{
    add_members(users, id->store == NO_STORE ? &registry->file_users : &registry->referrers, id);
    if (id->store == NO_STORE)
        return;
    add_members(users, &registry->children, id);
    const struct entry *entry = registry_find(registry, id);
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct definition *definition = entry->layers[i].definition;
        if (definition->container)
            table_put(users, definition->container->id);
        for (uint32_t j = 0; j < definition->child_count; j++)
            table_put(users, definition->children[j].id);
    }
}

bool ask_used_by(const struct registry *registry, const struct text *arguments, size_t count,
                 struct buffer *json, struct error *error)
{
    (void)count;
    const struct store_type *type = NULL;
    struct text key;
    if (!text_starts_with(arguments[0], TEXT(COMMON)) &&
        !asset_address_parse(registry->rules, arguments[0], &type, &key, error))
        return false;
    struct asset_id *id =
        type ? asset_id_new(type, key) : asset_id_new_file(text_from(arguments[0], strlen(COMMON)));
    struct table users = { 0 };
    entry_list entries = { 0 };
    find_users(&users, registry, id);
    table_each (const struct asset_id, user, &users)
        if (registry_find(registry, user))
            list_add(&entries, registry_find(registry, user));
    list_sort(&entries, item_compare);
    bool ok = entries.count || !type || registry_find(registry, id) ||
              report_not_served(registry, arguments[0], error);
    buffer_add_char(json, '[');
    list_each (entry, &entries)
        put_edges(json, registry, *entry, id);
    buffer_add_char(json, ']');
    list_clear(&entries);
    table_clear(&users);
    shared_unref(id);
    return ok;
}
