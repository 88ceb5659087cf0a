/* The commands about one entity. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "server/commands/handlers.h"
#include "server/commands/world_arguments.h"
#include "store/world/typed.h"

enum {
    SLOW_DEPTH = 4096
};

static bool has_large_family(struct call *call)
{
    return family_is_large(peek_entity(call, call->arguments[1]));
}

static bool has_large_subtree(struct call *call)
{
    return subtree_is_large(call, peek_entity(call, call->arguments[1]));
}

static void describe(struct call *call)
{
    struct entity *entity;
    if (!look_for_entity(call, call->arguments[1], &entity))
        return;
    if (!entity) {
        reply_nil(&call->reply);
        return;
    }
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    entity_put_identity(&json, entity);
    if (entity->parent->id)
        json_put_integer(&json, "parent", (int64_t)entity->parent->id);
    else
        json_put_string(&json, "parent", NULL);
    entity_put_children(&json, "children", entity);
    json_put_bool(&json, "enabled", !entity->seed.is_disabled);
    json_open(&json, "components", '{');
    list_each (component, &entity->seed.components)
        if (permissions_allow(call->permissions, RIGHT_READ, CATEGORY_COMPONENTS,
                              (*component)->item.name))
            json_put_json(&json, (*component)->item.name.data, blob_text((*component)->value));
    buffer_add_string(&json, "}}");
    reply_json(&call->reply, &json);
}

void command_entity_get(struct call *call)
{
    call_in_world(call, has_large_family, describe, NULL);
}

/* 0 and null name the top. */
static struct entity *find_parent(struct call *call, struct text id)
{
    return text_is(id, "0") || text_is(id, "null") ? &call->world->top : find_entity(call, id);
}

static bool read_components(struct call *call, struct text components, struct seed *seed)
{
    struct error error = { 0 };
    if (json_count(components) > MAX_COMPONENTS) {
        reply_error(&call->reply, "ERR limit: an entity has at most %d components", MAX_COMPONENTS);
        return false;
    }
    for (struct json_cursor given = json_enter(components); json_step(&given);) {
        if (!read_name(call, "component", given.name) ||
            !call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, given.name))
            return false;
        const struct blob *value =
            typed_accept(call->registry->rules, given.name, given.value, NO_TEXT, &error);
        if (!value)
            return call_fail(call, &error);
        list_add(&seed->components, component_new(given.name, value));
    }
    return true;
}

static bool read_member(struct call *call, struct text name, struct text value, struct seed *seed,
                        struct entity **parent)
{
    if (text_equal(name, TEXT("parent")))
        return (*parent = find_parent(call, is_json_string(value) ? json_unquote(value) : value)) !=
               NULL;
    if (text_equal(name, TEXT("components")) && is_json_object(value))
        return read_components(call, value, seed);
    if (text_equal(name, TEXT("name")) && (is_json_string(value) || is_json_null(value))) {
        seed->name = is_json_null(value) ? NULL : blob_new(value);
        return true;
    }
    if (text_equal(name, TEXT("enabled")) && is_json_boolean(value)) {
        seed->is_disabled = json_text_is(value, 'f');
        return true;
    }
    reply_error(&call->reply,
                "INVALID \"%.*s\" cannot be %s; an entity takes name (a string), parent (an id), "
                "enabled (a boolean) and components (an object)",
                TEXT_SHOWN(name), json_kind_name(value));
    return false;
}

static bool read_seed(struct call *call, struct seed *seed, struct entity **parent)
{
    struct error error = { 0 };
    const struct blob *json = typed_parse(
        call->registry->rules, call->count > 1 ? call->arguments[1] : TEXT("{}"), 0, &error);
    bool ok = (json && (is_json_object(blob_text(json)) ||
                        error_set_kind(&error, ERROR_INVALID,
                                       "an entity is an object, such as {\"name\": \"Well\"}"))) ||
              call_fail(call, &error);
    for (struct json_cursor member = json_enter(blob_text(json)); ok && json_step(&member);)
        ok = read_member(call, member.name, member.value, seed, parent);
    shared_unref(json);
    return ok;
}

static void spawn(struct call *call)
{
    struct seed seed = { 0 };
    struct entity *parent = &call->world->top;
    if (read_name(call, "world", call->arguments[0]) && read_seed(call, &seed, &parent) &&
        call_has_room(call, seed_bytes(&seed), 0))
        reply_integer(&call->reply,
                      (int64_t)world_spawn(call->world, ids_take(call->ids, 1), parent, &seed)->id);
    seed_clear(&seed);
}

void command_entity_spawn(struct call *call)
{
    call_in_world(call, NULL, spawn, NULL);
}

static void despawn(struct call *call)
{
    struct entity *entity;
    if (look_for_entity(call, call->arguments[1], &entity) &&
        may_change_subtree(call, entity, SUBTREE_DESPAWN, NULL))
        reply_integer(&call->reply, entity ? (int64_t)world_despawn(call->world, entity) : 0);
}

void command_entity_despawn(struct call *call)
{
    call_in_world(call, has_large_subtree, despawn, NULL);
}

/* False for wrong options. */
static bool read_move(const struct call *call, struct text *parent, struct text *position)
{
    bool ok = call->count > 2 && call->count % 2 == 0;
    *parent = *position = NO_TEXT;
    for (size_t i = 2; ok && i < call->count; i += 2) {
        bool is_parent = text_is(call->arguments[i], "PARENT");
        ok = is_parent || text_is(call->arguments[i], "POSITION");
        *(is_parent ? parent : position) = call->arguments[i + 1];
    }
    return ok;
}

static bool lies_deep(const struct entity *entity)
{
    for (size_t depth = 0; entity && depth < SLOW_DEPTH; depth++)
        entity = entity->parent;
    return entity != NULL;
}

static bool moves_much(struct call *call)
{
    const struct entity *entity = peek_entity(call, call->arguments[1]);
    struct text parent;
    struct text position;
    if (!entity || !read_move(call, &parent, &position))
        return false;
    return component_bytes(components_find(&entity->seed.components, TRANSFORM)) >
               SLOW_CHECK_BYTE_COUNT ||
           (parent.data &&
            (subtree_is_large(call, entity) || lies_deep(peek_entity(call, parent))));
}

static bool may_adopt(struct call *call, const struct entity *parent, const struct entity *entity)
{
    if (!entity_is_inside(parent, entity))
        return may_change_subtree(call, entity, SUBTREE_MOVE, NULL);
    reply_error(&call->reply, "INVALID an entity cannot move into its own subtree");
    return false;
}

/* The right comes first, since a complaint could quote the old value. */
static bool set_position(struct call *call, struct entity *entity, struct text position)
{
    if (!call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, TRANSFORM))
        return false;
    const struct blob *transform =
        read_position(call, components_find(&entity->seed.components, TRANSFORM), &position, 1);
    return transform && put_component(call, entity, TRANSFORM, transform);
}

static void move(struct call *call)
{
    struct text parent_id;
    struct text position;
    if (!read_move(call, &parent_id, &position)) {
        call_fail_usage(call);
        return;
    }
    struct entity *entity = find_entity(call, call->arguments[1]);
    struct entity *parent = entity && parent_id.data ? find_parent(call, parent_id) : NULL;
    if (!entity || (parent_id.data && (!parent || !may_adopt(call, parent, entity))) ||
        (position.data && !set_position(call, entity, position)))
        return;
    if (parent)
        entity_move(entity, parent);
    reply_ok(&call->reply);
}

void command_entity_move(struct call *call)
{
    call_in_world(call, moves_much, move, NULL);
}

static void set_disabled(struct call *call, bool is_disabled)
{
    struct entity *entity = find_entity(call, call->arguments[1]);
    if (!entity || !may_change_subtree(call, entity, SUBTREE_MOVE, NULL))
        return;
    entity_set_disabled(entity, is_disabled);
    reply_ok(&call->reply);
}

static void enable(struct call *call)
{
    set_disabled(call, false);
}

void command_entity_enable(struct call *call)
{
    call_in_world(call, has_large_subtree, enable, NULL);
}

static void disable(struct call *call)
{
    set_disabled(call, true);
}

void command_entity_disable(struct call *call)
{
    call_in_world(call, has_large_subtree, disable, NULL);
}

static void add_component(struct call *call)
{
    struct entity *entity = find_entity(call, call->arguments[1]);
    struct error error = { 0 };
    struct text type = call->arguments[2];
    if (!entity || !read_name(call, "component", type) ||
        !call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, type))
        return;
    const struct blob *value = typed_read(
        call->registry->rules, type, call->count > 3 ? call->arguments[3] : TEXT("{}"), &error);
    if (value ? put_component(call, entity, type, value) : call_fail(call, &error))
        reply_ok(&call->reply);
}

void command_entity_add(struct call *call)
{
    call_in_world(call, NULL, add_component, NULL);
}

static void remove_component(struct call *call)
{
    struct entity *entity = find_entity(call, call->arguments[1]);
    struct text type = call->arguments[2];
    if (!entity || !may_write_component(call, entity, type))
        return;
    reply_integer(&call->reply, components_find(&entity->seed.components, type) != NULL);
    world_remove_component(call->world, entity, type);
}

void command_entity_remove(struct call *call)
{
    call_in_world(call, NULL, remove_component, NULL);
}
