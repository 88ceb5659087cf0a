/* Writes a world as a scene. */
#include "codecs/json/place.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "store/world/scenes.h"

struct writer {
    struct buffer *out;
    const struct ruleset *rules;
    struct error *error;
};

static void write_scene_root(struct buffer *out, struct text value, const char *path)
{
    struct json_place place = { value };
    struct buffer quoted = { 0 };
    json_write_string(&quoted, text_of(path));
    if (json_place_enter_member(&place, "scene_path") <= PLACE_VACANT)
        json_place_fill(out, value, &place, buffer_text(&quoted));
    else
        buffer_add(out, value);
    buffer_clear(&quoted);
    json_place_clear(&place);
}

/* Leaves the entry open. Only the scene's own root has a path. */
static void open_entry(const struct writer *writer, const struct seed *seed, const char *own_path)
{
    struct buffer *out = writer->out;
    const struct component *root = components_find(&seed->components, SCENE_ROOT);
    json_open(out, NULL, '{');
    /* A name that is left out would come from the Tag, or from the file. */
    if (seed->name || own_path || components_find(&seed->components, TEXT("Tag")))
        json_put_json(out, "name", blob_text(seed->name));
    if (seed->is_disabled)
        json_put_bool(out, "enabled", false);
    if (root && !own_path) {
        struct text path = json_member(blob_text(root->value), TEXT("scene_path"));
        json_put_json(out, "expanded_from", is_json_string(path) ? path : TEXT("\"\""));
    }
    json_open(out, "components", '{');
    list_each (component, &seed->components) {
        struct text value = blob_text((*component)->value);
        json_put_escaped(out, (*component)->item.name);
        if (*component == root)
            write_scene_root(out, value, own_path ? own_path : "");
        else if (writer->rules->rotation_order == ROTATION_WXYZ &&
                 text_equal((*component)->item.name, TRANSFORM))
            transform_reorder(out, value, ROTATION_WXYZ);
        else
            buffer_add(out, value);
    }
    buffer_add_char(out, '}');
}

static bool put_children(const struct writer *writer, const struct entity *parent, size_t nesting)
{
    const struct content_limits *limits = &writer->rules->limits;
    if (nesting > limits->nesting)
        return error_set(writer->error,
                         "limit: the entities nest too deeply for a file (limits.nesting)");
    for (const struct entity *entity = parent->first_child; entity; entity = entity->next) {
        open_entry(writer, &entity->seed, NULL);
        if (writer->out->length > limits->file_bytes)
            return error_set(writer->error,
                             "limit: the world is too large for a file (limits.file_bytes)");
        if (entity->first_child) {
            json_open(writer->out, "children", '[');
            if (!put_children(writer, entity, nesting + 2))
                return false;
            buffer_add_char(writer->out, ']');
        }
        buffer_add_char(writer->out, '}');
    }
    return true;
}

bool world_write_scene(struct buffer *out, const struct ruleset *rules, const struct world *world,
                       struct scene_name own, struct error *error)
{
    struct writer writer = { out, rules, error };
    const struct entity *parent = &world->top;
    const struct entity *first = parent->first_child;
    buffer_format(out, "{\"scene\":{\"assetd_format\":%d,\"entities\":[", SCENE_FORMAT);
    if (first && !first->next && components_find(&first->seed.components, SCENE_ROOT)) {
        char *path = scene_path_of(rules, own);
        open_entry(&writer, &first->seed, path);
        buffer_add_char(out, '}');
        parent = first;
        free(path);
    }
    bool ok = put_children(&writer, parent, 3);
    buffer_add_string(out, "]}}");
    return ok;
}
