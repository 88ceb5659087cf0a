#include "server/commands/world_arguments.h"

#include "codecs/json/place.h"
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "server/commands/handlers.h"
#include "store/world/typed.h"

struct universe *call_universe(struct call *call)
{
    universe_expire(&call->services->universe, uv_now(call->services->loop));
    return &call->services->universe;
}

bool call_enter_world(struct call *call, struct text name)
{
    /* No world has such a name, so the rest of it need not be copied. */
    name.length =
        name.length > MAX_COMPONENT_NAME_BYTES ? MAX_COMPONENT_NAME_BYTES + 1 : name.length;
    if (claim_must_wait(call, (struct claim_name){ CLAIM_WORLD, name }))
        return false;
    call->world = universe_enter_world(call_universe(call), name);
    return true;
}

void call_leave_world(struct call *call)
{
    if (call->world)
        universe_leave_world(&call->services->universe, call->world);
    call->world = NULL;
}

void call_in_world(struct call *call, world_test *is_slow, command_handler *step,
                   command_handler *conclude)
{
    if (call_enter_world(call, call->arguments[0]))
        call_work(call, (struct work){ shared_ref(call->subject),
                                       is_slow && is_slow(call),
                                       { CLAIM_WORLD, call->world->item.name },
                                       step,
                                       conclude });
}

const struct entity *peek_entity(const struct call *call, struct text id)
{
    int64_t number;
    return text_to_integer(id, &number) ? world_find(call->world, (uint64_t)number) : NULL;
}

static bool spend(size_t *left, const struct entity *entity)
{
    size_t bytes = seed_bytes(&entity->seed);
    bool has_enough = bytes <= *left;
    *left -= has_enough ? bytes : 0;
    return has_enough;
}

bool subtree_is_large(const struct call *call, const struct entity *root)
{
    /* Each component may have to be looked for in each query. */
    size_t left = SLOW_COPY_BYTE_COUNT / (1 + call->world->queries.count);
    const struct entity *entity = root;
    while (entity && spend(&left, entity))
        entity = entity_next(entity, root);
    return entity != NULL;
}

bool world_is_large(struct call *call)
{
    return subtree_is_large(call, &call->world->top);
}

bool family_is_large(const struct entity *parent)
{
    size_t left = SLOW_COPY_BYTE_COUNT;
    const struct entity *entity = parent;
    while (entity && spend(&left, entity))
        entity = entity == parent ? parent->first_child : entity->next;
    return entity != NULL;
}

bool call_has_room(struct call *call, size_t added, size_t freed)
{
    struct error error = { 0 };
    return universe_has_room(call->universe, added, freed, call->config->limits.world_bytes,
                             &error) ||
           call_fail(call, &error);
}

bool read_name(struct call *call, const char *noun, struct text name)
{
    if (component_name_is_valid(name))
        return true;
    reply_error(
        &call->reply,
        "ERR '%.*s' cannot name a %s, which takes 1 to %d bytes of text without slashes or quotes",
        TEXT_SHOWN(name), noun, MAX_COMPONENT_NAME_BYTES);
    return false;
}

bool require_world(struct call *call)
{
    if (!call->world->exists)
        reply_error(&call->reply, "GONE there is no world \"%.*s\"",
                    TEXT_SHOWN(call->world->item.name));
    return call->world->exists;
}

bool look_for_entity(struct call *call, struct text id, struct entity **out)
{
    int64_t number;
    if (!call_integer(call, id, &number))
        return false;
    *out = world_find(call->world, (uint64_t)number);
    return true;
}

struct entity *find_entity(struct call *call, struct text id)
{
    struct entity *entity = NULL;
    if (look_for_entity(call, id, &entity) && require_world(call) && !entity)
        reply_error(&call->reply, "GONE the world \"%.*s\" has no entity %.*s",
                    TEXT_SHOWN(call->world->item.name), TEXT_SHOWN(id));
    return entity;
}

bool may_write_component(struct call *call, const struct entity *entity, struct text type)
{
    struct error error = { 0 };
    return call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, type) &&
           (world_is_unlocked(call->world, entity, type, &error) || call_fail(call, &error));
}

bool may_change_subtree(struct call *call, const struct entity *root,
                        enum subtree_change subtree_change, size_t *bytes)
{
    bool is_confined = call->permissions != NULL;
    if (!is_confined && !bytes && (subtree_change == SUBTREE_MOVE || !call->world->queries.count))
        return true;
    for (const struct entity *entity = root; entity;) {
        if (subtree_change == SUBTREE_SWEEP && entity_is_spared(entity)) {
            entity = entity_after(entity, root);
            continue;
        }
        for (size_t i = 0; (is_confined || entity->was_locked) && i < entity->seed.components.count;
             i++) {
            struct text type = entity->seed.components.items[i]->item.name;
            if (subtree_change == SUBTREE_MOVE
                    ? !call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, type)
                    : !may_write_component(call, entity, type))
                return false;
        }
        if (bytes && entity->id)
            *bytes += seed_bytes(&entity->seed);
        entity = entity_next(entity, root);
    }
    return true;
}

bool put_component(struct call *call, struct entity *entity, struct text type,
                   const struct blob *value)
{
    const component_list *components = &entity->seed.components;
    const struct component *old = components_find(components, type);
    const struct component *component = component_new(type, value);
    bool ok = may_write_component(call, entity, type) &&
              call_has_room(call, component_bytes(component), component_bytes(old));
    if (ok && !(ok = old || components->count < MAX_COMPONENTS))
        reply_error(&call->reply, "ERR limit: an entity has at most %d components", MAX_COMPONENTS);
    if (ok)
        world_put_component(call->world, entity, component);
    else
        shared_unref(component);
    return ok;
}

static void write_position(struct buffer *json, const struct text *arguments, size_t count)
{
    bool has_brackets = text_starts_with(text_trim(arguments[0]), TEXT("["));
    buffer_add_string(json, has_brackets ? "" : "[");
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(json, i ? "," : "");
        buffer_add(json, arguments[i]);
    }
    buffer_add_string(json, has_brackets ? "" : "]");
}

const struct blob *read_position(struct call *call, const struct component *old,
                                 const struct text *arguments, size_t count)
{
    const struct ruleset *rules = call->registry->rules;
    struct text before = old ? blob_text(old->value) : TEXT("{}");
    struct json_place place = { before };
    struct buffer json = { 0 };
    struct error error = { 0 };
    write_position(&json, arguments, count);
    const struct blob *position = typed_parse(rules, buffer_text(&json), 1, &error);
    json.length = 0;
    if (position && json_place_enter_member(&place, "position") <= PLACE_VACANT)
        json_place_fill(&json, before, &place, blob_text(position));
    const struct blob *transform =
        position ? typed_accept(rules, TRANSFORM, buffer_text(&json), before, &error) : NULL;
    if (!transform)
        call_fail(call, &error);
    shared_unref(position);
    json_place_clear(&place);
    buffer_clear(&json);
    return transform;
}

void entity_put_children(struct buffer *json, const char *name, const struct entity *entity)
{
    json_open(json, name, '[');
    for (const struct entity *child = entity->first_child; child; child = child->next)
        json_put_integer(json, NULL, (int64_t)child->id);
    buffer_add_char(json, ']');
}
