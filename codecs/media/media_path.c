#include "codecs/media/media_path.h"

#include "codecs/media/product.h"

bool media_path_is_valid(struct text path)
{
    bool is_valid = text_is_plain(path, MAX_MEDIA_PATH_BYTES);
    while (is_valid && path.data) {
        struct text step = text_cut(&path, '/');
        is_valid = step.length && !text_is(step, ".") && !text_is(step, "..");
    }
    return is_valid;
}

char *media_path_beside(struct text path, struct text name)
{
    struct buffer joined = { 0 };
    bool ok = !text_starts_with(name, TEXT("/"));
    buffer_add(&joined, text_folder(path));
    while (ok && name.data) {
        struct text step = text_cut(&name, '/');
        if (!text_is(step, "..")) {
            if (step.length && !text_is(step, "."))
                buffer_format(&joined, "%.*s%s", (int)step.length, step.data, name.data ? "/" : "");
        } else if ((ok = joined.length > 0)) {
            joined.length--;
            joined.length -= text_last_step(buffer_text(&joined)).length;
        }
    }
    if (ok && media_path_is_valid(buffer_text(&joined)) &&
        !text_contains(buffer_text(&joined), TEXT(SUB_ASSET_MARK)))
        return buffer_take(&joined);
    buffer_clear(&joined);
    return NULL;
}

struct text media_path_cut_sub_asset(struct text *path)
{
    struct text mark = TEXT(SUB_ASSET_MARK);
    const char *found = text_find(*path, mark);
    if (!found)
        return NO_TEXT;
    struct text name = text_between(found + mark.length, text_end(*path));
    *path = text_between(path->data, found);
    return name;
}

struct text media_path_in_scene(struct text path)
{
    media_path_cut_sub_asset(&path);
    const char *dot = path.length ? memchr(path.data, '.', path.length) : NULL;
    const char *mark = dot ? memchr(dot, '#', (size_t)(text_end(path) - dot)) : NULL;
    return mark ? text_between(path.data, mark) : path;
}
