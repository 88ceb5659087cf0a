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

/* The subject of a call that looks for entities. */
struct selection {
    struct shared shared;
    struct filter filter;
    int64_t timeout_ms;
    string_list locked_types;
    struct open_query *query;
};

static void selection_clear(void *object)
{
    struct selection *selection = object;
    filter_clear(&selection->filter);
    string_list_clear(&selection->locked_types);
    shared_unref(selection->query);
}

static bool has_many_candidates(struct call *call)
{
    const struct selection *selection = call->subject;
    return world_count_candidates(call->world, &selection->filter) * call->world->largest_bytes >
           SLOW_COPY_BYTE_COUNT;
}

/* With `conclude`, the query stays open. It locks only what its client could write: a reader must
 * not stop a writer. */
static void select_in_world(struct call *call, command_handler *step, command_handler *conclude)
{
    /* A call that has waited for its world comes with the selection that it had made. */
    void *earlier = call->subject;
    struct selection *selection = call->subject = shared_new(sizeof *selection, selection_clear);
    selection->timeout_ms = USUAL_TIMEOUT_MS;
    if (read_filter(call, &selection->filter, conclude ? &selection->timeout_ms : NULL)) {
        list_each (type, &selection->filter.with)
            if (conclude && call->session->may_write &&
                permissions_allow(call->permissions, RIGHT_WRITE, CATEGORY_COMPONENTS,
                                  text_of(*type)))
                list_add(&selection->locked_types, xstrdup(*type));
        call_in_world(call, has_many_candidates, step, conclude);
    }
    shared_unref(selection);
    call->subject = earlier;
}

static void reply_ids(struct call *call)
{
    const struct selection *selection = call->subject;
    entity_list found = { 0 };
    world_select(call->world, &selection->filter, &found);
    reply_array(&call->reply, found.count);
    list_each (entity, &found)
        reply_integer(&call->reply, (int64_t)(*entity)->id);
    list_clear(&found);
}

void command_entity_query(struct call *call)
{
    select_in_world(call, reply_ids, NULL);
}

static void copy_rows(struct call *call)
{
    struct selection *selection = call->subject;
    if (selection->filter.with.count)
        selection->query = query_open(ids_take(call->ids, 1), call->world, &selection->filter,
                                      &selection->locked_types, call->config->limits.world_bytes);
    else
        reply_error(&call->reply, "ERR an open query needs a component to read");
}

/* Each owner has room of its own, so that none can crowd another out. NULL is too large. */
static bool has_room_for(struct call *call, const struct open_query *wanted)
{
    const char *owner = session_owner(call->session);
    size_t count = 0;
    size_t bytes = wanted ? query_bytes(wanted) : 0;
    table_each (const struct open_query, query, &call_universe(call)->queries) {
        if (strcmp(query->owner, owner) == 0) {
            count++;
            bytes += query_bytes(query);
        }
    }
    if (count >= MAX_OPEN_QUERIES)
        reply_error(&call->reply, "ERR limit: %d queries are open; close some", MAX_OPEN_QUERIES);
    else if (!wanted || bytes > call->config->limits.world_bytes)
        reply_error(
            &call->reply,
            "ERR limit: the rows of open queries would exceed %zu bytes (limits.world_bytes)",
            call->config->limits.world_bytes);
    else
        return true;
    return false;
}

static void keep_open(struct call *call)
{
    const struct selection *selection = call->subject;
    struct open_query *query = selection->query;
    if (!has_room_for(call, query))
        return;
    query->owner = xstrdup(session_owner(call->session));
    query->timeout_ms = (uint64_t)selection->timeout_ms;
    query->ends_ms = uv_now(call->services->loop) + query->timeout_ms;
    universe_add_query(&call->services->universe, query);
    reply_integer(&call->reply, (int64_t)query->id);
}

void command_query_open(struct call *call)
{
    select_in_world(call, copy_rows, keep_open);
}

/* `out` gets NULL for one that has ended. */
static bool look_for_query(struct call *call, struct open_query **out)
{
    int64_t id;
    if (!call_integer(call, call->arguments[0], &id))
        return false;
    *out = universe_find_query(call_universe(call), (uint64_t)id);
    if (!*out || session_may_use(call->session, (*out)->owner))
        return true;
    reply_error(&call->reply,
                "NOPERM that query was opened with other rights than this connection has");
    return false;
}

/* The token may have lost a right since. */
static bool may_read_rows(struct call *call, const struct open_query *query)
{
    list_each (type, &query->types)
        if (!call_may(call, RIGHT_READ, CATEGORY_COMPONENTS, text_of(*type)))
            return false;
    return true;
}

struct page {
    struct shared shared;
    const struct open_query *query;
    struct text rows;
};

static void page_clear(void *object)
{
    shared_unref(((struct page *)object)->query);
}

static void reply_page(struct call *call)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '[');
    buffer_add(&json, ((const struct page *)call->subject)->rows);
    buffer_add_char(&json, ']');
    reply_json(&call->reply, &json);
}

void command_query_next(struct call *call)
{
    struct open_query *query;
    int64_t count = USUAL_ROWS;
    if (!look_for_query(call, &query) || (query && !may_read_rows(call, query)) ||
        (call->count > 1 && !call_integer(call, call->arguments[1], &count)))
        return;
    if (!query || count < 1) {
        reply_error(&call->reply, query ? "ERR the count must be at least 1"
                                        : "GONE that query has been closed, or has expired");
        return;
    }
    struct page *page = shared_new(sizeof *page, page_clear);
    page->query = shared_ref(query);
    page->rows = query_take_rows(query, (size_t)count, call->reply.max_bytes / 2);
    query->ends_ms = uv_now(call->services->loop) + query->timeout_ms;
    call_work(call,
              (struct work){ page, page->rows.length > SLOW_COPY_BYTE_COUNT, .step = reply_page });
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
