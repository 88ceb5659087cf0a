/* The commands about whole worlds, and the types of their components. */
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "server/commands/handlers.h"
#include "server/commands/world_arguments.h"

static void open_world(struct buffer *json, const struct world *world)
{
    json_open(json, NULL, '{');
    json_put_string(json, "name", world->item.name.data);
    json_put_integer(json, "entities", (int64_t)world->entities.count);
}

void command_world_list(struct call *call)
{
    LIST(const struct world *) worlds = { 0 };
    struct buffer json = { 0 };
    table_each (const struct world, world, &call_universe(call)->worlds)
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

void command_world_info(struct call *call)
{
    const struct world *world = table_find(&call_universe(call)->worlds, call->arguments[0]);
    struct buffer json = { 0 };
    if (!world) {
        reply_nil(&call->reply);
        return;
    }
    open_world(&json, world);
    entity_put_children(&json, "roots", &world->top);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

void command_world_drop(struct call *call)
{
    struct universe *universe = call_universe(call);
    const struct world *world = table_find(&universe->worlds, call->arguments[0]);
    if (world && !may_change_subtree(call, &world->top, SUBTREE_DESPAWN, NULL))
        return;
    reply_integer(&call->reply, world != NULL);
    if (world)
        table_remove(&universe->worlds, &world->item);
}

void command_component_list(struct call *call)
{
    component_type_list types = { 0 };
    struct buffer json = { 0 };
    component_types_list(call->registry->rules, &types);
    buffer_add_char(&json, '[');
    list_each (type, &types) {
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
