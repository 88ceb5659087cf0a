#include "change.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

/* NULL unless just one member was changed or added, and none removed. */
static const char *only_changed_member(const json_t *before, json_t *after)
{
    const char *changed = NULL;
    size_t kept = 0;
    for (void *at = json_object_iter(after); at; at = json_object_iter_next(after, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *old = json_object_get(before, name);
        kept += old != NULL;
        if (json_equal(old, json_object_iter_value(at)))
            continue;
        if (changed)
            return NULL;
        changed = name;
    }
    return kept == json_object_size(before) ? changed : NULL;
}

static bool find_only_changed_element(const json_t *before, const json_t *after, size_t *index)
{
    size_t changes = 0;
    for (size_t i = 0; i < json_array_size(after); i++) {
        if (!json_equal(json_array_get(before, i), json_array_get(after, i))) {
            changes++;
            *index = i;
        }
    }
    return changes == 1 && json_array_size(before) == json_array_size(after);
}

/* Unlike JSON, a path may hold control characters as they are. */
static char *quote(const char *name, struct assetd_error *error)
{
    char *quoted = allocated(calloc(strlen(name) + 2, 2), error);
    if (!quoted)
        return NULL;
    char *end = quoted;
    *end++ = '"';
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            *end++ = '\\';
        *end++ = *name;
    }
    *end = '"';
    return quoted;
}

/* Takes over the step, which may be NULL. */
static bool descend(struct change *change, char *step, json_t *part, struct assetd_error *error)
{
    const char *outer = strcmp(change->path, ".") == 0 ? "" : change->path;
    char *path = step ? string_format(error, "%s[%s]", outer, step) : NULL;
    free(step);
    free(change->path);
    *change = (struct change){ path, part };
    return path != NULL;
}

bool change_narrow(struct change *change, const json_t *before, struct assetd_error *error)
{
    json_t *after = change->value;
    const char *name = json_is_object(before) ? only_changed_member(before, after) : NULL;
    size_t index = 0;
    if (name)
        return descend(change, quote(name, error), json_object_get(after, name), error) &&
               change_narrow(change, json_object_get(before, name), error);
    if (find_only_changed_element(before, after, &index))
        return descend(change, string_format(error, "%zu", index), json_array_get(after, index),
                       error) &&
               change_narrow(change, json_array_get(before, index), error);
    return true;
}
