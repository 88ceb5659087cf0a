#include "server/commands/world_arguments.h"

#include "codecs/json/place.h"
#include "codecs/json/write.h"
#include "codecs/scene/component.h"
#include "server/commands/session.h"
#include "store/world/typed.h"

struct universe *call_universe(struct call *call)
{
    universe_expire(&call->services->universe, uv_now(call->services->loop));
    return &call->services->universe;
}

bool call_has_room(struct call *call, size_t added, size_t freed)
{
    struct error error = { 0 };
    return universe_has_room(call_universe(call), added, freed,
                             call->services->config->limits.world_bytes, &error) ||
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

bool look_for_entity(struct call *call, struct text world, struct text id, struct located *out)
{
    int64_t number;
    if (!call_integer(call, id, &number))
        return false;
    out->world = table_find(&call_universe(call)->worlds, world);
    out->entity = world_find(out->world, (uint64_t)number);
    return true;
}

bool find_entity(struct call *call, struct text world, struct text id, struct located *out)
{
    if (!look_for_entity(call, world, id, out))
        return false;
    if (!out->world)
        reply_error(&call->reply, "GONE there is no world \"%.*s\"", TEXT_SHOWN(world));
    else if (!out->entity)
        reply_error(&call->reply, "GONE the world \"%.*s\" has no entity %.*s", TEXT_SHOWN(world),
                    TEXT_SHOWN(id));
    return out->entity != NULL;
}

bool may_write_component(struct call *call, const struct entity *entity, struct text type)
{
    struct error error = { 0 };
    return call_may(call, RIGHT_WRITE, CATEGORY_COMPONENTS, type) &&
           (universe_is_unlocked(&call->services->universe, entity, type, &error) ||
            call_fail(call, &error));
}

bool may_change_subtree(struct call *call, const struct entity *root,
                        enum subtree_change subtree_change, size_t *bytes)
{
    bool is_confined = call->session->token_name != NULL;
    if (!is_confined && !bytes &&
        (subtree_change == SUBTREE_MOVE || !call->services->universe.queries.count))
        return true;
    for (const struct entity *entity = root; entity;) {
        if (subtree_change == SUBTREE_SWEEP && entity_is_spared(entity)) {
            entity = entity_after(entity, root);
            continue;
        }
        for (size_t i = 0; (is_confined || entity->readers) && i < entity->seed.components.count;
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

bool put_component(struct call *call, struct located where, struct text type,
                   const struct blob *value)
{
    const component_list *components = &where.entity->seed.components;
    const struct component *old = components_find(components, type);
    const struct component *component = component_new(type, value);
    bool ok = may_write_component(call, where.entity, type) &&
              call_has_room(call, component_bytes(component), component_bytes(old));
    if (ok && !(ok = old || components->count < MAX_COMPONENTS))
        reply_error(&call->reply, "ERR limit: an entity has at most %d components", MAX_COMPONENTS);
    if (ok)
        world_put_component(where.world, where.entity, component);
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
    const struct ruleset *rules = call->services->registry->rules;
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

void entity_put_identity(struct buffer *json, const struct entity *entity)
{
    json_put_integer(json, "id", (int64_t)entity->id);
    json_put_json(json, "name", blob_text(entity->seed.name));
}

void entity_put_children(struct buffer *json, const char *name, const struct entity *entity)
{
    json_open(json, name, '[');
    for (const struct entity *child = entity->first_child; child; child = child->next)
        json_put_integer(json, NULL, (int64_t)child->id);
    buffer_add_char(json, ']');
}
