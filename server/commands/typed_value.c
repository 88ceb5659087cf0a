#include "server/commands/typed_value.h"

#include "server/commands/access.h"
#include "store/world/typed.h"

static void typed_value_clear(void *object)
{
    struct typed_value *typed = object;
    free(typed->type);
    shared_unref(typed->value);
}

struct typed_value *typed_value_new(char *type)
{
    struct typed_value *typed = shared_new(sizeof *typed, typed_value_clear);
    typed->type = type;
    return typed;
}

struct typed_value *typed_value_named(struct call *call, struct text name)
{
    struct error error = { 0 };
    if (!call_may_use_type(call, name))
        return NULL;
    char *type = typed_find(call->registry->rules, name, &error);
    if (!type)
        call_fail(call, &error);
    return type ? typed_value_new(type) : NULL;
}

void typed_value_accept(struct call *call, struct text json)
{
    struct typed_value *typed = call->subject;
    struct error error = { 0 };
    if (!(typed->value = typed_read(call->registry->rules, text_of(typed->type), json, &error)))
        call_fail(call, &error);
}
