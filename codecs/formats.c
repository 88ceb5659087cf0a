#include "codecs/formats.h"

#include "codecs/scene/scene.h"

/* The first is the default. */
static const struct format formats[] = {
    {
        .extension = ".json",
        .language = "json",
        .decode = json_decode,
    },
    {
        .extension = SCENE_EXTENSION,
        .language = "yaml",
        .decode = scene_decode,
        .importer = "scene",
        .holds_scenes = true,
        .prepare = scene_prepare_store,
        .check = scene_check,
        .each_sub_scene = scene_each_sub_scene,
    },
};

static const struct format *find(struct text name, bool (*matches)(struct text, const char *))
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (matches(name, formats[i].extension))
            return &formats[i];
    return &formats[0];
}

const struct format *format_for_path(struct text path)
{
    return find(path, text_ends_in);
}

void formats_assign(struct ruleset *rules)
{
    list_each (store, &rules->by_number) {
        const struct format *format = find(text_of((*store)->extension), text_is);
        (*store)->format = format;
        if (format->prepare)
            format->prepare(rules, *store);
    }
}
