/* Lists the files that a scene needs. */
#include "codecs/media/media_path.h"
#include "store/questions/links.h"
#include "store/world/scenes.h"

struct collector {
    const struct registry *registry;
    struct scene_files *files;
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

static void add_link(void *context, const struct link *link)
{
    struct collector *collector = context;
    if (!link->store && media_path_is_valid(link->name) &&
        text_is_plain(link->written, MAX_MEDIA_PATH_BYTES)) {
        bool names_sub_asset =
            text_starts_with(text_from(link->written, link->name.length), TEXT(":"));
        list_add(&collector->files->paths, text_copy(names_sub_asset ? link->written : link->name));
    } else if (link->store && link->rule->is_of_scene) {
        add_scene(collector,
                  store_find(&collector->registry->stores[link->store->number], link->name));
    }
}

static void scene_files_clear(void *object)
{
    string_list_clear(&((struct scene_files *)object)->paths);
}

struct scene_files *scene_files_new(const struct registry *registry, const struct entry *scene)
{
    struct collector collector = { registry,
                                   shared_new(sizeof(struct scene_files), scene_files_clear) };
    add_scene(&collector, scene);
    for (size_t i = 0; i < collector.scenes.count; i++)
        links_each(registry, collector.scenes.items[i], add_link, &collector);
    string_list_sort(&collector.files->paths);
    list_clear(&collector.scenes);
    table_clear(&collector.seen);
    return collector.files;
}
