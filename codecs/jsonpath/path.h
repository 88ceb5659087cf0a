/* The paths that clients send, and RedisJSON's answers to them. A path is in the loose dialect, or
 * else in that of the RFC, and never in a mix.
 *
 * The two read one thing differently: in `$.a .b`, the loose dialect takes the blank for a part of
 * the name. That reading counts if it selects anything, and otherwise the RFC's does. */
#pragma once

#include "codecs/json/place.h"
#include "codecs/jsonpath/jsonpath.h"

/* A path that is read once, for many values. At least one of its readings is there. */
struct json_path {
    struct jsonpath *loose;
    struct jsonpath *standard;
};

/* The error quotes the path, and says where it is wrong. */
bool json_path_compile(struct json_path *path, struct text text, struct error *error);
void json_path_clear(struct json_path *path);
/* As jsonpath_select, with an error that starts "limit: ". */
bool json_path_run(const struct json_path *path, struct text json, int64_t *steps,
                   text_list *matches, struct error *error);

/* Compiles and runs it, with the usual steps. */
bool json_path_select(struct text json, struct text path, text_list *matches, struct error *error);

/* Moves the place along a path that names one value. Unless that is found, the error says why. */
enum place_result json_path_follow(struct json_place *place, struct text path, struct error *error);

/* Appends what RedisJSON answers: an array of the matches, or with `is_legacy` the first, of which
 * there must be one. It stops adding matches once `out` is longer than `max_bytes`. */
bool json_path_write_matches(struct buffer *out, const text_list *matches, struct text path,
                             bool is_legacy, size_t max_bytes, struct error *error);
/* Selects them first. */
bool json_path_write(struct buffer *out, struct text value, struct text path, bool is_legacy,
                     size_t max_bytes, struct error *error);
