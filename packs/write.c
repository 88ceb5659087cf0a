#include "packs/write.h"

#include "codecs/base/fold.h"
#include "packs/disk/files.h"
#include "packs/zone.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Makes the missing folders of `path` if asked to. -1 with errno on failure. */
static int open_folder(const char *pack, struct text path, bool creates)
{
    int root = open(pack, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return -1;
    int folder = folder_open_below(root, path, creates);
    int failure = errno;
    close(root);
    errno = failure;
    return folder;
}

static void add_folder_as_spelled(struct buffer *path, const char *pack, struct text wanted)
{
    folder_listing listing = { 0 };
    int folder = open_folder(pack, buffer_text(path), false);
    if (folder >= 0) {
        folder_list(folder, &listing);
        close(folder);
    }
    struct text spelling = wanted;
    list_each (entry, &listing)
        if (entry->type != DT_REG && fold_equal(text_of(entry->name), wanted))
            spelling = text_of(entry->name);
    buffer_add(path, spelling);
    buffer_add_char(path, '/');
    folder_listing_clear(&listing);
}

static bool is_taken_by(const struct ruleset *rules, const struct store_type *type,
                        struct text folder, struct text name)
{
    struct zone zone = { 0 };
    zone_find(&zone, rules, folder);
    bool is_taken = zone_claim(&zone, name).type == type;
    zone_clear(&zone);
    return is_taken;
}

char *pack_path_for_key(const char *pack, const struct ruleset *rules,
                        const struct store_type *type, struct text key, struct error *error)
{
    struct buffer path = { 0 };
    add_folder_as_spelled(&path, pack, TEXT("Server"));
    for (struct text rest = text_of(type->path); rest.length;)
        add_folder_as_spelled(&path, pack, text_cut(&rest, '/'));
    size_t name_start = path.length;
    buffer_add(&path, key);
    buffer_add_string(&path, type->extension);
    struct text name = text_from(buffer_text(&path), name_start);
    if (!text_contains(key, TEXT("/")) && !text_contains(key, TEXT("\\")) &&
        !name_is_litter(name) && name.length <= NAME_MAX &&
        is_taken_by(rules, type, (struct text){ path.data, name_start - 1 }, name))
        return buffer_take(&path);
    error_set(error,
              "the key \"%.*s\" cannot be a file's name in this store: it has a slash, starts "
              "with a dot, or is too long",
              TEXT_SHOWN(key));
    buffer_clear(&path);
    return NULL;
}

char *pack_path_for_patch(const char *pack, const char *path, const struct store_type *type,
                          struct error *error)
{
    const size_t lengths[] = { strlen(path) - strlen(type->extension), strlen(path) };
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *patch = xformat("%.*s.patch", (int)lengths[i], path);
        struct buffer start = { 0 };
        int failure = file_read_below(pack, text_of(patch), 1, true, &start);
        buffer_clear(&start);
        if (failure == ENOENT)
            return patch;
        free(patch);
    }
    error_set(error, "both names for a patch of %s/%s are taken by other files", pack, path);
    return NULL;
}

static bool write_all(int file, struct text content)
{
    while (content.length) {
        ssize_t count = write(file, content.data, content.length);
        if (count < 0 && errno != EINTR)
            return false;
        content = text_from(content, count < 0 ? 0 : (size_t)count);
    }
    return true;
}

/* Returns 0 or an errno value. The draft is a hidden file, which no scan takes for content. */
static int replace_file(int folder, const char *name, struct text content)
{
    char draft[64];
    snprintf(draft, sizeof draft, ".assetd-%d.tmp", (int)getpid());
    unlinkat(folder, draft, 0);
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    struct stat old;
    if (fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode))
        fchmod(file, old.st_mode & 0777);
    bool ok =
        write_all(file, content) && fsync(file) == 0 && renameat(folder, draft, folder, name) == 0;
    int failure = ok ? 0 : errno;
    close(file);
    if (!ok)
        unlinkat(folder, draft, 0);
    return failure;
}

/* Removes the file if there is no content. */
static bool change_file(const char *pack, const char *path, struct text content,
                        struct error *error)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    int folder = open_folder(pack, text_between(path, name), content.data != NULL);
    int failure = errno;
    if (folder >= 0) {
        failure = content.data                     ? replace_file(folder, name, content)
                  : unlinkat(folder, name, 0) == 0 ? 0
                                                   : errno;
        fsync(folder);
        close(folder);
    }
    return !failure || error_set(error, "cannot %s %s/%s: %s", content.data ? "write" : "remove",
                                 pack, path, errno_text(failure));
}

bool pack_write_file(const char *pack, const char *path, struct text content, struct error *error)
{
    return change_file(pack, path, content, error);
}

bool pack_remove_file(const char *pack, const char *path, struct error *error)
{
    return change_file(pack, path, NO_TEXT, error);
}
