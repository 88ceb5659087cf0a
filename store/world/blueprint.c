/* Expands a scene into a blueprint. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "codecs/scene/scene.h"
#include "store/questions/report.h"
#include "store/world/scenes.h"

enum {
    MAX_ENTITY_DEPTH = 2000
};

struct expander {
    const struct registry *registry;
    struct blueprint *blueprint;
    size_t max_bytes;
    size_t bytes_read; /* A scene that gives little may still be long, and used a million times. */
    size_t depth;
    entry_list open_scenes;
    struct buffer scratch[2];
    struct error *error;
};

static struct seed *seed_at(const struct expander *expander, size_t number)
{
    return &expander->blueprint->entities.items[number].seed;
}

static struct text complete(struct expander *expander, struct text type, struct text written)
{
    const struct ruleset *rules = expander->registry->rules;
    expander->scratch[0].length = expander->scratch[1].length = 0;
    if (rules->rotation_order == ROTATION_WXYZ && text_equal(type, TRANSFORM)) {
        transform_reorder(&expander->scratch[1], written, ROTATION_XYZW);
        written = buffer_text(&expander->scratch[1]);
    }
    component_complete(&expander->scratch[0], component_type_find(rules, type), written);
    return buffer_text(&expander->scratch[0]);
}

/* Does nothing if the entity has a component of that type. */
static void add_component(struct expander *expander, size_t number, struct text type,
                          struct text written)
{
    struct seed *seed = seed_at(expander, number);
    if (seed->components.count > MAX_COMPONENTS || components_find(&seed->components, type))
        return;
    const struct component *component =
        component_new(type, blob_new(complete(expander, type, written)));
    list_add(&seed->components, component);
    expander->blueprint->bytes += component_bytes(component);
    if (!table_find_like(&expander->blueprint->types, &component->item))
        table_add_name(&expander->blueprint->types, type);
}

/* A SceneRoot with this path, and with `name` unless it has one. Both are JSON. */
static void add_scene_root(struct expander *expander, size_t number, struct text written,
                           struct text name, struct text path)
{
    struct buffer json = { 0 };
    struct text own_name = json_member(written, TEXT("scene_name"));
    buffer_add_char(&json, '{');
    json_put_json(&json, "scene_name", own_name.length > 2 ? own_name : name);
    json_put_json(&json, "scene_path", path);
    for (struct json_cursor member = json_enter(written); member.in_object && json_step(&member);) {
        if (text_equal(member.name, TEXT("scene_name")) ||
            text_equal(member.name, TEXT("scene_path")))
            continue;
        json_put_escaped(&json, member.name);
        buffer_add(&json, member.value);
    }
    buffer_add_char(&json, '}');
    add_component(expander, number, SCENE_ROOT, buffer_text(&json));
    buffer_clear(&json);
}

static struct blob *read_name(const struct scene_entry *entry)
{
    struct text name = entry->name;
    if (!name.data) {
        name = json_member(json_member(entry->components, TEXT("Tag")), TEXT("name"));
        name = name.length > 2 ? name : NO_TEXT;
    }
    if (!name.data || is_json_null(name))
        return NULL;
    if (is_json_string(name))
        return blob_new(name);
    struct buffer quoted = { 0 };
    json_write_string(&quoted, name);
    struct blob *blob = blob_new(buffer_text(&quoted));
    buffer_clear(&quoted);
    return blob;
}

/* Gives the entity what the entry has and it lacks. */
static void describe(struct expander *expander, size_t number, const struct scene_entry *entry)
{
    struct seed *seed = seed_at(expander, number);
    if (!seed->name) {
        seed->name = read_name(entry);
        expander->blueprint->bytes += blob_text(seed->name).length;
    }
    seed->is_disabled = seed->is_disabled || entry->is_disabled;
    for (struct json_cursor component = json_enter(entry->components); json_step(&component);)
        add_component(expander, number, component.name, component.value);
}

static size_t add_entity(struct expander *expander, size_t parent)
{
    list_add(&expander->blueprint->entities, (struct planned_entity){ .parent = parent });
    expander->blueprint->bytes += seed_bytes(&(struct seed){ 0 });
    return expander->blueprint->entities.count - 1;
}

static bool is_within_limits(struct expander *expander, size_t number)
{
    if (expander->blueprint->bytes > expander->max_bytes ||
        expander->bytes_read > expander->max_bytes)
        return error_set(expander->error,
                         "limit: the scene expands to more than %zu bytes (limits.world_bytes)",
                         expander->max_bytes);
    if (expander->depth > MAX_ENTITY_DEPTH || expander->open_scenes.count > MAX_SUB_SCENE_DEPTH)
        return error_set(expander->error,
                         "limit: entities nest more than %d deep, or sub-scenes %d",
                         MAX_ENTITY_DEPTH, MAX_SUB_SCENE_DEPTH);
    return seed_at(expander, number)->components.count <= MAX_COMPONENTS ||
           error_set(expander->error, "limit: an entity has more than %d components",
                     MAX_COMPONENTS);
}

static bool add_scene(struct expander *expander, size_t root, const struct entry *scene);

void scene_report_not_served(const struct registry *registry, struct scene_name name,
                             struct error *error)
{
    char *address = xformat("%s:%.*s", name.type->name, TEXT_SHOWN(name.key));
    report_not_served(registry, text_of(address), error);
    free(address);
}

static bool fail_missing(struct expander *expander, struct scene_name name)
{
    scene_report_not_served(expander->registry, name, expander->error);
    return error_set_kind(expander->error, ERROR_INVALID, "a sub-scene is missing: %s",
                          expander->error->message);
}

static bool add_sub_scene(struct expander *expander, size_t number, const struct scene_entry *entry)
{
    const struct registry *registry = expander->registry;
    const struct entry *outer = expander->open_scenes.items[expander->open_scenes.count - 1];
    char *path = json_string_copy(entry->sub_scene);
    struct scene_name name =
        scene_locate(registry->rules, entry_spelling(outer)->type, text_of(path));
    const struct entry *scene = store_find(&registry->stores[name.type->number], name.key);
    struct buffer key = { 0 };
    json_write_string(&key,
                      scene && scene->served ? text_of(entry_spelling(scene)->key) : name.key);
    add_scene_root(expander, number, json_member(entry->components, SCENE_ROOT), buffer_text(&key),
                   entry->sub_scene);
    describe(expander, number, entry);
    bool ok = scene && scene->served ? add_scene(expander, number, scene)
                                     : ((registry->rules->partial || registry->rules->outline) &&
                                        !entry_is_defined(scene)) ||
                                           fail_missing(expander, name);
    buffer_clear(&key);
    free(path);
    return ok;
}

static bool add_entries(struct expander *expander, size_t parent, const json_outline *outline,
                        struct json_cursor entries)
{
    bool ok = true;
    expander->depth++;
    while (ok && json_outline_step(outline, &entries)) {
        if (!is_json_object(entries.value))
            continue;
        struct scene_entry entry = scene_entry_read(outline, entries.value);
        size_t number = add_entity(expander, parent);
        if (entry.expanded_from.data)
            add_scene_root(expander, number, json_member(entry.components, SCENE_ROOT),
                           TEXT("\"\""), entry.expanded_from);
        if (entry.sub_scene.data)
            ok = add_sub_scene(expander, number, &entry);
        else
            describe(expander, number, &entry);
        ok = ok && is_within_limits(expander, number) &&
             add_entries(expander, number, outline, json_enter(entry.children));
    }
    expander->depth--;
    return ok;
}

static struct scene_name name_of(const struct entry *scene)
{
    return (struct scene_name){ entry_spelling(scene)->type, text_of(entry_spelling(scene)->key) };
}

/* Takes the scene's own root off the entries, if it has one. */
static struct scene_entry take_own_root(const struct ruleset *rules, const struct entry *scene,
                                        struct json_cursor *entries)
{
    struct json_cursor rest = *entries;
    struct scene_entry first = scene_entry_read(NULL, json_step(&rest) ? rest.value : NO_TEXT);
    if (!scene_entry_is_own_root(&first, rules, name_of(scene)))
        return (struct scene_entry){ 0 };
    *entries = rest;
    return first;
}

static void name_root(struct expander *expander, const struct entry *scene,
                      const struct scene_entry *own)
{
    struct buffer name = { 0 };
    struct buffer path = { 0 };
    char *plain_path = scene_path_of(expander->registry->rules, name_of(scene));
    json_write_string(&name, name_of(scene).key);
    json_write_string(&path, text_of(plain_path));
    add_scene_root(expander, 0, json_member(own->components, SCENE_ROOT), buffer_text(&name),
                   buffer_text(&path));
    describe(expander, 0, own);
    if (!own->name.data)
        describe(expander, 0, &(struct scene_entry){ buffer_text(&name) });
    add_component(expander, 0, TRANSFORM, TEXT("{}"));
    free(plain_path);
    buffer_clear(&name);
    buffer_clear(&path);
}

static bool add_scene(struct expander *expander, size_t root, const struct entry *scene)
{
    list_each (open, &expander->open_scenes)
        if (*open == scene)
            return error_set_kind(expander->error, ERROR_INVALID,
                                  "the scene %s contains itself: its sub-scenes form a cycle",
                                  entry_spelling(scene)->key);
    struct json_cursor entries = json_enter(scene_entities(scene->value));
    struct scene_entry own = take_own_root(expander->registry->rules, scene, &entries);
    table_put(&expander->blueprint->stores, name_of(scene).type);
    expander->bytes_read += scene->value.length;
    list_add(&expander->open_scenes, scene);
    if (root)
        describe(expander, root, &own);
    else
        name_root(expander, scene, &own);
    json_outline outline = json_outline_if_deep(scene->value);
    bool ok = is_within_limits(expander, root) &&
              add_entries(expander, root, &outline, json_enter(own.children)) &&
              add_entries(expander, root, &outline, entries);
    list_clear(&outline);
    expander->open_scenes.count--;
    return ok;
}

static void blueprint_clear(void *object)
{
    struct blueprint *blueprint = object;
    list_each (entity, &blueprint->entities)
        seed_clear(&entity->seed);
    list_clear(&blueprint->entities);
    table_clear(&blueprint->types);
    table_clear(&blueprint->stores);
}

struct blueprint *blueprint_new(const struct registry *registry, const struct entry *scene,
                                size_t max_bytes, struct error *error)
{
    struct expander expander = { registry, shared_new(sizeof(struct blueprint), blueprint_clear),
                                 max_bytes, .error = error };
    if (!add_scene(&expander, add_entity(&expander, 0), scene)) {
        shared_unref(expander.blueprint);
        expander.blueprint = NULL;
    }
    list_clear(&expander.open_scenes);
    buffer_clear(&expander.scratch[0]);
    buffer_clear(&expander.scratch[1]);
    return expander.blueprint;
}
