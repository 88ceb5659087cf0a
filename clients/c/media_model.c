#include "media_model.h"

#include "failure.h"
#include "media_data.h"
#include "media_facts.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    struct model *model;
    struct assetd *client;
    struct assetd_error *error;
};

static void *new_array(const struct reading *reading, size_t count, size_t size)
{
    return allocated(calloc(count + 1, size), reading->error);
}

/* Borrowed from the model. */
static const json_t *describe(const struct reading *reading, uint64_t handle)
{
    json_t *facts = media_describe(reading->client, handle, reading->error);
    if (facts && json_array_append_new(reading->model->kept, facts) != 0)
        return allocated(NULL, reading->error);
    return facts;
}

static const json_t *describe_part(const struct reading *reading, const char *kind, size_t number)
{
    char name[48];
    snprintf(name, sizeof name, "%s_%zu", kind, number);
    return describe(reading,
                    number_in(json_object_get(reading->model->shown.facts, "sub_assets"), name));
}

/* 3 for "::Mesh_3". `count` for none. */
static size_t part_in(const json_t *facts, const char *member, size_t count)
{
    const char *mark = strrchr(text_in(facts, member), '_');
    size_t number = mark ? strtoul(mark + 1, NULL, 10) : count;
    return number < count ? number : count;
}

struct model_texture *model_find_texture(const struct model *model, const char *path)
{
    const json_t *place = json_object_get(model->texture_places, path);
    return place ? &model->sources[json_integer_value(place)] : NULL;
}

/* `slot` has the texture's path and handle, and stands for its facts until they are asked for. */
static const struct assetd_texture *add_texture(const struct reading *reading, const json_t *slot,
                                                bool is_color)
{
    struct model *model = reading->model;
    const char *path = text_in(slot, "path");
    struct model_texture *source = model_find_texture(model, path);
    if (!source) {
        json_t *place = json_integer((json_int_t)model->shown.texture_count);
        if (json_object_set_new(model->texture_places, path, place) != 0)
            return allocated(NULL, reading->error);
        source = &model->sources[model->shown.texture_count++];
        *source = (struct model_texture){ json_incref((json_t *)slot), .is_outdated = true };
    }
    source->is_color |= is_color;
    return &model->textures[source - model->sources];
}

static bool read_material(const struct reading *reading, size_t number)
{
    const json_t *facts = describe_part(reading, "Material", number);
    struct assetd_material *material = &reading->model->materials[number];
    *material = facts_material(facts);
    for (enum assetd_slot slot = 0; slot < ASSETD_SLOT_COUNT; slot++) {
        const json_t *use = facts_slot(facts, slot);
        bool is_color = slot == ASSETD_SLOT_BASE_COLOR || slot == ASSETD_SLOT_EMISSIVE;
        if (use && !(material->slots[slot].texture = add_texture(reading, use, is_color)))
            return false;
    }
    return facts != NULL;
}

static bool read_materials(const struct reading *reading)
{
    struct model *model = reading->model;
    json_t *lightmaps = json_object_get(model->shown.facts, "textures");
    size_t count = model->material_count = number_in(model->shown.facts, "materials");
    size_t most_textures = count * ASSETD_SLOT_COUNT + json_object_size(lightmaps) + 1;
    if (!(model->materials = new_array(reading, count + 1, sizeof *model->materials)) ||
        !(model->textures = new_array(reading, most_textures, sizeof *model->textures)) ||
        !(model->sources = new_array(reading, most_textures, sizeof *model->sources)))
        return false;
    model->shown.textures = model->textures;
    model->materials[count] = facts_material(NULL);
    for (size_t i = 0; i < count; i++)
        if (!read_material(reading, i))
            return false;
    for (void *at = json_object_iter(lightmaps); at; at = json_object_iter_next(lightmaps, at))
        if (!add_texture(reading, json_object_iter_value(at), false))
            return false;
    return true;
}

static bool read_mesh(const struct reading *reading, size_t number)
{
    const struct model *model = reading->model;
    const json_t *facts = describe_part(reading, "Mesh", number);
    struct assetd_mesh *mesh = &model->meshes[number];
    *mesh = facts_mesh(facts);
    mesh->number = number;
    struct assetd_primitive *primitives =
        facts ? new_array(reading, mesh->primitive_count, sizeof *primitives) : NULL;
    for (size_t i = 0; primitives && i < mesh->primitive_count; i++) {
        const json_t *primitive = json_array_get(json_object_get(facts, "primitives"), i);
        primitives[i] = facts_primitive(primitive);
        primitives[i].material =
            &model->materials[part_in(primitive, "material", model->material_count)];
    }
    mesh->primitives = primitives;
    return primitives != NULL;
}

static bool read_meshes(const struct reading *reading)
{
    struct model *model = reading->model;
    size_t count = number_in(model->shown.facts, "meshes");
    model->shown.meshes = model->meshes = new_array(reading, count, sizeof *model->meshes);
    while (model->meshes && model->shown.mesh_count < count)
        if (!read_mesh(reading, model->shown.mesh_count++))
            return false;
    return model->meshes != NULL;
}

static void add_instance(struct model *model, const json_t *node, size_t mesh)
{
    if (mesh == model->shown.mesh_count)
        return;
    struct assetd_instance *instance = &model->instances[model->shown.instance_count++];
    *instance = facts_instance(node);
    instance->mesh = &model->meshes[mesh];
}

/* The nodes that are in the scene, parents first. */
struct walk {
    size_t *order;
    size_t count;
    bool *is_reached;
    size_t node_count;
};

static void reach(struct walk *walk, const json_t *numbers)
{
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        double number = json_number_value(json_array_get(numbers, i));
        if (number >= 0 && number < (double)walk->node_count && !walk->is_reached[(size_t)number]) {
            walk->is_reached[(size_t)number] = true;
            walk->order[walk->count++] = (size_t)number;
        }
    }
}

/* A file without a scene shows all its nodes, and one without nodes all its meshes. */
static bool read_instances(const struct reading *reading)
{
    struct model *model = reading->model;
    const json_t *nodes = json_object_get(model->shown.facts, "nodes");
    size_t count = json_array_size(nodes);
    size_t mesh_count = model->shown.mesh_count;
    struct walk walk = { .order = new_array(reading, count, sizeof *walk.order),
                         .is_reached = new_array(reading, count, sizeof *walk.is_reached),
                         .node_count = count };
    model->shown.instances = model->instances =
        new_array(reading, count ? count : mesh_count, sizeof *model->instances);
    bool ok = walk.order && walk.is_reached && model->instances;
    if (ok) {
        reach(&walk, json_object_get(model->shown.facts, "roots"));
        for (size_t i = 0; i < walk.count; i++)
            reach(&walk, json_object_get(json_array_get(nodes, walk.order[i]), "children"));
        for (size_t i = 0; i < count; i++) {
            const json_t *node = json_array_get(nodes, i);
            if (walk.is_reached[i] || !walk.count)
                add_instance(model, node, part_in(node, "mesh", mesh_count));
        }
        for (size_t i = 0; !count && i < mesh_count; i++)
            add_instance(model, NULL, i);
    }
    free(walk.order);
    free(walk.is_reached);
    return ok;
}

static json_t *describe_absent(const json_t *slot)
{
    return json_pack("{ssssss}", "path", text_in(slot, "path"), "state", "failed", "error",
                     "the daemon has no handle for it, as when its format is not read or "
                     "media.handles is reached");
}

bool model_update_textures(struct model *model, struct assetd *client, struct assetd_error *error)
{
    for (size_t i = 0; i < model->shown.texture_count; i++) {
        struct model_texture *source = &model->sources[i];
        if (!source->is_outdated)
            continue;
        uint64_t handle = number_in(source->facts, "handle");
        json_t *facts = handle ? media_describe(client, handle, error)
                               : allocated(describe_absent(source->facts), error);
        if (!facts)
            return false;
        json_decref(source->facts);
        *source = (struct model_texture){ facts, source->is_color };
        model->textures[i] = facts_texture(facts, source->is_color);
    }
    return true;
}

/* Revisions only go up, so if the model's is still the same, all parts were of that one. */
static bool is_unchanged(const struct reading *reading)
{
    const json_t *before = reading->model->shown.facts;
    json_t *now = media_describe(reading->client, number_in(before, "handle"), reading->error);
    bool ok = now && ((text_in_is(now, "state", "loaded") &&
                       number_in(now, "revision") == number_in(before, "revision")) ||
                      error_set(reading->error, "CONFLICT", "%s was saved", text_in(now, "path")));
    json_decref(now);
    return ok;
}

bool model_read(struct model *model, struct assetd *client, uint64_t handle,
                struct assetd_error *error)
{
    struct reading reading = { model, client, error };
    *model = (struct model){ .kept = json_array(), .texture_places = json_object() };
    const json_t *facts = model->shown.facts = describe(&reading, handle);
    model->shown.path = text_in(facts, "path");
    if (!text_in_is(facts, "state", "loaded"))
        return facts != NULL;
    bool is_texture = text_in_is(facts, "type", "texture");
    if (!is_texture && !text_in_is(facts, "type", "model"))
        return error_set(error, "WRONGTYPE", "%s is no model or texture", model->shown.path);
    return read_materials(&reading) && (!is_texture || add_texture(&reading, facts, false)) &&
           read_meshes(&reading) && read_instances(&reading) &&
           model_update_textures(model, client, error) && is_unchanged(&reading);
}

void model_clear(struct model *model)
{
    for (size_t i = 0; i < model->shown.mesh_count; i++)
        free((void *)model->meshes[i].primitives);
    for (size_t i = 0; i < model->shown.texture_count; i++)
        json_decref(model->sources[i].facts);
    free(model->meshes);
    free(model->materials);
    free(model->instances);
    free(model->textures);
    free(model->sources);
    json_decref(model->kept);
    json_decref(model->texture_places);
    *model = (struct model){ 0 };
}
