/* Finds a scene that is a sub-scene of itself. It follows what the top file of each scene says, and
 * not what they resolve to, so the outcome does not depend on the order of resolving. A cycle that
 * only inheritance or a patch closes is found when the scene is expanded. */
#include "store/build/evaluate.h"

enum {
    NAMES_SHOWN = 8
};

/* Breadth first, so that the cycle reported is the shortest. */
struct stop {
    const struct definition *scene;
    size_t previous;
    struct text path; /* In the scene before. */
};

struct search {
    const struct registry *registry;
    LIST(struct stop) stops;
    size_t current;
    struct table seen;
};

static const struct definition *top_definition(const struct entry *entry)
{
    for (uint32_t i = entry ? entry->layer_count : 0; i--;)
        if (!entry->layers[i].is_retired && !layer_is_patch(&entry->layers[i]))
            return entry->layers[i].definition;
    return NULL;
}

/* Returns false on coming back to the start. */
static bool follow(void *context, const struct sub_scene *sub_scene)
{
    struct search *search = context;
    const struct store *store = &search->registry->stores[sub_scene->type->number];
    const struct definition *next = top_definition(store_find(store, sub_scene->key));
    if (next && !table_find_like(&search->seen, &next->id->item)) {
        table_put(&search->seen, next->id);
        list_add(&search->stops, (struct stop){ next, search->current, sub_scene->token });
    }
    return next != search->stops.items[0].scene;
}

static struct problem *describe(const struct search *search)
{
    const struct stop *stops = search->stops.items;
    LIST(const struct stop *) way = { 0 };
    struct buffer names = { 0 };
    const struct stop *first = &stops[search->stops.count - 1];
    for (list_add(&way, first); first->previous; list_add(&way, first))
        first = &stops[first->previous];
    for (size_t i = 0; i < way.count && i < NAMES_SHOWN; i++)
        buffer_format(&names, " -> %s", way.items[way.count - 1 - i]->scene->key);
    struct problem *problem =
        definition_problem(stops->scene, PROBLEM_SCENE_CYCLE, first->path.data, NULL,
                           "the scene contains itself: %s%s%s", stops->scene->key,
                           buffer_string(&names), way.count > NAMES_SHOWN ? " -> ..." : "");
    buffer_clear(&names);
    list_clear(&way);
    return problem;
}

const struct problem *sub_scenes_check(const struct evaluation *evaluation)
{
    const struct registry *registry = evaluation->registry;
    struct layer *layer = evaluation->layer;
    const struct format *format = layer->definition->type->format;
    if (!format->each_sub_scene || layer->definition != top_definition(evaluation->entry))
        return NULL;
    struct search search = { registry };
    struct problem *problem = NULL;
    list_add(&search.stops, (struct stop){ layer->definition });
    for (; !problem && search.current < search.stops.count; search.current++) {
        const struct definition *scene = search.stops.items[search.current].scene;
        if (!format->each_sub_scene(registry->rules, scene->type, text_of(scene->key), scene->body,
                                    follow, &search))
            list_add(&layer->problems, problem = describe(&search));
    }
    list_clear(&search.stops);
    table_clear(&search.seen);
    return problem;
}
