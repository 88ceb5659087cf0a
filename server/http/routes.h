/* The one table of routes. Most are a command with its arguments taken from the request. */
#pragma once

#include "codecs/json/path.h"
#include "server/http/exchange.h"

struct parameter {
    struct buffer name;
    struct buffer value;
};

/* A request that has found its route. All of it is decoded. */
struct visit {
    struct exchange *exchange;
    struct buffer steps[2]; /* Those of the path that the route leaves open. */
    LIST(struct parameter) parameters;
};

typedef void route_handler(const struct visit *visit);

/* The last of that name, or none. */
struct text visit_parameter(const struct visit *visit, struct text name);
/* For the value of a parameter. It is on if it is there, unless it is 0 or false. */
bool flag_is_on(struct text value);

void routes_run(struct exchange *exchange);
/* Every route, as Markdown. */
void routes_write_help(struct buffer *out);

/* In commands.c, files.c, events.c, metrics.c and probes.c. */
route_handler serve_commands, serve_files, serve_changes, serve_events, serve_metrics, serve_health,
    serve_readiness;
