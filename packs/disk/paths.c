#include "packs/disk/paths.h"

#include "codecs/base/buffer.h"

static void add_steps(struct buffer *out, struct text typed)
{
    char *respelled = text_copy(typed);
    path_respell(respelled);
    struct text path = text_of(respelled);
    size_t root = path_root_length(path);
    if (root) {
        out->length = 0;
        buffer_add(out, (struct text){ path.data, root });
        path = text_from(path, root);
    }
    while (path.data) {
        struct text step = text_cut(&path, '/');
        if (!step.length || text_equal(step, TEXT(".")))
            continue;
        if (out->length && out->data[out->length - 1] != '/')
            buffer_add_char(out, '/');
        buffer_add(out, step);
    }
    free(respelled);
}

char *path_resolve(const char *folder, struct text path)
{
    struct buffer resolved = { 0 };
    add_steps(&resolved, text_of(folder));
    add_steps(&resolved, path);
    if (!resolved.length)
        buffer_add_char(&resolved, '.');
    return buffer_take(&resolved);
}

char *path_outer_folder(const char *path)
{
    return xformat("%.*s.", (int)text_folder(text_of(path)).length, path);
}

struct text path_without_last_step(struct text path)
{
    const char *slash = text_find_last(path, '/');
    return text_between(path.data, slash ? slash : path.data);
}

const char *path_below(struct text folder, const char *path)
{
    folder.length -= text_ends_with(folder, TEXT("/"));
    return text_starts_with(text_of(path), folder) && path[folder.length] == '/'
               ? path + folder.length + 1
               : NULL;
}

char *path_relative(const char *folder, const char *path)
{
    struct buffer way = { 0 };
    struct text common = text_of(folder);
    struct text root = { path, path_root_length(text_of(path)) - 1 };
    if (!text_starts_with(common, root))
        return xstrdup(path);
    for (; common.length && !path_below(common, path); common = path_without_last_step(common))
        buffer_add_string(&way, "../");
    buffer_add_string(&way, path_below(common, path));
    return buffer_take(&way);
}

bool path_climbs(struct text path)
{
    while (path.data)
        if (text_equal(text_cut(&path, '/'), TEXT("..")))
            return true;
    return false;
}
