/* All that differs between the formats of asset files. A store's extension selects its format.
 *
 *     Scene: {path: Scenes, extension: .hvescn}     YAML, checked as a scene
 *     Block: {path: Blocks}                         JSON, as is any extension that has no format
 *
 * Every format decodes to canonical JSON, so layers, patches and lookups work alike for all. A
 * patch file is JSON in every store. */
#pragma once

#include "codecs/json/decode.h"
#include "codecs/schema/schema.h"

struct ruleset;
struct store_type;

/* A scene that another takes in whole. */
struct sub_scene {
    const struct store_type *type;
    struct text key;
    struct text token; /* The part of the value that names it. */
};

/* Returns whether to go on. The key is borrowed for the call. */
typedef bool sub_scene_visitor(void *context, const struct sub_scene *sub_scene);

struct format {
    const char *extension;
    const char *language; /* As editors call it. They apply a JSON schema only to "json". */
    /* Adds what it finds to `problems`. On failure the last of them is the cause. */
    bool (*decode)(struct text bytes, struct json_dialect dialect, struct place place,
                   struct json_document *out, problem_list *problems);

    /* The rest may be left out. */

    const char *importer; /* The name of the one that takes such a file under Common/. */
    bool holds_scenes;    /* Its assets can be loaded into a world. */
    /* Adds the field rules that the format implies, once the configuration has been read. */
    void (*prepare)(const struct ruleset *rules, struct store_type *store);
    /* Checks a resolved value, besides the store's schema. */
    void (*check)(const struct ruleset *rules, struct text value, violation_list *violations);
    /* Lets a build find a scene that contains itself. Returns false as soon as `visit` does. */
    bool (*each_sub_scene)(const struct ruleset *rules, const struct store_type *store,
                           struct text key, struct text value, sub_scene_visitor *visit,
                           void *context);
};
