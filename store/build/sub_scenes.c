/* Reports a scene that is a sub-scene of itself. A cycle that only inheritance or a patch closes is
 * not in the graph, and is found when the scene is expanded. */
#include "store/build/evaluate.h"

enum {
    NAMES_SHOWN = 8,
    /* Each scene on a cycle looks for its own way round, so each looks only so far. */
    MAX_LINKS_TRIED = 64,
};

/* Breadth first, so that the cycle reported is the shortest. */
struct stop {
    const struct scene_node *scene;
    size_t previous;
    struct text path; /* In the scene before. */
};

typedef LIST(struct stop) stop_list;

static bool has_reached(const stop_list *stops, const struct scene_node *scene)
{
    for (size_t i = 1; i < stops->count; i++)
        if (stops->items[i].scene == scene)
            return true;
    return false;
}

/* Adds stops in the group of the first. Returns whether the last is the first again. */
static bool go_round(stop_list *stops)
{
    const struct scene_node *start = stops->items[0].scene;
    size_t tried = 0;
    for (size_t current = 0; current < stops->count; current++) {
        const struct scene_node *scene = stops->items[current].scene;
        list_each (link, &scene->links) {
            if (stops->count > 1 && ++tried > MAX_LINKS_TRIED)
                return false;
            if (link->to->group == start->group && !has_reached(stops, link->to))
                list_add(stops, (struct stop){ link->to, current, link->path });
            if (link->to == start)
                return true;
        }
    }
    return false;
}

/* The way to the last stop, which leads on to the first if it is not that. */
static struct problem *describe(const stop_list *stops, bool is_whole)
{
    const struct definition *scene = stops->items[0].scene->definition;
    LIST(const struct stop *) way = { 0 };
    struct buffer names = { 0 };
    const struct stop *first = &stops->items[stops->count - 1];
    for (list_add(&way, first); first->previous; list_add(&way, first))
        first = &stops->items[first->previous];
    for (size_t i = 0; i < way.count && i < NAMES_SHOWN; i++)
        buffer_format(&names, " -> %s", way.items[way.count - 1 - i]->scene->definition->key);
    struct problem *problem = definition_problem(
        scene, PROBLEM_SCENE_CYCLE, first->path.data, NULL, "the scene contains itself: %s%s%s",
        scene->key, buffer_string(&names), way.count > NAMES_SHOWN || !is_whole ? " -> ..." : "");
    buffer_clear(&names);
    list_clear(&way);
    return problem;
}

const struct problem *sub_scenes_check(const struct evaluation *evaluation)
{
    struct layer *layer = evaluation->layer;
    const struct scene_node *scene = scene_graph_find(evaluation->scenes, layer->definition);
    if (!scene)
        return NULL;
    stop_list stops = { 0 };
    list_add(&stops, (struct stop){ .scene = scene });
    bool is_whole = go_round(&stops);
    struct problem *problem = stops.count > 1 ? describe(&stops, is_whole) : NULL;
    if (problem)
        layer_add_problem(layer, problem);
    list_clear(&stops);
    return problem;
}
