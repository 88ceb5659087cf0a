#include "server/commands/access.h"

#include "server/commands/address.h"
#include "server/commands/search.h"
#include "server/commands/services.h"
#include "server/commands/session.h"

bool call_may(struct call *call, enum right right, enum category category, struct text name)
{
    struct error error = { 0 };
    return permissions_check(session_permissions(call->session), right, category, name, &error) ||
           call_fail(call, &error);
}

static bool refuse(struct call *call, const char *what)
{
    reply_error(&call->reply, "NOPERM this token is confined, and may not %s", what);
    return false;
}

bool call_may_use_files(struct call *call, enum right right)
{
    return permissions_allow_files(session_permissions(call->session), right) ||
           refuse(call, right == RIGHT_READ ? "read files" : "write files");
}

static bool may_read(struct call *call, struct text address)
{
    return call_may(call, RIGHT_READ, CATEGORY_STORES, address_store(address));
}

/* It shows no content, or its handler checks each thing that it touches. */
static bool is_open(struct call *call)
{
    (void)call;
    return true;
}

static bool is_closed(struct call *call)
{
    return refuse(call, "use this command");
}

static bool reads_first(struct call *call)
{
    return may_read(call, call->arguments[0]);
}

static bool reads_all(struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (!may_read(call, call->arguments[i]))
            return false;
    return true;
}

static bool may_read_source(struct call *call, const struct definition *definition)
{
    const struct source *source = definition ? definition->source : NULL;
    for (uint32_t i = 0; source && i < source->definition_count; i++)
        if (!may_read(call, source->definitions[i].type->item.name))
            return false;
    return true;
}

static bool reads_file_of_first(struct call *call)
{
    struct target target;
    if (!reads_first(call) || !address_find_value(call, call->arguments[0], &target))
        return false;
    const struct entry *entry = target_any_entry(call, &target);
    for (uint32_t i = 0; entry && i < entry->layer_count; i++)
        if (!may_read_source(call, entry->layers[i].definition) ||
            !may_read_source(call, entry->layers[i].resolved.definition))
            return false;
    return true;
}

static bool searches(struct call *call)
{
    struct search_request request;
    return search_read_request(call, &request) &&
           (request.store ? may_read(call, request.store->type->item.name)
                          : refuse(call, "search without naming a STORE"));
}

static bool writes_first(struct call *call)
{
    return call_may(call, RIGHT_WRITE, CATEGORY_STORES, address_store(call->arguments[0]));
}

static bool writes_second(struct call *call)
{
    return call_may(call, RIGHT_WRITE, CATEGORY_STORES, address_store(call->arguments[1]));
}

static bool fills(struct call *call)
{
    for (size_t i = 1; i < call->count; i += 2)
        if (!call_may(call, RIGHT_WRITE, CATEGORY_STORES, address_store(call->arguments[i])))
            return false;
    return true;
}

static bool may_list(struct call *call, struct text pattern)
{
    struct text store = text_cut(&pattern, ':');
    return pattern.data && ruleset_find(call->registry->rules, store) &&
                   !text_contains(store, TEXT("*"))
               ? may_read(call, store)
               : refuse(call, "list without a pattern that starts with a store, such as Item:*");
}

static bool lists_first(struct call *call)
{
    return may_list(call, call->arguments[0]);
}

static bool scans(struct call *call)
{
    struct text pattern = TEXT("*");
    for (size_t i = 1; i + 1 < call->count; i += 2)
        pattern = text_is(call->arguments[i], "MATCH") ? call->arguments[i + 1] : pattern;
    return may_list(call, pattern);
}

bool confinement_allows_channel(const struct permissions *permissions, struct text channel)
{
    struct text family = text_cut(&channel, ':');
    if (!permissions || text_is(family, "__redis__"))
        return true;
    if (!channel.data)
        return text_is(family, "media") && permissions_allow_files(permissions, RIGHT_READ);
    return text_is(family, "assets") &&
           permissions_allow(permissions, RIGHT_READ, CATEGORY_STORES, channel);
}

static bool subscribes(struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (!confinement_allows_channel(session_permissions(call->session), call->arguments[i]))
            return refuse(call, "join channels but those of its stores, such as assets:Item");
    return true;
}

static bool tracks_own_reads(struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (text_is(call->arguments[i], "BCAST"))
            return refuse(call, "use BCAST");
    return true;
}

static bool reads_files(struct call *call)
{
    return call_may_use_files(call, RIGHT_READ);
}

static bool writes_files(struct call *call)
{
    return call_may_use_files(call, RIGHT_WRITE);
}

bool confinement_allows(struct call *call)
{
    /* By the name of a command, or else of its group. The first that fits decides. */
    static const struct {
        const char *name;
        bool (*allows)(struct call *call);
    } rules[] = {
        { "MGET", reads_all },
        { "EXISTS", reads_all },
        { "TAG.ID", is_open },
        { "ASSET.EXPORT", reads_file_of_first },
        { "ASSET.CONTAINED", reads_file_of_first },
        { "ASSET.LINKS", reads_first },
        { "ASSET.LAYERS", reads_file_of_first },
        { "ASSET.SOURCE", reads_file_of_first },
        { "SEARCH", searches },
        { "ASSET.PUT", writes_second },
        { "ASSET.DEL", writes_second },
        { "ASSET.SAVE", writes_second },
        { "ASSET.REVERT", writes_first },
        { "PACK.FILL", fills },
        { "PACK.CREATE", is_open },
        { "MEDIA.STORE", writes_files },
        { "MEDIA.UNLOAD", writes_files },
        { "MEDIA.LEASE", is_open },
        { "KEYS", lists_first },
        { "SCAN", scans },
        { "STORE.LIST", is_open },
        { "STATUS", is_open },
        { "INFO", is_open },
        { "CONFIG GET", is_open },
        { "COMMAND", is_open },
        { "COMMAND DOCS", is_open },
        { "SUBSCRIBE", subscribes },
        { "UNSUBSCRIBE", is_open },
        { "CLIENT LIST", is_closed },
        { "CLIENT TRACKING", tracks_own_reads },
        { "Values", reads_first },
        { "Tags", reads_first },
        { "Indexes", reads_first },
        { "Assets", reads_first },
        { "Media", reads_files },
        { "References", is_open },
        { "Worlds", is_open },
        { "Transactions", is_open },
        { "Connection", is_open },
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].name, call->command->name) == 0 ||
            strcmp(rules[i].name, call->command->group) == 0)
            return rules[i].allows(call);
    return is_closed(call);
}
