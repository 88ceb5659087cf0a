#include "store/world/needs.h"

#include "codecs/asset/merge.h"
#include "codecs/json/scan.h"
#include "codecs/media/media_path.h"
#include "codecs/scene/scene.h"

struct collector {
    const struct registry *registry;
    struct needs *needs;
    entry_list scenes;
    struct table seen;
};

static void add_scene(struct collector *collector, const struct entry *scene)
{
    if (!scene || !scene->served || table_find_like(&collector->seen, &scene->item))
        return;
    table_put(&collector->seen, scene);
    list_add(&collector->scenes, scene);
}

static void add_mention(struct collector *collector, const struct field_rule *rule,
                        struct text path)
{
    if (rule->role == ROLE_FILE) {
        struct text file = rule->is_of_scene ? media_path_in_scene(path) : path;
        bool keeps_sub_asset = file.length == path.length || path.data[file.length] == ':';
        if (media_path_is_valid(file) && text_is_plain(path, MAX_MEDIA_PATH_BYTES))
            list_add(&collector->needs->paths, text_copy(keeps_sub_asset ? path : file));
    } else if (rule->is_of_scene) {
        struct scene_name name = scene_locate(collector->registry->rules, rule->target, path);
        add_scene(collector, store_find(&collector->registry->stores[name.type->number], name.key));
    }
}

static void needs_clear(void *object)
{
    string_list_clear(&((struct needs *)object)->paths);
}

struct needs *needs_new(const struct registry *registry, const struct entry *scene)
{
    struct collector collector = { registry, shared_new(sizeof(struct needs), needs_clear) };
    struct merge merge = { 0 };
    struct buffer path = { 0 };
    add_scene(&collector, scene);
    for (size_t i = 0; i < collector.scenes.count; i++) {
        /* As if the served value were one file, since a layer knows only its own mentions. */
        const struct entry *next = collector.scenes.items[i];
        merge_run(&merge,
                  &(struct definition){ .type = registry->stores[next->id->store].type,
                                        .body = next->value },
                  NO_TEXT, NO_TEXT);
        list_each (mention, &merge.mentions) {
            if (!mention->rule || !is_json_string(mention->token))
                continue;
            path.length = 0;
            json_unescape(&path, json_unquote(mention->token));
            add_mention(&collector, mention->rule, buffer_text(&path));
        }
    }
    string_list_sort(&collector.needs->paths);
    buffer_clear(&path);
    merge_clear(&merge);
    list_clear(&collector.scenes);
    table_clear(&collector.seen);
    return collector.needs;
}
