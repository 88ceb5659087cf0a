/* The commands about whole worlds, and the types of their components. */
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "server/commands/handlers.h"
#include "server/commands/world_arguments.h"

static void open_world(struct buffer *json, const struct world *world)
{
    json_open(json, NULL, '{');
    json_put_string(json, "name", world->item.name.data);
    json_put_integer(json, "entities", (int64_t)world->listed_count);
}

static void list_worlds(struct call *call)
{
    const struct listing *listing = call->subject;
    LIST(const struct world *) worlds = { 0 };
    struct buffer json = { 0 };
    table_each (const struct world, world, &listing->table)
        list_add(&worlds, world);
    list_sort(&worlds, item_compare);
    buffer_add_char(&json, '[');
    list_each (world, &worlds) {
        open_world(&json, *world);
        buffer_add_char(&json, '}');
    }
    buffer_add_char(&json, ']');
    list_clear(&worlds);
    reply_json(&call->reply, &json);
}

void command_world_list(struct call *call)
{
    call_list(call, &call->universe->worlds, list_worlds);
}

static void describe_world(struct call *call)
{
    struct buffer json = { 0 };
    if (!call->world->exists) {
        reply_nil(&call->reply);
        return;
    }
    open_world(&json, call->world);
    entity_put_children(&json, "roots", &call->world->top);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

static bool has_many_roots(struct call *call)
{
    return family_is_large(&call->world->top);
}

void command_world_info(struct call *call)
{
    call_in_world(call, has_many_roots, describe_world, NULL);
}

static void drop_world(struct call *call)
{
    if (!may_change_subtree(call, &call->world->top, SUBTREE_DESPAWN, NULL))
        return;
    reply_integer(&call->reply, call->world->exists);
    world_drop(call->world);
}

void command_world_drop(struct call *call)
{
    call_in_world(call, world_is_large, drop_world, NULL);
}

void command_component_list(struct call *call)
{
    component_type_list types = { 0 };
    struct buffer json = { 0 };
    component_types_list(call->registry->rules, &types);
    buffer_add_char(&json, '[');
    list_each (type, &types) {
        if (!permissions_allow(call->permissions, RIGHT_READ, CATEGORY_COMPONENTS,
                               (*type)->item.name))
            continue;
        json_open(&json, NULL, '{');
        json_put_string(&json, "name", (*type)->item.name.data);
        json_put_json(&json, "defaults", text_of((*type)->defaults));
        json_put_json(&json, "schema", schema_text((*type)->schema));
        json_put_strings(&json, "files", &(*type)->files);
        buffer_add_char(&json, '}');
    }
    buffer_add_char(&json, ']');
    list_clear(&types);
    reply_json(&call->reply, &json);
}
