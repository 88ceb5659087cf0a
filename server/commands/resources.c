/* The commands that make and remove named values. */
#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/session.h"
#include "server/commands/world_arguments.h"
#include "store/world/typed.h"

void command_resource_set(struct call *call)
{
    struct text name = call->arguments[0];
    if (call->count > 2 && (call->count != 4 || !text_is(call->arguments[2], "TYPE"))) {
        call_fail_usage(call);
        return;
    }
    if (!read_name(call, "resource", name) ||
        !call_may(call, RIGHT_WRITE, CATEGORY_RESOURCES, name))
        return;
    struct universe *universe = call_universe(call);
    const struct resource *old = table_find(&universe->resources, name);
    struct error error = { 0 };
    char *type = call->count > 2 ? typed_find(call->registry->rules, call->arguments[3], &error)
                                 : xstrdup(old ? old->type : "");
    const struct blob *value =
        type ? typed_read(call->registry->rules, text_of(type), call->arguments[1], &error) : NULL;
    if (value ? call_has_room(call, resource_bytes(name, value),
                              resource_bytes(name, old ? old->value : NULL))
              : call_fail(call, &error)) {
        universe_set_resource(universe, name, type, shared_ref(value));
        reply_ok(&call->reply);
    }
    shared_unref(value);
    free(type);
}

void command_resource_del(struct call *call)
{
    if (!call_may(call, RIGHT_WRITE, CATEGORY_RESOURCES, call->arguments[0]))
        return;
    struct universe *universe = call_universe(call);
    reply_integer(&call->reply, table_find(&universe->resources, call->arguments[0]) != NULL);
    universe_set_resource(universe, call->arguments[0], NULL, NULL);
}

void command_resource_list(struct call *call)
{
    LIST(const struct resource *) resources = { 0 };
    struct buffer json = { 0 };
    table_each (const struct resource, resource, &call_universe(call)->resources)
        if (permissions_allow(session_permissions(call->session), RIGHT_READ, CATEGORY_RESOURCES,
                              resource->item.name))
            list_add(&resources, resource);
    list_sort(&resources, item_compare);
    buffer_add_char(&json, '[');
    list_each (resource, &resources) {
        char *type = text_copy(typed_name(text_of((*resource)->type)));
        json_open(&json, NULL, '{');
        json_put_string(&json, "name", (*resource)->item.name.data);
        json_put_string(&json, "type", *type ? type : NULL);
        buffer_add_char(&json, '}');
        free(type);
    }
    buffer_add_char(&json, ']');
    list_clear(&resources);
    reply_json(&call->reply, &json);
}
