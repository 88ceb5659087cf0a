#include "packs/disk/file_changes.h"

#include "codecs/base/fold.h"
#include "codecs/base/shared.h"
#include "packs/disk/folder.h"
#include "packs/disk/paths.h"

#include <errno.h>
#include <uv.h>

enum {
    MAX_COPIED_BYTES = 256 << 20
};

/* Of one name in one folder. */
struct file_change {
    struct folder *folder;
    char *name;
    char *shown;
    bool is_new_folder;
    char *new_name;             /* For a move. */
    const struct blob *content; /* NULL for a removal. */
    /* The old file, if there was one: under another name, or as a copy, or why it is neither. */
    char *old_name;
    const struct blob *old_content;
    int old_failure;
};

static void change_clear(struct file_change *change)
{
    folder_close(change->folder);
    free(change->name);
    free(change->shown);
    free(change->new_name);
    shared_unref(change->content);
    free(change->old_name);
    shared_unref(change->old_content);
}

/* Moves `*folder` down the path. Each folder that has to be made is a change of its own. */
static int make_folders(file_change_list *changes, struct folder **folder, struct text path)
{
    int failure = 0;
    while (!failure && path.length) {
        struct file_change step = { .folder = *folder, .name = text_copy(text_cut(&path, '/')) };
        failure = folder_open_child(step.folder, step.name, folder);
        step.is_new_folder = failure == ENOENT;
        if (step.is_new_folder) {
            failure = folder_open_below(step.folder, text_of(step.name), true, folder);
            list_add(changes, step);
        } else {
            change_clear(&step);
        }
    }
    return failure;
}

/* Not every file system has hard links, and a stranger's file may not be given one. */
static void copy_old(struct file_change *change)
{
    struct buffer bytes = { 0 };
    int failure = folder_read_file(change->folder, change->name, MAX_COPIED_BYTES, &bytes,
                                   &(struct stamp){ 0 });
    change->old_content = failure ? NULL : blob_new(buffer_text(&bytes));
    change->old_failure = failure == ENOENT ? 0 : failure;
    buffer_clear(&bytes);
}

static int apply(struct file_change *change, size_t number)
{
    const struct folder *folder = change->folder;
    change->old_name = xformat(".assetd-%d-%zu.old", (int)uv_os_getpid(), number);
    folder_remove_file(folder, change->old_name);
    if (!change->content)
        return folder_rename_file(folder, change->name, change->old_name);
    if (folder_link_file(folder, change->name, change->old_name) != 0) {
        string_replace(&change->old_name, NULL);
        copy_old(change);
    }
    int failure = folder_replace_file(folder, change->name, blob_text(change->content));
    if (failure && change->old_name)
        folder_remove_file(folder, change->old_name);
    return failure;
}

/* Takes over the change. */
static int conclude(file_change_list *changes, struct file_change *change, int failure)
{
    if (failure) {
        change_clear(change);
        return failure;
    }
    list_add(changes, *change);
    return folder_sync(change->folder);
}

bool file_changes_make(file_change_list *changes, const char *root, const char *path,
                       struct text content, struct error *error)
{
    struct text name = text_last_step(text_of(path));
    struct text outer = text_between(path, name.data);
    struct file_change change = { .name = text_copy(name),
                                  .shown = xformat("%s/%s", root, path),
                                  .content = content.data ? blob_new(content) : NULL };
    int failure = folder_open_in(root, content.data ? TEXT("") : outer, false, &change.folder);
    if (!failure && content.data)
        failure = make_folders(changes, &change.folder, outer);
    if (!failure)
        failure = apply(&change, changes->count);
    failure = conclude(changes, &change, failure);
    return !failure || error_set(error, "cannot %s %s/%s: %s", content.data ? "write" : "remove",
                                 root, path, errno_text(failure));
}

/* Where the disk ignores case, a file is not in the way of its own new spelling. */
static int move_unless_taken(const struct folder *folder, const char *from, const char *to)
{
    struct file_status status;
    if (folder_child_status(folder, to, LINKS_NOT_FOLLOWED, &status) != 0)
        return folder_rename_file(folder, from, to);
    folder_listing listing = { 0 };
    bool is_free = fold_equal(text_of(from), text_of(to)) && folder_list(folder, &listing) == 0 &&
                   !folder_listing_has(&listing, to);
    folder_listing_clear(&listing);
    return is_free ? folder_rename_file(folder, from, to) : EEXIST;
}

bool file_changes_move(file_change_list *changes, const char *root, const char *path,
                       const char *new_name, struct error *error)
{
    struct text name = text_last_step(text_of(path));
    struct file_change change = { .name = text_copy(name),
                                  .shown = xformat("%s/%s", root, path),
                                  .new_name = xstrdup(new_name) };
    int failure = folder_open_in(root, text_between(path, name.data), false, &change.folder);
    if (!failure)
        failure = move_unless_taken(change.folder, change.name, new_name);
    failure = conclude(changes, &change, failure);
    return !failure || error_set(error, "cannot rename %s/%s to %s: %s", root, path, new_name,
                                 errno_text(failure));
}

static void forget(struct file_change *change)
{
    if (change->old_name)
        folder_remove_file(change->folder, change->old_name);
    change_clear(change);
}

void file_changes_keep(file_change_list *changes)
{
    list_each (change, changes)
        forget(change);
    list_clear(changes);
}

static bool has_changed_since(const struct file_change *change)
{
    struct file_status status;
    int failure = folder_child_status(change->folder, change->name, LINKS_NOT_FOLLOWED, &status);
    if (!change->content || failure)
        return change->content ? failure == ENOENT : !failure;
    struct buffer bytes = { 0 };
    failure = folder_read_file(change->folder, change->name, change->content->length, &bytes,
                               &(struct stamp){ 0 });
    bool differs =
        failure ? failure == EFBIG : !text_equal(buffer_text(&bytes), blob_text(change->content));
    buffer_clear(&bytes);
    return differs;
}

static int put_back(struct file_change *change)
{
    if (change->old_content)
        return folder_replace_file(change->folder, change->name, blob_text(change->old_content));
    if (!change->old_name)
        return change->old_failure ? change->old_failure
                                   : folder_remove_file(change->folder, change->name);
    int failure = folder_rename_file(change->folder, change->old_name, change->name);
    /* If that failed, the hidden file is the only copy, and must stay. */
    string_replace(&change->old_name, NULL);
    return failure;
}

void file_changes_undo(file_change_list *changes, struct error *error)
{
    for (size_t i = changes->count; i--;) {
        struct file_change *change = &changes->items[i];
        int failure = 0;
        if (change->is_new_folder)
            folder_remove_child(change->folder, change->name);
        else if (change->new_name)
            failure = move_unless_taken(change->folder, change->new_name, change->name);
        else if (!has_changed_since(change))
            failure = put_back(change);
        folder_sync(change->folder);
        if (failure)
            error_set(error, "%s; the change to %s could not be taken back, and will be served: %s",
                      error->message, change->shown, errno_text(failure));
        /* At once, since on Windows a folder that is open does not go. */
        forget(change);
    }
    list_clear(changes);
}
