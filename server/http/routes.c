#include "server/http/routes.h"

#include "server/commands/early.h"
#include "server/commands/services.h"
#include "server/http/console.h"
#include "server/http/response.h"

struct route {
    enum method method;
    const char *path; /* A {step} is any one, and a {step...} all the rest. */
    /* For a handler, its parameters. For a command, its words: $1 and $2 are the open steps, $body
     * is the body, and $name a parameter. With ?name, or ?name=OPTION, it may be left out, and
     * ?name!FLAG has no value. */
    const char *words;
    const char *summary;
    route_handler *handler;
};

#define SEARCH_OPTIONS "?q=TEXT ?tag=TAG ?after=AFTER ?limit=COUNT ?failed!FAILED"
#define PAGE_OPTIONS "?cursor=CURSOR ?limit=COUNT"
#define WRITE_OPTIONS "?version=IFVERSION ?force!FORCE"

static const struct route routes[] = {
    { METHOD_GET, "/v1/assets/{store}/{key}", "GET $1:$2", "The resolved value, or 404." },
    { METHOD_PUT, "/v1/assets/{store}/{key}", "ASSET.PUT $pack $1:$2 $body " WRITE_OPTIONS,
      "Writes the body into a writable pack." },
    { METHOD_DELETE, "/v1/assets/{store}/{key}", "ASSET.DEL $pack $1:$2 " WRITE_OPTIONS,
      "Removes that pack's file." },
    { METHOD_GET, "/v1/assets/{store}", "SEARCH STORE $1 " SEARCH_OPTIONS,
      "A page of a store. Give its `next` as `after` for the next page." },
    { METHOD_GET, "/v1/assets", "SEARCH ?store=STORE " SEARCH_OPTIONS, "The same across stores." },
    { METHOD_GET, "/v1/indexes/{store}/{number}", "GET $1#$2", "A value by index, or 404." },
    { METHOD_GET, "/v1/indexes/{store}", "INDEX.TABLE $1", "The keys in index order." },
    { METHOD_GET, "/v1/stores", "STORE.LIST", "The stores, in load order." },
    { METHOD_GET, "/v1/stores/{store}/values", "STORE.VALUES $1 ?next",
      "A page of all its values, from one generation." },
    { METHOD_GET, "/v1/stores/{store}/keys", "FIND $1 $filter",
      "The keys whose value passes a filter." },
    { METHOD_GET, "/v1/packs", "PACK.LIST", "The packs, lowest first." },
    { METHOD_POST, "/v1/packs", "PACK.ADD $path ?persist!PERSIST", "Loads a pack." },
    { METHOD_DELETE, "/v1/packs/{name}", "PACK.REMOVE $1 ?persist!PERSIST", "Unloads a pack." },
    { METHOD_GET, "/v1/persisted", "PACK.PERSISTED", "The pack changes that outlast a restart." },
    { METHOD_DELETE, "/v1/persisted/{name}", "PACK.FORGET $1", "Takes one back." },
    { METHOD_GET, "/v1/history", "HISTORY ?address " PAGE_OPTIONS,
      "A page of the changes, newest first. Give its `cursor` for the next page." },
    { METHOD_GET, "/v1/history/{store}/{key}", "HISTORY $1:$2 " PAGE_OPTIONS,
      "The same for one asset." },
    { METHOD_GET, "/v1/generations", "GENERATION.LIST " PAGE_OPTIONS,
      "A page of the generations that the history keeps." },
    { METHOD_GET, "/v1/generations/diff", "GENERATION.DIFF $from $to " PAGE_OPTIONS,
      "A page of the assets that differ between two generations." },
    { METHOD_GET, "/v1/generations/pending", "GENERATION.PENDING " PAGE_OPTIONS, "What is held." },
    { METHOD_POST, "/v1/generations/commit", "GENERATION.COMMIT ?id",
      "Lets it through. With an `id`, 409 unless that is what is held." },
    { METHOD_POST, "/v1/generations/rollback", "GENERATION.ROLLBACK $to",
      "Serves a generation's assets again." },
    { METHOD_POST, "/v1/generations/resume", "GENERATION.RESUME", "Ends a rollback." },
    { METHOD_PUT, "/v1/generations/names/{name}", "GENERATION.NAME ?generation $1",
      "Names a generation, or the served one." },
    { METHOD_DELETE, "/v1/generations/names/{name}", "GENERATION.UNNAME $1", "Takes a name away." },
    { METHOD_GET, "/v1/problems", "PROBLEMS", "The current problems." },
    { METHOD_GET, "/v1/status", "STATUS", "What `assetd status` shows." },
    { METHOD_GET, "/v1/commands/{name}", "?arg", "Any command that does not write.",
      serve_commands },
    { METHOD_POST, "/v1/commands/{name}", "?arg",
      "Any command. The body is a JSON array of more arguments.", serve_commands },
    { METHOD_POST, "/v1/commands", "",
      "The same with the name in the array. An array of those is a transaction.", serve_commands },
    { METHOD_GET, "/v1/files", "FILE.LIST ?prefix=PREFIX ?after=AFTER ?limit=COUNT",
      "A page of the files under `Common/`, with their hashes." },
    { METHOD_GET, "/v1/files/{path...}", "", "A file under `Common/`, or one range of it.",
      serve_files },
    { METHOD_GET, "/v1/changes", "?since ?wait ?values ?store",
      "What `CHANGES.SINCE` gives. With `wait`, in milliseconds, a long poll by `CHANGES.WAIT`.",
      serve_changes },
    { METHOD_GET, "/v1/events", "?channel ?since", "The change feed, as server-sent events.",
      serve_events },
    { METHOD_GET, "/healthz", "", "200 while it serves. It needs no token.", serve_health },
    { METHOD_GET, "/readyz", "?strict",
      "What `READY` gives. With `strict`, 503 unless the files are what is served. It needs no "
      "token.",
      serve_readiness },
    { METHOD_GET, "/metrics", "", "For Prometheus.", serve_metrics },
};

static bool matches(const struct route *route, struct text path, struct text steps[2])
{
    struct text pattern = text_of(route->path);
    size_t count = 0;
    steps[0] = steps[1] = NO_TEXT;
    while (pattern.data && path.data) {
        struct text wanted = text_cut(&pattern, '/');
        if (text_ends_with(wanted, TEXT("...}"))) {
            steps[count] = path;
            return path.length > 0;
        }
        struct text given = text_cut(&path, '/');
        if (text_starts_with(wanted, TEXT("{")) && given.length && count < 2)
            steps[count++] = given;
        else if (!text_equal(wanted, given))
            return false;
    }
    return !pattern.data && !path.length;
}

/* The parameter that one of a route's words names, or none. */
static struct text parameter_of(struct text word)
{
    if (word.length < 2 || !strchr("?$", word.data[0]) || ascii_is_digit(word.data[1]) ||
        text_is(word, "$body"))
        return NO_TEXT;
    return (struct text){ word.data + 1, strcspn(word.data + 1, " =!") };
}

static void write_parameters(struct buffer *out, const struct route *route, const char *quote)
{
    const char *separator = "";
    for (struct text words = text_of(route->words); words.length;) {
        struct text name = parameter_of(text_cut(&words, ' '));
        if (!name.data)
            continue;
        buffer_format(out, "%s%s%.*s%s", separator, quote, TEXT_SHOWN(name), quote);
        separator = ", ";
    }
}

static bool takes(const struct route *route, struct text name)
{
    for (struct text words = text_of(route->words); words.length;)
        if (text_equal(parameter_of(text_cut(&words, ' ')), name))
            return true;
    return false;
}

/* A misspelt one would otherwise turn a careful write into a blind one. */
static bool read_parameters(struct visit *visit, const struct route *route)
{
    for (struct text rest = http_query(&visit->exchange->request); rest.length;) {
        struct text value = text_cut(&rest, '&');
        struct parameter parameter = { 0 };
        percent_decode(&parameter.name, text_cut(&value, '='), true);
        percent_decode(&parameter.value, value, true);
        list_add(&visit->parameters, parameter);
        if (takes(route, buffer_text(&parameter.name)))
            continue;
        struct buffer known = { 0 };
        write_parameters(&known, route, "");
        respond_error(visit->exchange, STATUS_BAD_REQUEST,
                      "ERR unknown parameter \"%.*s\"; this route takes %s",
                      TEXT_SHOWN(buffer_text(&parameter.name)),
                      known.length ? buffer_string(&known) : "none");
        buffer_clear(&known);
        return false;
    }
    return true;
}

struct text visit_parameter(const struct visit *visit, struct text name)
{
    for (size_t i = visit->parameters.count; i--;)
        if (text_equal(buffer_text(&visit->parameters.items[i].name), name))
            return buffer_text(&visit->parameters.items[i].value);
    return NO_TEXT;
}

bool flag_is_on(struct text value)
{
    return value.data && !text_is(value, "0") && !text_is(value, "false");
}

static void add_option(text_list *words, struct text word, struct text value)
{
    struct text option = text_from(word, 1 + parameter_of(word).length);
    bool is_flag = text_starts_with(option, TEXT("!"));
    if (!value.data || (is_flag && !flag_is_on(value)))
        return;
    if (option.length)
        list_add(words, text_from(option, 1));
    if (!is_flag)
        list_add(words, value);
}

/* `address` is room for the one word that is made of both steps. */
static bool add_word(const struct visit *visit, text_list *words, struct text word,
                     struct buffer *address)
{
    struct text name = parameter_of(word);
    struct text value = name.data ? visit_parameter(visit, name) : word;
    if (word.data[0] == '?') {
        add_option(words, word, value);
        return true;
    }
    if (text_starts_with(word, TEXT("$1"))) {
        buffer_add(address, buffer_text(&visit->steps[0]));
        if (word.length > 2)
            buffer_add_char(address, word.data[2]);
        buffer_add(address, buffer_text(&visit->steps[1]));
        value = buffer_text(address);
    } else if (text_is(word, "$body")) {
        value = buffer_text(&visit->exchange->request.body);
    }
    if (value.data)
        list_add(words, value);
    else
        respond_error(visit->exchange, STATUS_BAD_REQUEST, "ERR the parameter \"%.*s\" is required",
                      TEXT_SHOWN(name));
    return value.data != NULL;
}

static void run_command(const struct visit *visit, const struct route *route)
{
    text_list words = { 0 };
    struct buffer address = { 0 };
    bool ok = true;
    for (struct text rest = text_of(route->words); ok && rest.length;)
        ok = add_word(visit, &words, text_cut(&rest, ' '), &address);
    if (route->method == METHOD_PUT &&
        http_header_count(&visit->exchange->request, "If-None-Match")) {
        list_add(&words, TEXT("IFVERSION"));
        list_add(&words, TEXT("0"));
    }
    if (ok)
        exchange_ask(visit->exchange, words.items, words.count, respond_with_reply_or_404);
    list_clear(&words);
    buffer_clear(&address);
}

/* One that a write cannot honour is refused, or a careful write would become a blind one. */
static bool check_preconditions(const struct visit *visit, const struct route *route)
{
    const struct http_request *request = &visit->exchange->request;
    struct text unless = http_header(request, "If-None-Match");
    bool asks_for_new = route->method == METHOD_PUT && takes(route, TEXT("version")) &&
                        text_is(unless, "*") && !visit_parameter(visit, TEXT("version")).data;
    if (route->method == METHOD_GET ||
        (!http_header_count(request, "If-Match") && (!unless.data || asks_for_new)))
        return true;
    respond_error(visit->exchange, STATUS_BAD_REQUEST,
                  "ERR an ETag is not a version; give the one of ASSET.INFO as the parameter "
                  "\"version\"");
    return false;
}

/* An id that was posted as a form or as JSON would be ignored, and all that is held let through. */
static bool check_body(const struct visit *visit, const struct route *route)
{
    if (!visit->exchange->request.body.length ||
        !text_starts_with(text_of(route->words), TEXT("GENERATION.")))
        return true;
    respond_error(visit->exchange, STATUS_BAD_REQUEST,
                  "ERR this route takes no body; give its parameters in the query");
    return false;
}

static void run(struct exchange *exchange, const struct route *route, const struct text steps[2])
{
    struct visit visit = { exchange };
    for (size_t i = 0; i < COUNT_OF(visit.steps); i++)
        percent_decode(&visit.steps[i], steps[i], false);
    if (read_parameters(&visit, route) && check_preconditions(&visit, route) &&
        check_body(&visit, route)) {
        if (route->handler)
            route->handler(&visit);
        else
            run_command(&visit, route);
    }
    list_each (parameter, &visit.parameters) {
        buffer_clear(&parameter->name);
        buffer_clear(&parameter->value);
    }
    list_clear(&visit.parameters);
    for (size_t i = 0; i < COUNT_OF(visit.steps); i++)
        buffer_clear(&visit.steps[i]);
}

/* Before the first commit. A route that is only a command leaves that to dispatch. */
static bool postpone(struct exchange *exchange, const struct route *route)
{
    if (exchange->session.services->registry || !route->handler || route->handler == serve_health)
        return false;
    exchange->stage = EXCHANGE_POSTPONED;
    early_wait(&exchange->session);
    return true;
}

void routes_run(struct exchange *exchange)
{
    struct text path = http_path(&exchange->request);
    enum method method = exchange->request.method;
    struct buffer allowed = { 0 };
    struct text steps[2];
    method = method == METHOD_HEAD ? METHOD_GET : method;
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (!matches(route, path, steps))
            continue;
        if (route->method == method) {
            buffer_clear(&allowed);
            if (!postpone(exchange, route))
                run(exchange, route, steps);
            return;
        }
        buffer_format(&allowed, "%s%s",
                      allowed.length ? ", " : "Allow: ", method_name(route->method));
    }
    if (allowed.length) {
        buffer_add_string(&allowed, "\r\n");
        respond_error_with(
            exchange,
            (struct response){ STATUS_METHOD_NOT_ALLOWED, .headers = buffer_string(&allowed) },
            TEXT("ERR this route does not take that method"));
    } else if (method != METHOD_GET || !console_serve(exchange, path)) {
        respond_error(exchange, STATUS_NOT_FOUND,
                      "ERR unknown route %.*s; `assetd help routes` lists them", TEXT_SHOWN(path));
    }
    buffer_clear(&allowed);
}

void routes_write_help(struct buffer *out)
{
    buffer_add_string(out, "\n| Route | Parameters | Command | Answer |\n|---|---|---|---|\n");
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        buffer_format(out, "| `%s %s` | ", method_name(route->method), route->path);
        write_parameters(out, route, "`");
        const char *tick = route->handler ? "" : "`";
        buffer_format(out, " | %s%.*s%s | %s |\n", tick,
                      route->handler ? 0 : (int)strcspn(route->words, " "), route->words, tick,
                      route->summary);
    }
}
