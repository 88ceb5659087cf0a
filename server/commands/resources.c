/* The commands that make and remove named values. */
#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/typed_value.h"
#include "server/commands/world_arguments.h"
#include "store/world/typed.h"

static struct claim_name claim_of(const struct call *call)
{
    return (struct claim_name){ CLAIM_RESOURCE, call->arguments[0] };
}

static void accept_value(struct call *call)
{
    typed_value_accept(call, call->arguments[1]);
}

static void keep_value(struct call *call)
{
    const struct typed_value *typed = call->subject;
    struct text name = call->arguments[0];
    const struct resource *old = table_find(&call->universe->resources, name);
    if (!call_has_room(call, resource_bytes(name, typed->value),
                       resource_bytes(name, old ? old->value : NULL)))
        return;
    universe_set_resource(&call->services->universe, name, typed->type, shared_ref(typed->value));
    reply_ok(&call->reply);
}

void command_resource_set(struct call *call)
{
    struct text name = call->arguments[0];
    if (call->count > 2 && (call->count != 4 || !text_is(call->arguments[2], "TYPE"))) {
        call_fail_usage(call);
        return;
    }
    if (!read_name(call, "resource", name) ||
        !call_may(call, RIGHT_WRITE, CATEGORY_RESOURCES, name) ||
        claim_must_wait(call, claim_of(call)))
        return;
    const struct resource *old = table_find(&call->universe->resources, name);
    struct typed_value *typed = call->count > 2 ? typed_value_named(call, call->arguments[3])
                                                : typed_value_new(xstrdup(old ? old->type : ""));
    if (typed)
        call_work(call, (struct work){ typed, false, claim_of(call), accept_value, keep_value });
}

void command_resource_del(struct call *call)
{
    if (!call_may(call, RIGHT_WRITE, CATEGORY_RESOURCES, call->arguments[0]) ||
        claim_must_wait(call, claim_of(call)))
        return;
    struct universe *universe = call_universe(call);
    reply_integer(&call->reply, table_find(&universe->resources, call->arguments[0]) != NULL);
    universe_set_resource(universe, call->arguments[0], NULL, NULL);
}

static void list_resources(struct call *call)
{
    const struct listing *listing = call->subject;
    LIST(const struct resource *) resources = { 0 };
    struct buffer json = { 0 };
    table_each (const struct resource, resource, &listing->table)
        if (permissions_allow(call->permissions, RIGHT_READ, CATEGORY_RESOURCES,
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

void command_resource_list(struct call *call)
{
    call_list(call, &call->universe->resources, list_resources);
}
