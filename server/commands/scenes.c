/* The commands between scenes and worlds. A scene is expanded off the loop. */
#include "store/world/scenes.h"
#include "codecs/json/path.h"
#include "codecs/media/media_path.h"
#include "codecs/scene/component.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/reload.h"
#include "server/commands/world_arguments.h"

enum {
    PRELOAD_OPTIONS = OPTION_LEASE | OPTION_PIXELS | OPTION_METADATA
};

/* From an address, a scene_path or a bare key. */
static bool read_scene_name(struct call *call, struct text given, struct scene_name *out)
{
    const struct ruleset *rules = call->registry->rules;
    const struct store_type *first = NULL;
    struct error error = { 0 };
    if (text_contains(given, TEXT(":"))) {
        if (!asset_address_parse(rules, given, &out->type, &out->key, &error))
            return call_fail(call, &error);
    } else {
        list_each (type, &rules->load_order)
            first = !first && store_holds_scenes(*type) ? *type : first;
        *out = scene_locate(rules, first, given);
    }
    if (out->type && store_holds_scenes(out->type))
        return true;
    reply_error(
        &call->reply,
        "WRONGTYPE '%.*s' is no scene; those are in a store with `extension: " SCENE_EXTENSION "`",
        TEXT_SHOWN(given));
    return false;
}

static const struct entry *find_scene(struct call *call, struct text given)
{
    struct scene_name name;
    if (!read_scene_name(call, given, &name))
        return NULL;
    const struct entry *scene = store_find(&call->registry->stores[name.type->number], name.key);
    if (scene && scene->served)
        return scene;
    struct error error = { 0 };
    scene_report_not_served(call->registry, name, &error);
    call_fail(call, &error);
    return NULL;
}

static bool may_read_scene(struct call *call, struct text given)
{
    struct scene_name name;
    return read_scene_name(call, given, &name) &&
           call_may(call, RIGHT_READ, CATEGORY_STORES, text_of(name.type->name));
}

/* Its subject is the configuration at first. */
static void expand(struct call *call)
{
    const struct config *config = call->subject;
    const struct entry *scene = find_scene(call, call->arguments[1]);
    struct error error = { 0 };
    call->subject =
        scene ? blueprint_new(call->registry, scene, config->limits.world_bytes, &error) : NULL;
    if (error.message)
        call_fail(call, &error);
    shared_unref(config);
}

static bool may_plant(struct call *call, const struct blueprint *blueprint)
{
    table_each (const struct store_type, type, &blueprint->stores)
        if (!call_may(call, RIGHT_READ, CATEGORY_STORES, text_of(type->name)))
            return false;
    table_each (const struct item, type, &blueprint->types)
        if (!call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, type->name))
            return false;
    return true;
}

static void plant(struct call *call, struct world *world, struct blueprint *blueprint)
{
    uint64_t first = ids_take(&call->services->ids, blueprint->entities.count);
    entity_list made = { 0 };
    list_each (planned, &blueprint->entities) {
        struct entity *parent = made.count ? made.items[planned->parent] : &world->top;
        struct entity *entity = world_spawn(world, first + made.count, parent, &planned->seed);
        list_add(&made, entity);
    }
    list_clear(&made);
    reply_integer(&call->reply, (int64_t)first);
}

static void replace_content(struct call *call)
{
    struct blueprint *blueprint = call->subject;
    struct world *world = table_find(&call_universe(call)->worlds, call->arguments[0]);
    size_t freed = 0;
    if (!may_plant(call, blueprint) ||
        (world && !may_change_subtree(call, &world->top, SUBTREE_SWEEP, &freed)) ||
        !call_has_room(call, blueprint->bytes, freed))
        return;
    world = universe_reach_world(&call->services->universe, call->arguments[0]);
    world_sweep(world);
    plant(call, world, blueprint);
}

static void add_content(struct call *call)
{
    struct blueprint *blueprint = call->subject;
    component_list *root = &blueprint->entities.items[0].seed.components;
    if (!may_plant(call, blueprint) || !call_has_room(call, blueprint->bytes, 0))
        return;
    if (call->count > 2) {
        const struct blob *transform = read_position(call, components_find(root, TRANSFORM),
                                                     call->arguments + 2, call->count - 2);
        if (!transform)
            return;
        components_put(root, component_new(TRANSFORM, transform));
    }
    plant(call, universe_reach_world(&call->services->universe, call->arguments[0]), blueprint);
}

static void expand_then(struct call *call, command_handler *conclude)
{
    if (!read_name(call, "world", call->arguments[0]) || !may_read_scene(call, call->arguments[1]))
        return;
    call->subject = (void *)call->services->config;
    deferred_prepare(call_defer(call, false), expand, conclude);
}

void command_scene_load(struct call *call)
{
    expand_then(call, replace_content);
}

void command_scene_instantiate(struct call *call)
{
    expand_then(call, add_content);
}

static void list_scene_files(struct call *call)
{
    const struct entry *scene = find_scene(call, call->arguments[0]);
    call->subject = scene ? scene_files_new(call->registry, scene) : NULL;
}

static bool fill_batch(struct media *media, struct media_asset *batch,
                       const struct scene_files *files, struct error *error)
{
    list_each (path, &files->paths) {
        struct media_request request = { text_of(*path), .depth = batch->depth };
        if (batch->depth == DEPTH_METADATA)
            media_path_cut_sub_asset(&request.path);
        struct media_asset *member = media_request(media, &request, error);
        if (!member)
            return false;
        library_hold(&media->library, batch, member);
        media_end_use(media, member);
    }
    return true;
}

static void start_batch(struct call *call)
{
    struct media *media = call->services->media;
    struct media_options options;
    struct error error = { 0 };
    media_read_options(call, 1, PRELOAD_OPTIONS, &options);
    struct media_asset *batch = media_new_nameless(media, MEDIA_BATCH, 0, &error);
    if (!batch) {
        call_fail(call, &error);
        return;
    }
    batch->depth = options.depth;
    batch->awaits_textures = true;
    if (!fill_batch(media, batch, call->subject, &error))
        call_fail(call, &error);
    else if (media_hold(call, media, call->session, options.lease, batch))
        reply_integer(&call->reply, (int64_t)batch->handle);
    media_end_use(media, batch);
}

void command_scene_preload(struct call *call)
{
    struct media_options options;
    if (media_read_options(call, 1, PRELOAD_OPTIONS, &options) &&
        may_read_scene(call, call->arguments[0]) && call_may_use_files(call, RIGHT_READ))
        deferred_prepare(call_defer(call, false), list_scene_files, start_batch);
}

static bool may_read_world(struct call *call, const struct world *world)
{
    if (!world) {
        reply_error(&call->reply, "GONE there is no world \"%.*s\"",
                    TEXT_SHOWN(call->arguments[0]));
        return false;
    }
    table_each (const struct item, type, &world->holders)
        if (!call_may(call, RIGHT_READ, CATEGORY_COMPONENTS, type->name))
            return false;
    return true;
}

void command_scene_save(struct call *call)
{
    const struct world *world = table_find(&call_universe(call)->worlds, call->arguments[0]);
    struct scene_name name;
    if (!may_read_world(call, world) || !read_scene_name(call, call->arguments[2], &name) ||
        !call_may(call, RIGHT_WRITE, CATEGORY_STORES, text_of(name.type->name)))
        return;
    struct buffer json = { 0 };
    struct buffer address = { 0 };
    struct error error = { 0 };

    if (world_write_scene(&json, call->registry->rules, world, name, &error)) {
        buffer_format(&address, "%s:", name.type->name);
        buffer_add(&address, name.key);
        call_write(call,
                   (struct load_request){ LOAD_PUT_ASSET, .pack = call->arguments[1],
                                          .address = buffer_text(&address),
                                          .json = buffer_text(&json), .writes_yaml = true },
                   3);
    } else {
        call_fail(call, &error);
    }

    buffer_clear(&address);
    buffer_clear(&json);
}
