#include "server/snapshot/file.h"

#include "packs/disk/files.h"

#include <errno.h>

static void file_clear(void *object)
{
    struct snapshot_file *file = object;
    open_file_close(file->open);
    free(file->path);
}

static struct snapshot_file *file_new(const char *folder)
{
    struct snapshot_file *file = shared_new(sizeof *file, file_clear);
    char *absolute = path_absolute(folder);
    file->path = xformat("%s/snapshot", absolute);
    free(absolute);
    return file;
}

struct snapshot_file *snapshot_file_map(const char *folder, struct snapshot *snapshot,
                                        struct error *error)
{
    struct snapshot_file *file = file_new(folder);
    struct text bytes = NO_TEXT;
    int failure = open_file_open(file->path, &file->open);
    if (!failure)
        failure = open_file_status(file->open, &file->status);
    if (!failure)
        failure = file->status.size > SNAPSHOT_MAX_BYTES
                      ? EFBIG
                      : open_file_map(file->open, file->status.size, &bytes);
    const char *fault = failure ? errno_text(failure) : snapshot_open(snapshot, bytes);
    if (fault) {
        error_set_kind(error, failure == ENOENT ? ERROR_GONE : ERROR_OTHER, "%s: %s", file->path,
                       fault);
        open_file_unmap(bytes);
        shared_unref(file);
        return NULL;
    }
    file->facts.length = bytes.length;
    memcpy(file->facts.id.bytes, snapshot_id_bytes(snapshot), SNAPSHOT_ID_BYTES);
    return file;
}

static bool check(const struct snapshot_file *file, int failure, struct error *error)
{
    return !failure || error_set(error, "cannot write %s: %s", file->path, errno_text(failure));
}

static bool append(void *context, struct text bytes, struct error *error)
{
    struct snapshot_file *file = context;
    return check(file, open_file_append(file->open, bytes), error);
}

static struct snapshot_file *write_anew(const char *folder, struct snapshot_content *content,
                                        struct error *error)
{
    struct snapshot_file *file = file_new(folder);
    char *draft = xformat("%s.new", file->path);
    if (!check(file, open_file_create(draft, &file->open), error) ||
        !snapshot_write(content, (struct snapshot_sink){ append, file }, &file->facts, error) ||
        !check(file, open_file_put_in_place(draft, file->path), error) ||
        !check(file, open_file_status(file->open, &file->status), error)) {
        file_remove(draft);
        shared_unref(file);
        file = NULL;
    }
    free(draft);
    return file;
}

struct snapshot_file *snapshot_file_write(const char *folder, const struct registry *registry,
                                          const struct snapshot_file *present, struct error *error)
{
    struct snapshot_content content = { 0 };
    struct snapshot_facts facts;
    registry_describe(registry, registry, &content);
    bool is_same = snapshot_file_is_in_place(present) &&
                   snapshot_write(&content, (struct snapshot_sink){ 0 }, &facts, error) &&
                   text_equal(content_hash_text(&facts.id), content_hash_text(&present->facts.id));
    struct snapshot_file *file =
        is_same ? shared_ref(present) : write_anew(folder, &content, error);
    snapshot_content_clear(&content);
    return file;
}

bool snapshot_file_is_in_place(const struct snapshot_file *file)
{
    struct file_status now;
    return file && path_status(file->path, LINKS_NOT_FOLLOWED, &now) == 0 &&
           now.identity.number == file->status.identity.number && now.size == file->status.size &&
           now.changed_ns == file->status.changed_ns;
}
