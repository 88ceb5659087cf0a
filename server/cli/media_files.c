#include "server/cli/media_files.h"

#include "packs/disk/files.h"
#include "server/cli/loading.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool media_tool_open(struct media_tool *media_tool, struct invocation *invocation)
{
    *media_tool = (struct media_tool){ invocation, cli_configure(invocation, false) };
    decoder_init(&media_tool->decoder, -1);
    return media_tool->config != NULL;
}

void media_tool_close(struct media_tool *media_tool)
{
    decoder_rest(&media_tool->decoder);
    shared_unref(media_tool->config);
}

char *path_absolute(const char *path)
{
    char *real = realpath(*path ? path : ".", NULL);
    if (real || !*path)
        return real ? real : xstrdup("/");
    struct text name = text_last_step(text_of(path));
    char *outer =
        text_copy((struct text){ path, (size_t)(name.data - path) - (name.data - path > 1) });
    char *base = path_absolute(outer);
    char *joined = path_resolve(base, name.length ? name : TEXT("."));
    free(base);
    free(outer);
    return joined;
}

/* What follows the folder in a path below it, or NULL. */
static const char *path_below(struct text folder, const char *path)
{
    folder.length -= text_ends_with(folder, TEXT("/"));
    return text_starts_with(text_of(path), folder) && path[folder.length] == '/'
               ? path + folder.length + 1
               : NULL;
}

static struct text outer_of(struct text path)
{
    return text_between(path.data, text_last_step(path).data - (path.length > 0));
}

char *path_relative(const char *folder, const char *path)
{
    struct buffer way = { 0 };
    struct text common = text_of(folder);
    for (; common.length && !path_below(common, path); common = outer_of(common))
        buffer_add_string(&way, "../");
    buffer_add_string(&way, path_below(common, path));
    return buffer_take(&way);
}

char *media_tool_root(const struct media_tool *media_tool, const char *file, const char *fallback)
{
    if (media_tool->invocation->root)
        return path_absolute(media_tool->invocation->root);
    char *path = path_absolute(file);
    struct text folder = outer_of(text_of(path));
    struct text common = folder;
    while (common.length && !text_is(text_last_step(common), "Common"))
        common = outer_of(common);
    char *root = common.length ? text_copy(common)
                 : fallback    ? path_absolute(fallback)
                               : text_copy(folder.length ? folder : TEXT("/"));
    free(path);
    return root;
}

static int read_below(void *root, struct text path, size_t max_bytes, struct buffer *out,
                      const char **pack, struct error *error)
{
    (void)pack;
    int failure = file_read_below(root, path, max_bytes, false, out);
    if (failure)
        error_set(error, "%s",
                  failure == EINVAL  ? "it is no plain file"
                  : failure == ELOOP ? "it is a link"
                                     : errno_text(failure));
    return failure;
}

int media_tool_read(const char *file, size_t max_bytes, bool is_prefix, struct buffer *out)
{
    char *path = path_absolute(file);
    char *folder = path_outer_folder(path);
    int failure = file_read_below(folder, text_last_step(text_of(path)), max_bytes, is_prefix, out);
    free(folder);
    free(path);
    return failure;
}

bool media_tool_decode(struct media_tool *media_tool, const char *file, const char *fallback_root,
                       struct decode_request how, struct decoded_file *out, struct error *error)
{
    char *root = media_tool_root(media_tool, file, fallback_root);
    char *path = path_absolute(file);
    /* A file outside the root has only its own folder. */
    if (!path_below(text_of(root), path))
        string_replace(&root, text_copy(text_between(path, text_last_step(text_of(path)).data)));
    how.config = media_tool->config;
    how.path = text_of(path_below(text_of(root), path));
    how.read = read_below;
    how.context = root;
    *out = (struct decoded_file){ .origin = media_origin_new() };
    bool ok = decoder_run(&media_tool->decoder, &how, &out->product, out->origin, error);
    if (!ok && text_contains(text_of(error->message), TEXT("no path inside the pack")))
        error_set(error, "%s, which is taken to be %s; --root names another folder", error->message,
                  root);
    free(path);
    free(root);
    return ok;
}

void decoded_file_clear(struct decoded_file *decoded)
{
    shared_list_clear(&decoded->product);
    shared_unref(decoded->origin);
}

static bool list_inside(const char *top, const char *inner, string_list *out, struct error *error)
{
    char *path = xformat("%s/%s", top, inner);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    folder_listing listing = { 0 };
    int failure = folder < 0 ? errno : folder_list(folder, &listing);
    bool ok = !failure || error_set(error, "cannot read %s: %s", path, errno_text(failure));
    list_each (entry, &listing) {
        struct stat status = { 0 };
        fstatat(folder, entry->name, &status, AT_SYMLINK_NOFOLLOW);
        char *name = xformat("%s%s%s", inner, entry->name, S_ISDIR(status.st_mode) ? "/" : "");
        if (S_ISREG(status.st_mode))
            list_add(out, xstrdup(name));
        ok = ok && (!S_ISDIR(status.st_mode) || list_inside(top, name, out, error));
        free(name);
    }
    if (folder >= 0)
        close(folder);
    folder_listing_clear(&listing);
    free(path);
    return ok;
}

bool list_files_below(const char *folder, string_list *out, struct error *error)
{
    return list_inside(folder, "", out, error);
}
