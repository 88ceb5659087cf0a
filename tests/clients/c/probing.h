/* For the programs that answer each line of their input with a line of JSON. */
#pragma once

#include "assetd.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE_MS = 20000
};

static inline const char *or_none(const char *string)
{
    return *string ? string : NULL;
}

static inline struct assetd_options options_of(const char *address, const char *timeout_ms)
{
    return (struct assetd_options){ .address = or_none(address),
                                    .token = getenv("PROBE_TOKEN"),
                                    .timeout_ms = (unsigned)strtoul(timeout_ms, NULL, 10) };
}

static inline json_t *show_error(const struct assetd_error *error)
{
    return error->code[0] ? json_sprintf("%s %s", error->code, error->message) : json_null();
}

static inline json_t *await_readable(int descriptor)
{
    struct pollfd watched = { .fd = descriptor, .events = POLLIN };
    return json_boolean(poll(&watched, 1, PATIENCE_MS) > 0);
}

/* Replaces the line with the next, for the caller to free. */
static inline bool hear(char **line)
{
    size_t size = 0;
    free(*line);
    *line = NULL;
    if (getline(line, &size, stdin) <= 0)
        return false;
    (*line)[strcspn(*line, "\n")] = '\0';
    return true;
}

/* Takes over the value. */
static inline void say(json_t *json)
{
    json_dumpf(json, stdout, JSON_ENCODE_ANY);
    putchar('\n');
    fflush(stdout);
    json_decref(json);
}
