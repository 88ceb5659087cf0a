/* The commands that find entities by their components. */
#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/world_arguments.h"

enum {
    MAX_TERMS = 64,
    MAX_OPEN_QUERIES = 1000,
    USUAL_TIMEOUT_MS = 5000,
    LONGEST_TIMEOUT_MS = 60000,
    USUAL_ROWS = 100,
};

static bool add_type(struct call *call, string_list *types, struct text type)
{
    if (!read_name(call, "component", type) ||
        !call_may(call, RIGHT_READ, CATEGORY_COMPONENTS, type))
        return false;
    list_add(types, text_copy(type));
    string_list_sort(types);
    return true;
}

static bool read_timeout(struct call *call, struct text text, int64_t *out)
{
    if (text_to_integer(text, out) && *out > 0 && *out <= LONGEST_TIMEOUT_MS)
        return true;
    reply_error(&call->reply, "ERR TIMEOUT takes 1 to %d milliseconds", LONGEST_TIMEOUT_MS);
    return false;
}

static bool set_name(struct filter *filter, struct text name)
{
    struct buffer json = { 0 };
    json_write_string(&json, name);
    string_replace(&filter->name, buffer_take(&json));
    return true;
}

/* In capitals or in small letters only, so that a component may be named Disabled. */
static bool is_option(struct text word, const char *option)
{
    return text_is(word, option) &&
           (text_equal(word, text_of(option)) || word.data[0] != option[0]);
}

/* `timeout_ms` is NULL for a query that does not stay open. */
static bool read_filter(struct call *call, struct filter *filter, int64_t *timeout_ms)
{
    bool ok = call->count <= MAX_TERMS;
    if (!ok)
        reply_error(&call->reply, "ERR limit: a query has at most %d arguments", MAX_TERMS);
    for (size_t i = 1; ok && i < call->count; i++) {
        struct text word = call->arguments[i];
        bool has_more = i + 1 < call->count;
        if (is_option(word, "DISABLED"))
            filter->takes_disabled = true;
        else if (has_more && is_option(word, "WITHOUT"))
            ok = add_type(call, &filter->without, call->arguments[++i]);
        else if (has_more && is_option(word, "NAMED"))
            ok = set_name(filter, call->arguments[++i]);
        else if (has_more && timeout_ms && is_option(word, "TIMEOUT"))
            ok = read_timeout(call, call->arguments[++i], timeout_ms);
        else
            ok = add_type(call, &filter->with, word);
    }
    return ok;
}

void command_entity_query(struct call *call)
{
    struct filter filter = { 0 };
    entity_list found = { 0 };
    if (read_filter(call, &filter, NULL)) {
        world_select(table_find(&call_universe(call)->worlds, call->arguments[0]), &filter, &found);
        reply_array(&call->reply, found.count);
    }
    list_each (entity, &found)
        reply_integer(&call->reply, (int64_t)(*entity)->id);
    list_clear(&found);
    filter_clear(&filter);
}

static void open_query(struct call *call, const struct filter *filter, uint64_t timeout_ms)
{
    struct universe *universe = call_universe(call);
    if (!filter->with.count) {
        reply_error(&call->reply, "ERR an open query needs a component to read");
        return;
    }
    if (universe->queries.count >= MAX_OPEN_QUERIES) {
        reply_error(&call->reply, "ERR limit: %d queries are open; close some", MAX_OPEN_QUERIES);
        return;
    }
    struct open_query query = { ids_take(&call->services->ids, 1), .timeout_ms = timeout_ms,
                                .ends_ms = uv_now(call->services->loop) + timeout_ms };
    query_open(&query, table_find(&universe->worlds, call->arguments[0]), filter);
    if (call_has_room(call, query_bytes(&query), 0)) {
        universe_add_query(universe, query);
        reply_integer(&call->reply, (int64_t)query.id);
    } else {
        query_close(&query);
    }
}

void command_query_open(struct call *call)
{
    struct filter filter = { 0 };
    int64_t timeout_ms = USUAL_TIMEOUT_MS;
    if (read_filter(call, &filter, &timeout_ms))
        open_query(call, &filter, (uint64_t)timeout_ms);
    filter_clear(&filter);
}

/* `out` gets NULL for one that has ended. */
static bool look_for_query(struct call *call, struct open_query **out)
{
    int64_t id;
    if (!call_integer(call, call->arguments[0], &id))
        return false;
    *out = universe_find_query(call_universe(call), (uint64_t)id);
    for (size_t i = 0; *out && i < (*out)->types.count; i++)
        if (!call_may(call, RIGHT_READ, CATEGORY_COMPONENTS, text_of((*out)->types.items[i])))
            return false;
    return true;
}

static void put_row(struct buffer *json, const struct open_query *query,
                    const struct entity *entity)
{
    json_open(json, NULL, '{');
    entity_put_identity(json, entity);
    json_open(json, "components", '{');
    list_each (type, &query->types)
        json_put_json(json, *type,
                      blob_text(components_find(&entity->seed.components, text_of(*type))->value));
    buffer_add_string(json, "}}");
}

void command_query_next(struct call *call)
{
    struct open_query *query;
    int64_t rows = USUAL_ROWS;
    if (!look_for_query(call, &query) ||
        (call->count > 1 && !call_integer(call, call->arguments[1], &rows)))
        return;
    if (!query || rows < 1) {
        reply_error(&call->reply, query ? "ERR the count must be at least 1"
                                        : "GONE that query has been closed, or has expired");
        return;
    }
    struct buffer json = { 0 };
    buffer_add_char(&json, '[');
    for (; rows && query->next < query->entities.count && json.length < call->reply.max_bytes / 2;
         rows--)
        put_row(&json, query, query->entities.items[query->next++]);
    buffer_add_char(&json, ']');
    query->ends_ms = uv_now(call->services->loop) + query->timeout_ms;
    reply_json(&call->reply, &json);
}

void command_query_close(struct call *call)
{
    struct open_query *query;
    if (!look_for_query(call, &query))
        return;
    reply_integer(&call->reply, query != NULL);
    if (query)
        universe_close_query(&call->services->universe, query);
}
