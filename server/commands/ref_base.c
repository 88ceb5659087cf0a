#include "server/commands/ref_base.h"

#include "server/commands/address.h"
#include "server/commands/allocs.h"

static bool fail_malformed(struct call *call, struct text base)
{
    reply_error(&call->reply,
                "ERR '%.*s' is no base; write component:world/id/Type, resource:name, alloc:id, "
                "asset:Store:Key or asset:handle",
                TEXT_SHOWN(base));
    return false;
}

static bool fail_gone(struct call *call, const char *complaint, struct text name)
{
    reply_error(&call->reply, "GONE %s %.*s", complaint, TEXT_SHOWN(name));
    return false;
}

static bool find_component(struct call *call, struct text base, struct text rest, enum right right,
                           struct ref_base *out)
{
    struct text world = text_cut(&rest, '/');
    struct text id = text_cut(&rest, '/');
    if (!rest.length)
        return fail_malformed(call, base);
    if (!call_may(call, right, CATEGORY_COMPONENTS, rest) ||
        !find_entity(call, world, id, &out->owner))
        return false;
    const struct component *component = components_find(&out->owner.entity->seed.components, rest);
    if (!component)
        return fail_gone(call, "the entity has no", rest);
    out->kind = BASE_COMPONENT;
    out->name = rest;
    out->type = text_copy(rest);
    out->whole = blob_text(component->value);
    return true;
}

static bool find_resource(struct call *call, struct text name, enum right right,
                          struct ref_base *out)
{
    if (!call_may(call, right, CATEGORY_RESOURCES, name))
        return false;
    const struct resource *resource = table_find(&call_universe(call)->resources, name);
    if (!resource)
        return fail_gone(call, "there is no resource", name);
    out->kind = BASE_RESOURCE;
    out->name = name;
    out->type = xstrdup(resource->type);
    out->whole = blob_text(resource->value);
    return true;
}

static bool find_alloc(struct call *call, struct text id, struct ref_base *out)
{
    if (!(out->alloc = alloc_find(call, id)))
        return false;
    out->kind = BASE_ALLOC;
    out->type = alloc_type(out->alloc);
    out->whole = blob_text(out->alloc->stored);
    return true;
}

static bool find_handle(struct call *call, struct text text, uint64_t handle, struct ref_base *out)
{
    if (!call_may_use_files(call, RIGHT_READ))
        return false;
    const struct media_asset *asset = library_at(&call->services->media->library, handle);
    if (!asset || asset->type == MEDIA_ALLOC)
        return fail_gone(call, "nothing has the handle", text);
    media_describe(call->services->media, asset, &out->description);
    out->kind = BASE_HANDLE;
    out->type = xstrdup("");
    out->whole = buffer_text(&out->description);
    return true;
}

static bool find_asset(struct call *call, struct text address, enum right right,
                       struct ref_base *out)
{
    struct target target;
    if (!address_find_value(call, address, &target))
        return false;
    if (target.store && !call_may(call, right, CATEGORY_STORES, text_of(target.store->type->name)))
        return false;
    if (!target.store || !target.entry)
        return fail_gone(call, "there is no asset", address);
    out->kind = BASE_ASSET;
    out->entry = target.entry;
    out->type = xformat("%s:", target.store->type->name);
    out->whole = target.value;
    return true;
}

static bool find_whole(struct call *call, struct text base, enum right right, struct ref_base *out)
{
    struct text rest = base;
    struct text kind = text_cut(&rest, ':');
    int64_t handle;
    if (text_to_integer(text_is(kind, "asset") ? rest : base, &handle))
        return find_handle(call, base, (uint64_t)handle, out);
    if (!rest.length)
        return fail_malformed(call, base);
    if (text_is(kind, "component"))
        return find_component(call, base, rest, right, out);
    if (text_is(kind, "resource"))
        return find_resource(call, rest, right, out);
    if (text_is(kind, "alloc"))
        return find_alloc(call, rest, out);
    return text_is(kind, "asset") ? find_asset(call, rest, right, out) : fail_malformed(call, base);
}

bool ref_base_find(struct call *call, struct text base, enum right right, struct ref_base *out)
{
    *out = (struct ref_base){ 0 };
    if (!find_whole(call, base, right, out))
        return false;
    out->place.value = out->whole;
    return !out->alloc || alloc_enter(out->alloc, &out->place) ||
           fail_gone(call, "a change of its type has taken away the part that is", base);
}

bool ref_base_replace(struct call *call, const struct ref_base *ref_base, const struct blob *whole)
{
    if (ref_base->kind == BASE_COMPONENT)
        return put_component(call, ref_base->owner, ref_base->name, shared_ref(whole));
    if (ref_base->kind == BASE_ALLOC)
        return alloc_replace(call, ref_base->alloc, whole);
    if (!call_has_room(call, whole->length, ref_base->whole.length))
        return false;
    universe_set_resource(&call->services->universe, ref_base->name, ref_base->type,
                          shared_ref(whole));
    return true;
}

void ref_base_clear(struct ref_base *ref_base)
{
    free(ref_base->type);
    json_place_clear(&ref_base->place);
    buffer_clear(&ref_base->description);
}
