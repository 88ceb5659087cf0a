#include "packs/disk/files.h"

#include "packs/disk/folder.h"

#include <errno.h>

int path_status(const char *path, enum links links, struct file_status *out)
{
    return folder_child_status(folder_current(), path, links, out);
}

enum path_kind path_kind(const char *path, enum links links)
{
    struct file_status status;
    return path_status(path, links, &status) == 0 ? status.kind : PATH_MISSING;
}

bool paths_are_one_file(const char *a, const char *b)
{
    struct file_status left;
    struct file_status right;
    return path_status(a, LINKS_FOLLOWED, &left) == 0 &&
           path_status(b, LINKS_FOLLOWED, &right) == 0 &&
           file_identities_equal(left.identity, right.identity);
}

char *path_absolute(const char *path)
{
    char *real = path_real(*path ? path : ".");
    if (real || !*path)
        return real ? real : xstrdup("/");
    char *outer = xstrdup(path);
    path_respell(outer);
    size_t root = path_root_length(text_of(outer));
    if (!outer[root])
        return outer;
    char *name = text_copy(text_last_step(text_of(outer + root)));
    size_t length = strlen(outer) - strlen(name);
    outer[length - (length > root)] = '\0';
    char *base = path_absolute(outer);
    string_replace(&base, xformat("%s/%s", base, name));
    char *joined = path_resolve(NULL, text_of(base));
    free(base);
    free(name);
    free(outer);
    return joined;
}

struct stamp path_stamp(const char *path)
{
    struct file_status status;
    return path_status(path, LINKS_FOLLOWED, &status) ? (struct stamp){ 0 } : stamp_of(&status);
}

bool path_comes_back(const char *path, size_t grace_ms, size_t *budget_ms)
{
    if (path_kind(path, LINKS_FOLLOWED) != PATH_MISSING)
        return true;
    char *outer = path_outer_folder(path);
    struct folder *folder;
    bool is_back = folder_open(outer, &folder) == 0 &&
                   file_comes_back(folder, text_last_step(text_of(path)).data, grace_ms, budget_ms);
    folder_close(folder);
    free(outer);
    return is_back;
}

static int open_folder_of(const char *root, struct text path, bool creates, struct folder **out)
{
    return folder_open_in(root, text_folder(path), creates, out);
}

int file_read_below(const char *root, struct text path, size_t max_bytes, bool is_prefix,
                    struct buffer *out)
{
    out->length = 0;
    struct folder *folder;
    int failure = open_folder_of(root, path, false, &folder);
    if (failure)
        return failure;
    char *name = text_copy(text_last_step(path));
    failure = is_prefix ? folder_read_start(folder, name, max_bytes, out)
                        : folder_read_file(folder, name, max_bytes, out, &(struct stamp){ 0 });
    free(name);
    folder_close(folder);
    return failure;
}

/* `inner` is empty, or ends in a slash. */
static bool list_inside(const char *root, const char *inner, string_list *out, struct error *error)
{
    char *path = xformat("%s/%s", root, inner);
    struct folder *folder;
    folder_listing listing = { 0 };
    int failure = folder_open(path, &folder);
    if (!failure)
        failure = folder_list(folder, &listing);
    bool ok = !failure || error_set(error, "cannot read %s: %s", path, errno_text(failure));
    list_each (entry, &listing) {
        struct file_status status;
        folder_child_status(folder, entry->name, LINKS_NOT_FOLLOWED, &status);
        bool is_folder = status.kind == PATH_FOLDER;
        char *name = xformat("%s%s%s", inner, entry->name, is_folder ? "/" : "");
        if (status.kind == PATH_FILE)
            list_add(out, xstrdup(name));
        ok = ok && (!is_folder || list_inside(root, name, out, error));
        free(name);
    }
    folder_close(folder);
    folder_listing_clear(&listing);
    free(path);
    return ok;
}

bool files_list_below(const char *root, string_list *out, struct error *error)
{
    return list_inside(root, "", out, error);
}

bool file_write_below(const char *root, const char *path, struct text content, struct error *error)
{
    struct folder *folder;
    int failure = open_folder_of(root, text_of(path), true, &folder);
    if (!failure) {
        failure = folder_replace_file(folder, text_last_step(text_of(path)).data, content);
        folder_sync(folder);
        folder_close(folder);
    }
    return !failure || error_set(error, "cannot write %s/%s: %s", root, path, errno_text(failure));
}

bool file_write(const char *path, struct text content, struct error *error)
{
    char *folder = path_outer_folder(path);
    bool ok = folders_make(folder, error) &&
              file_write_below(folder, text_last_step(text_of(path)).data, content, error);
    free(folder);
    return ok;
}

bool folders_make(const char *path, struct error *error)
{
    char *partial = xstrdup(path);
    bool has_bad_name = false;
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        has_bad_name = has_bad_name || folder_make(partial) == EILSEQ;
    }
    free(partial);
    int failure = has_bad_name ? EILSEQ : folder_make(path);
    return !failure || failure == EEXIST ||
           error_set(error, "cannot create the folder %s: %s", path, errno_text(failure));
}
