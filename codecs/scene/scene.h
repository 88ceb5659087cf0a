/* A scene, as the JSON that its YAML gives.
 *
 *     {"scene":{"entities":[{"name":"Inn","components":{"SceneRoot":{"scene_path":"Scenes/House.hvescn"}}}]}}
 *
 * Inn gets the entities of the sub-scene House. Had that path been empty or the scene's own, this
 * first entry would be the scene's own root, as the Helios editor saves it. */
#pragma once

#include "codecs/json/outline.h"
#include "codecs/model/ruleset.h"

#define SCENE_EXTENSION ".hvescn"
#define SCENE_FORMAT 1
#define MAX_SUB_SCENE_DEPTH 64

static inline bool store_holds_scenes(const struct store_type *type)
{
    return type->format && type->format->holds_scenes;
}

/* YAML, or a .hlasset that holds it. Of the dialect, only the depth applies. */
bool scene_decode(struct text bytes, struct json_dialect dialect, struct place place,
                  struct json_document *out, problem_list *problems);
/* Adds the field rules for the paths in components. */
void scene_prepare_store(const struct ruleset *rules, struct store_type *store);
/* Checks its shape, and with `rules` each component against its type. Adds the first few dozen
 * errors, and as many warnings. */
void scene_check(const struct ruleset *rules, struct text scene, violation_list *violations);
/* Of the scene that has this key in `store`. Returns false as soon as `visit` does. */
bool scene_each_sub_scene(const struct ruleset *rules, const struct store_type *store,
                          struct text key, struct text scene, sub_scene_visitor *visit,
                          void *context);

struct scene_name {
    const struct store_type *type;
    struct text key;
};

/* The scene that a scene_path means in a scene of the store `from`. The key is part of `path`. */
struct scene_name scene_locate(const struct ruleset *rules, const struct store_type *from,
                               struct text path);
/* A path that means this scene anywhere, for the caller to free. */
char *scene_path_of(const struct ruleset *rules, struct scene_name scene);

/* Each is JSON, and none if it is not given. */
struct scene_entry {
    struct text name;
    struct text components;
    struct text children;
    struct text expanded_from;
    struct text sub_scene; /* Its scene_path, if that is to be expanded. */
    bool is_disabled;
};

struct text scene_entities(struct text scene);
/* The outline may be NULL. */
struct scene_entry scene_entry_read(const json_outline *outline, struct text entry);
/* For the first entry of the scene `own`. */
bool scene_entry_is_own_root(const struct scene_entry *entry, const struct ruleset *rules,
                             struct scene_name own);
