/* The groups are strongly connected components, found by Tarjan's search. */
#include "store/build/scene_graph.h"

typedef LIST(struct scene_node *) node_list;

struct search {
    struct scene_graph *graph;
    const struct registry *registry;
    node_list way; /* Not the call stack: it can be as long as the store. */
    node_list ungrouped;
    size_t visits;
};

static void node_clear(void *object)
{
    list_clear(&((struct scene_node *)object)->links);
}

static const struct definition *top_definition(const struct entry *entry)
{
    for (uint32_t i = entry->layer_count; i--;)
        if (!entry->layers[i].is_retired && !layer_is_patch(&entry->layers[i]))
            return entry->layers[i].definition;
    return NULL;
}

/* NULL if no file defines the scene. Accepts NULL. */
static struct scene_node *node_of(struct scene_graph *graph, const struct entry *entry)
{
    struct scene_node *node = entry ? table_find_like(&graph->nodes, &entry->item) : NULL;
    const struct definition *definition = entry && !node ? top_definition(entry) : NULL;
    if (definition) {
        node = table_adopt(&graph->nodes, item_new_like(sizeof *node, &entry->item, node_clear));
        node->definition = definition;
    }
    return node;
}

static struct scene_node *last_of(const node_list *nodes)
{
    return nodes->items[nodes->count - 1];
}

static bool add_link(void *context, const struct sub_scene *sub_scene)
{
    struct search *search = context;
    const struct store *store = &search->registry->stores[sub_scene->type->number];
    struct scene_node *from = last_of(&search->way);
    struct scene_node *to = node_of(search->graph, store_find(store, sub_scene->key));
    if (to)
        list_add(&from->links, (struct scene_link){ to, sub_scene->token });
    return true;
}

static void enter(struct search *search, struct scene_node *node)
{
    const struct definition *scene = node->definition;
    node->number = node->lowest_reached = ++search->visits;
    list_add(&search->way, node);
    list_add(&search->ungrouped, node);
    if (scene->type->format->each_sub_scene)
        scene->type->format->each_sub_scene(search->registry->rules, scene->type,
                                            text_of(scene->key), definition_body(scene), add_link,
                                            search);
}

static void leave(struct search *search, struct scene_node *node)
{
    search->way.count--;
    while (node->lowest_reached == node->number && !node->group)
        search->ungrouped.items[--search->ungrouped.count]->group = node;
}

static void group_from(struct search *search, struct scene_node *start)
{
    for (enter(search, start); search->way.count;) {
        struct scene_node *node = last_of(&search->way);
        if (node->links_followed == node->links.count) {
            leave(search, node);
            continue;
        }
        struct scene_node *next = node->links.items[node->links_followed].to;
        if (!next->number) {
            enter(search, next);
            continue;
        }
        if (!next->group && next->lowest_reached < node->lowest_reached)
            node->lowest_reached = next->lowest_reached;
        node->links_followed++;
    }
}

void scene_graph_build(struct scene_graph *graph, const struct registry *next,
                       const draft_list *drafts)
{
    struct search search = { .graph = graph, .registry = next };
    list_each (draft, drafts) {
        const struct format *format = next->stores[draft->id->store].type->format;
        struct scene_node *node =
            format && format->each_sub_scene ? node_of(graph, draft->entry) : NULL;
        if (node && !node->number)
            group_from(&search, node);
    }
    list_clear(&search.way);
    list_clear(&search.ungrouped);
}

void scene_graph_clear(struct scene_graph *graph)
{
    table_clear(&graph->nodes);
}

const struct scene_node *scene_graph_find(const struct scene_graph *graph,
                                          const struct definition *definition)
{
    const struct scene_node *node = table_find_like(&graph->nodes, &definition->id->item);
    return node && node->definition == definition ? node : NULL;
}
