#include "server/commands/access.h"

#include "codecs/scene/component.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/commands/session.h"
#include "store/world/typed.h"

bool call_may(struct call *call, enum right right, enum category category, struct text name)
{
    struct error error = { 0 };
    return permissions_check(call->permissions, right, category, name, &error) ||
           call_fail(call, &error);
}

static bool refuse(struct call *call, const char *what)
{
    reply_error(&call->reply, "NOPERM this token is confined, and may not %s", what);
    return false;
}

bool call_may_use_files(struct call *call, enum right right)
{
    return permissions_allow_files(call->permissions, right) ||
           refuse(call, right == RIGHT_READ ? "read files" : "write files");
}

bool call_may_use_type(struct call *call, struct text name)
{
    return component_type_find(call->registry->rules, name)
               ? call_may(call, RIGHT_READ, CATEGORY_COMPONENTS, name)
               : call_may(call, RIGHT_READ, CATEGORY_STORES, typed_name(name));
}

static bool may_read(struct call *call, struct text address)
{
    return call_may(call, RIGHT_READ, CATEGORY_STORES, address_store(address));
}

bool access_open(struct call *call)
{
    (void)call;
    return true;
}

bool access_by_handler(struct call *call)
{
    return access_open(call);
}

bool access_closed(struct call *call)
{
    return refuse(call, "use this command");
}

bool access_reads_first(struct call *call)
{
    return may_read(call, call->arguments[0]);
}

/* Every `stride`th argument from `first` on. A run of one store is checked once. */
static bool may_reach_stores(struct call *call, enum right right, size_t first, size_t stride)
{
    struct text allowed = NO_TEXT;
    size_t end = call->count - ((call->command->flags & COMMAND_ENDS_WITH_PATH) != 0);
    for (size_t i = first; i < end; i += stride) {
        struct text store = address_store(call->arguments[i]);
        if (!(allowed.data && text_equal(store, allowed)) &&
            !call_may(call, right, CATEGORY_STORES, store))
            return false;
        allowed = store;
    }
    return true;
}

bool access_reads_all(struct call *call)
{
    return may_reach_stores(call, RIGHT_READ, 0, 1);
}

static bool may_read_source(struct call *call, const struct definition *definition)
{
    const struct source *source = definition ? definition->source : NULL;
    for (uint32_t i = 0; source && i < source->definition_count; i++)
        if (!may_read(call, source->definitions[i].type->item.name))
            return false;
    return true;
}

bool access_reads_file_of_first(struct call *call)
{
    struct target target;
    if (!access_reads_first(call) || !address_find_value(call, call->arguments[0], &target))
        return false;
    const struct entry *entry = target_any_entry(call, &target);
    for (uint32_t i = 0; entry && i < entry->layer_count; i++)
        if (!may_read_source(call, entry->layers[i].definition) ||
            !may_read_source(call, entry->layers[i].resolved.definition))
            return false;
    return true;
}

bool access_searches(struct call *call)
{
    struct search_request request;
    return search_read_request(call, &request) &&
           (request.store ? may_read(call, request.store->type->item.name)
                          : refuse(call, "search without naming a STORE"));
}

bool access_follows_store(struct call *call)
{
    struct changes_wait_options options;
    return changes_wait_read_options(call, &options) &&
           (options.store.data ? call_may(call, RIGHT_READ, CATEGORY_STORES, options.store)
                               : refuse(call, "wait for changes without naming a STORE"));
}

bool access_writes_first(struct call *call)
{
    return call_may(call, RIGHT_WRITE, CATEGORY_STORES, address_store(call->arguments[0]));
}

bool access_writes_second(struct call *call)
{
    return call_may(call, RIGHT_WRITE, CATEGORY_STORES, address_store(call->arguments[1]));
}

bool access_fills(struct call *call)
{
    return may_reach_stores(call, RIGHT_WRITE, 1, 2);
}

static bool may_list(struct call *call, struct text pattern)
{
    struct text store = text_cut(&pattern, ':');
    return pattern.data && ruleset_find(call->registry->rules, store) &&
                   !text_contains(store, TEXT("*"))
               ? may_read(call, store)
               : refuse(call, "list without a pattern that starts with a store, such as Item:*");
}

bool access_lists_first(struct call *call)
{
    return may_list(call, call->arguments[0]);
}

bool access_scans(struct call *call)
{
    struct text pattern = TEXT("*");
    for (size_t i = 1; i + 1 < call->count; i += 2)
        pattern = text_is(call->arguments[i], "MATCH") ? call->arguments[i + 1] : pattern;
    return may_list(call, pattern);
}

bool access_allows_channel(const struct permissions *permissions, struct text channel)
{
    struct text family = text_cut(&channel, ':');
    if (!permissions || text_is(family, "__redis__"))
        return true;
    if (!channel.data)
        return (text_is(family, "media") || text_is(family, "files")) &&
               permissions_allow_files(permissions, RIGHT_READ);
    return text_is(family, "assets") &&
           permissions_allow(permissions, RIGHT_READ, CATEGORY_STORES, channel);
}

bool access_subscribes(struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (!access_allows_channel(call->permissions, call->arguments[i]))
            return refuse(call, "join channels but those of its stores, such as assets:Item");
    return true;
}

bool access_reads_worlds(struct call *call)
{
    return permissions_allow_any(call->permissions, RIGHT_READ, CATEGORY_COMPONENTS) ||
           refuse(call, "read worlds, as it may read no component");
}

bool access_writes_worlds(struct call *call)
{
    return permissions_allow_any(call->permissions, RIGHT_WRITE, CATEGORY_COMPONENTS) ||
           refuse(call, "change worlds, as it may write no component");
}

bool access_tracks_own_reads(struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (text_is(call->arguments[i], "BCAST"))
            return refuse(call, "use BCAST");
    return true;
}

bool access_reads_files(struct call *call)
{
    return call_may_use_files(call, RIGHT_READ);
}

bool access_writes_files(struct call *call)
{
    return call_may_use_files(call, RIGHT_WRITE);
}
