#include "codecs/jsonpath/path.h"

#include "codecs/json/write.h"
#include "codecs/jsonpath/parser.h"

bool json_path_compile(struct json_path *path, struct text text, struct error *error)
{
    struct path_parser loose = { .error = &(struct error){ 0 } };
    struct path_parser standard = { .error = &(struct error){ 0 } };
    *path = (struct json_path){ .loose = parser_run(&loose, text, JSONPATH_LOOSE) };
    if (!json_path_is_legacy(text) && (!path->loose || path->loose->has_blank_after_name))
        path->standard = parser_run(&standard, text, JSONPATH_RFC);
    bool ok = path->loose || path->standard;
    if (!ok) {
        /* The one that got further is likely the one that was meant. */
        bool means_standard = standard.error->message &&
                              (loose.needs_standard || standard.failed_at >= loose.failed_at);
        error_set(error, "cannot read the path '%.*s' %s", TEXT_SHOWN(text),
                  (means_standard ? standard : loose).error->message);
    }
    error_clear(loose.error);
    error_clear(standard.error);
    return ok;
}

void json_path_clear(struct json_path *path)
{
    shared_unref(path->loose);
    shared_unref(path->standard);
    *path = (struct json_path){ 0 };
}

bool json_path_run(const struct json_path *path, struct text json, int64_t *steps,
                   text_list *matches, struct error *error)
{
    struct error cause = { 0 };
    matches->count = 0;
    bool ok = !path->loose || jsonpath_select(path->loose, json, steps, matches, &cause);
    if (ok && path->standard && !matches->count)
        ok = jsonpath_select(path->standard, json, steps, matches, &cause);
    if (!ok)
        error_set(error, "limit: %s", cause.message);
    error_clear(&cause);
    return ok;
}

bool json_path_select(struct text json, struct text path, text_list *matches, struct error *error)
{
    struct json_path compiled;
    bool ok = json_path_compile(&compiled, path, error) &&
              json_path_run(&compiled, json, &(int64_t){ JSONPATH_USUAL_STEPS }, matches, error);
    json_path_clear(&compiled);
    return ok;
}

/* `reached` is how much of the path's text it got through. */
static enum place_result follow(struct json_place *place, const struct jsonpath *path,
                                size_t *reached)
{
    enum place_result result = PLACE_FOUND;
    list_each (segment, &path->query.segments) {
        if (result != PLACE_FOUND)
            return PLACE_MISSING;
        if (!segment_is_singular(segment))
            return PLACE_MALFORMED;
        const struct selector *selector = segment->selectors.items;
        char *name = text_copy(buffer_text(&selector->name));
        result = selector->kind == SELECTOR_NAME ? json_place_enter_member(place, name)
                                                 : json_place_enter_element(place, selector->start);
        free(name);
        *reached = segment->end;
    }
    return result;
}

static const struct jsonpath *choose_reading(const struct json_path *path, struct text value)
{
    if (!path->loose || !path->standard)
        return path->loose ? path->loose : path->standard;
    struct json_place trial = { .value = value };
    bool is_missing = follow(&trial, path->loose, &(size_t){ 0 }) == PLACE_MISSING;
    json_place_clear(&trial);
    return is_missing ? path->standard : path->loose;
}

enum place_result json_path_follow(struct json_place *place, struct text path, struct error *error)
{
    struct json_path compiled;
    if (!json_path_compile(&compiled, path, error))
        return PLACE_MALFORMED;
    struct text reached = { path.data, 0 };
    enum place_result result =
        follow(place, choose_reading(&compiled, place->value), &reached.length);
    json_path_clear(&compiled);
    if (result == PLACE_MALFORMED)
        error_set(error, "'%.*s' is no path to one value, such as .position[0]", TEXT_SHOWN(path));
    else if (result != PLACE_FOUND)
        error_set(error, "there is nothing at %.*s", TEXT_SHOWN(reached));
    return result;
}

bool json_path_write_matches(struct buffer *out, const text_list *matches, struct text path,
                             bool is_legacy, size_t max_bytes, struct error *error)
{
    if (is_legacy && !matches->count)
        return error_set(error, "Path '%.*s' does not exist", TEXT_SHOWN(path));
    if (is_legacy) {
        buffer_add(out, matches->items[0]);
        return true;
    }
    buffer_add_char(out, '[');
    for (size_t i = 0; i < matches->count && out->length <= max_bytes; i++)
        json_put_json(out, NULL, matches->items[i]);
    buffer_add_char(out, ']');
    return true;
}

bool json_path_write(struct buffer *out, struct text value, struct text path, bool is_legacy,
                     size_t max_bytes, struct error *error)
{
    text_list matches = { 0 };
    bool ok = json_path_select(value, path, &matches, error) &&
              json_path_write_matches(out, &matches, path, is_legacy, max_bytes, error);
    list_clear(&matches);
    return ok;
}
