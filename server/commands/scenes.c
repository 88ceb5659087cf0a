/* The commands between scenes and worlds. A scene is always expanded off the loop. */
#include "store/world/scenes.h"
#include "codecs/json/path.h"
#include "codecs/media/media_path.h"
#include "codecs/scene/component.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/media_waiters.h"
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

static void expand(struct call *call)
{
    const struct entry *scene = find_scene(call, call->arguments[1]);
    struct error error = { 0 };
    if (scene && !(call->subject = blueprint_new(call->registry, scene,
                                                 call->config->limits.world_bytes, &error)))
        call_fail(call, &error);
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

/* All its room is taken first, since other threads may be filling other worlds. */
static void plant(struct call *call, struct blueprint *blueprint)
{
    struct world *world = call->world;
    size_t reserved = blueprint->bytes;
    *world->bytes += reserved;
    uint64_t first = ids_take(call->ids, blueprint->entities.count);
    entity_list made = { 0 };
    list_each (planned, &blueprint->entities) {
        size_t bytes = seed_bytes(&planned->seed);
        bytes = bytes < reserved ? bytes : reserved;
        reserved -= bytes;
        *world->bytes -= bytes;
        struct entity *parent = made.count ? made.items[planned->parent] : &world->top;
        struct entity *entity = world_spawn(world, first + made.count, parent, &planned->seed);
        list_add(&made, entity);
    }
    *world->bytes -= reserved;
    list_clear(&made);
    reply_integer(&call->reply, (int64_t)first);
}

static void replace_content(struct call *call)
{
    struct blueprint *blueprint = call->subject;
    size_t freed = 0;
    if (!may_plant(call, blueprint) ||
        !may_change_subtree(call, &call->world->top, SUBTREE_SWEEP, &freed) ||
        !call_has_room(call, blueprint->bytes, freed))
        return;
    world_sweep(call->world);
    plant(call, blueprint);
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
    plant(call, blueprint);
}

static bool adds_much(struct call *call)
{
    return ((const struct blueprint *)call->subject)->bytes > SLOW_COPY_BYTE_COUNT / 4;
}

static bool replaces_much(struct call *call)
{
    return adds_much(call) || world_is_large(call);
}

/* The command runs a second time, with the blueprint as its subject. */
static void expand_and_plant(struct call *call, world_test *is_slow, command_handler *step)
{
    if (call->subject)
        call_in_world(call, is_slow, step, NULL);
    else if (read_name(call, "world", call->arguments[0]) &&
             may_read_scene(call, call->arguments[1]))
        deferred_prepare(call_defer(call, false), expand, call->command->run, NULL);
}

void command_scene_load(struct call *call)
{
    expand_and_plant(call, replaces_much, replace_content);
}

void command_scene_instantiate(struct call *call)
{
    expand_and_plant(call, adds_much, add_content);
}

static void list_scene_files(struct call *call)
{
    const struct entry *scene = find_scene(call, call->arguments[0]);
    call->subject = scene ? scene_files_new(call->registry, scene) : NULL;
}

static bool fill_batch(struct media *media, struct waiter *waiter)
{
    struct call *call = deferred_call(waiter->deferred);
    const string_list *paths = &((const struct scene_files *)call->subject)->paths;
    struct media_asset *batch = waiter->asset;
    struct media_options options;
    struct error error = { 0 };
    for (size_t first = waiter->gathered.count, i = first; i < paths->count; i++) {
        if (i > first && waiter_is_out_of_time(media, waiter))
            return false;
        struct media_request request = { text_of(paths->items[i]), .depth = batch->depth };
        if (batch->depth == DEPTH_METADATA)
            media_path_cut_sub_asset(&request.path);
        struct media_asset *member = media_request(media, &request, &error);
        if (!member)
            break;
        list_add(&waiter->gathered, member);
        library_hold(&media->library, batch, member);
    }
    media_read_options(call, 1, PRELOAD_OPTIONS, &options);
    if (error.message)
        call_fail(call, &error);
    else if (media_hold(call, media, deferred_session(waiter->deferred), options.lease, batch))
        reply_integer(&call->reply, (int64_t)batch->handle);
    deferred_finish(waiter->deferred);
    return true;
}

static void start_batch(struct call *call)
{
    struct media_options options;
    struct error error = { 0 };
    media_read_options(call, 1, PRELOAD_OPTIONS, &options);
    struct media_asset *batch =
        media_new_batch(call->services->media, options.depth, session_owner(call->session), &error);
    if (!batch) {
        call_fail(call, &error);
        return;
    }
    batch->awaits_textures = true;
    waiters_add(call, (struct waiter){ fill_batch, batch });
}

void command_scene_preload(struct call *call)
{
    struct media_options options;
    if (media_read_options(call, 1, PRELOAD_OPTIONS, &options) &&
        may_read_scene(call, call->arguments[0]) && call_may_use_files(call, RIGHT_READ))
        deferred_prepare(call_defer(call, false), list_scene_files, start_batch, NULL);
}

static bool may_read_world(struct call *call)
{
    table_each (const struct item, type, &call->world->holders)
        if (!call_may(call, RIGHT_READ, CATEGORY_COMPONENTS, type->name))
            return false;
    return true;
}

/* Leaves the scene's JSON as the subject. */
static void write_scene(struct call *call)
{
    struct scene_name name;
    if (!require_world(call) || !may_read_world(call) ||
        !read_scene_name(call, call->arguments[2], &name) ||
        !call_may(call, RIGHT_WRITE, CATEGORY_STORES, text_of(name.type->name)))
        return;
    struct buffer json = { 0 };
    struct error error = { 0 };
    if (world_write_scene(&json, call->registry->rules, call->world, name, &error))
        call->subject = blob_new(buffer_text(&json));
    else
        call_fail(call, &error);
    buffer_clear(&json);
}

static void put_scene(struct call *call)
{
    struct scene_name name;
    struct buffer address = { 0 };
    if (!read_scene_name(call, call->arguments[2], &name))
        return;
    buffer_format(&address, "%s:", name.type->name);
    buffer_add(&address, name.key);
    call_write(call,
               (struct load_request){ LOAD_PUT_ASSET, .pack = call->arguments[1],
                                      .address = buffer_text(&address),
                                      .json = blob_text(call->subject), .writes_yaml = true },
               3);
    buffer_clear(&address);
}

void command_scene_save(struct call *call)
{
    call_in_world(call, world_is_large, write_scene, put_scene);
}
