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

static void keep_whole(struct ref_base *ref_base, const struct blob *blob)
{
    ref_base->blob = shared_ref(blob);
    ref_base->whole = blob_text(blob);
}

/* False if the call has to wait. */
static bool claim(struct call *call, enum right right, struct claim_name name, struct ref_base *out)
{
    if (right == RIGHT_READ)
        return true;
    out->claimed = text_copy(name.name);
    out->claim = (struct claim_name){ name.kind, { out->claimed, name.name.length } };
    return !claim_must_wait(call, name);
}

static bool find_component(struct call *call, struct text base, struct text rest, enum right right,
                           struct ref_base *out)
{
    struct text world = text_cut(&rest, '/');
    struct text id = text_cut(&rest, '/');
    if (!rest.length)
        return fail_malformed(call, base);
    if (!call_may(call, right, CATEGORY_COMPONENTS, rest) || !call_enter_world(call, world) ||
        !(out->entity = find_entity(call, id)))
        return false;
    const struct component *component = components_find(&out->entity->seed.components, rest);
    if (!component)
        return fail_gone(call, "the entity has no", rest);
    out->kind = BASE_COMPONENT;
    out->type = text_copy(rest);
    keep_whole(out, component->value);
    if (right == RIGHT_WRITE)
        out->claim = (struct claim_name){ CLAIM_WORLD, call->world->item.name };
    return true;
}

static bool find_resource(struct call *call, struct text name, enum right right,
                          struct ref_base *out)
{
    if (!call_may(call, right, CATEGORY_RESOURCES, name) ||
        !claim(call, right, (struct claim_name){ CLAIM_RESOURCE, name }, out))
        return false;
    const struct resource *resource = table_find(&call_universe(call)->resources, name);
    if (!resource)
        return fail_gone(call, "there is no resource", name);
    out->kind = BASE_RESOURCE;
    out->type = xstrdup(resource->type);
    keep_whole(out, resource->value);
    return true;
}

static bool find_alloc(struct call *call, struct text id, enum right right, struct ref_base *out)
{
    const struct media_asset *alloc = alloc_find(call, id);
    if (!alloc || !claim(call, right, (struct claim_name){ CLAIM_ALLOC, alloc->item.name }, out))
        return false;
    out->kind = BASE_ALLOC;
    out->type = alloc_type(alloc);
    out->traits = shared_ref(alloc->traits);
    keep_whole(out, alloc->stored);
    return true;
}

static bool find_handle(struct call *call, struct text text, uint64_t handle, struct ref_base *out)
{
    if (!call_may_use_files(call, RIGHT_READ))
        return false;
    const struct media_asset *asset = library_at(&call->services->media->library, handle);
    if (!asset || asset->type == MEDIA_ALLOC)
        return fail_gone(call, "nothing has the handle", text);
    struct buffer description = { 0 };
    media_describe(call->services->media, asset, &description);
    out->kind = BASE_HANDLE;
    out->type = xstrdup("");
    out->blob = blob_new(buffer_text(&description));
    out->whole = blob_text(out->blob);
    buffer_clear(&description);
    return true;
}

static bool find_asset(struct call *call, struct text address, enum right right,
                       struct ref_base *out)
{
    struct target target;
    if (!call_may(call, right, CATEGORY_STORES, address_store(address)) ||
        !address_find_value(call, address, &target))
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
        return find_alloc(call, rest, right, out);
    return text_is(kind, "asset") ? find_asset(call, rest, right, out) : fail_malformed(call, base);
}

static void ref_base_clear(void *object)
{
    struct ref_base *ref_base = object;
    shared_unref(ref_base->blob);
    shared_unref(ref_base->result);
    shared_unref(ref_base->traits);
    free(ref_base->type);
    free(ref_base->claimed);
    json_place_clear(&ref_base->place);
}

struct ref_base *ref_base_find(struct call *call, enum right right)
{
    struct ref_base *ref_base = shared_new(sizeof *ref_base, ref_base_clear);
    bool ok = find_whole(call, call->arguments[0], right, ref_base);
    if (!ok || right == RIGHT_READ)
        call_leave_world(call);
    if (!ok)
        shared_unref(ref_base);
    return ok ? ref_base : NULL;
}

bool ref_base_enter(struct call *call, struct ref_base *ref_base)
{
    ref_base->place.value = ref_base->whole;
    return !ref_base->traits || alloc_enter(ref_base->traits, &ref_base->place) ||
           fail_gone(call, "a change of its type has taken away the part that is",
                     call->arguments[0]);
}

bool ref_base_replace(struct call *call, const struct ref_base *ref_base)
{
    const struct blob *whole = ref_base->result;
    if (ref_base->kind == BASE_COMPONENT)
        return put_component(call, ref_base->entity, text_of(ref_base->type), shared_ref(whole));
    if (ref_base->kind == BASE_ALLOC) {
        /* It may have been released meanwhile. */
        struct media_asset *alloc =
            alloc_find(call, text_from(call->arguments[0], ALLOC_MARK.length));
        return alloc && alloc_replace(call, alloc, whole);
    }
    if (!call_has_room(call, whole->length, ref_base->whole.length))
        return false;
    universe_set_resource(&call->services->universe, ref_base->claim.name, ref_base->type,
                          shared_ref(whole));
    return true;
}
