#include "clients/c/live/files.h"

#include "clients/c/failure.h"
#include "clients/c/mapping.h"
#include "clients/c/name.h"
#include "clients/c/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEPT_FORMAT = 1
};

static struct live_edition *edition_of(struct live_entries *entries, enum assetd_origin origin,
                                       const char *path, struct assetd_error *error)
{
    if (!live_entries_sort(entries)) {
        error_set(error, "FILE", "%s: it has a key twice", path);
        return NULL;
    }
    struct live_edition *edition = live_edition_new(NULL, entries, true, error);
    if (edition)
        edition->origin = origin;
    return edition;
}

static bool is_same_name(const char *a, const char *b)
{
    struct folded_name names[2];
    name_init(&names[0]);
    name_init(&names[1]);
    bool is_same = name_add_folded(&names[0], text_of(a)) &&
                   name_add_folded(&names[1], text_of(b)) &&
                   text_equal(name_text(&names[0]), name_text(&names[1]));
    name_clear(&names[0]);
    name_clear(&names[1]);
    return is_same;
}

static bool read_kept(struct live_document *document, struct text json, const char *path,
                      const char *store, struct assetd_error *error)
{
    bool is_read = live_document_read(document, json);
    json_int_t format = json_integer_value(json_object_get(document->others, "assetd_view"));
    const char *own_store = json_string_value(json_object_get(document->others, "store"));
    /* This comes first, since a later format may have any shape. */
    if (format > KEPT_FORMAT)
        return error_set(error, "FILE", "%s: it has format %lld, of a later release", path, format);
    if (!is_read)
        return error_set(error, document->lacks_memory ? "NOMEM" : "FILE", "%s: %s", path,
                         document->fault);
    if (format != KEPT_FORMAT || !own_store || !document->has_values)
        return error_set(error, "FILE", "%s: it is not a kept view", path);
    return is_same_name(own_store, store) ||
           error_set(error, "FILE", "%s: it is a view of %s, not of %s", path, own_store, store);
}

struct live_edition *live_read_kept(const char *path, const char *store, struct assetd_error *error)
{
    struct live_entries entries = { 0 };
    struct live_document document = { .entries = &entries };
    struct live_edition *edition = NULL;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return NULL;
    struct mapping *file = mapping_of_file(path, error);
    if (file &&
        read_kept(&document, (struct text){ file->bytes, file->length }, path, store, error))
        edition = edition_of(&entries, ASSETD_ORIGIN_KEPT, path, error);
    if (edition)
        memcpy(edition->cursor, document.cursor, sizeof edition->cursor);
    json_decref(document.others);
    live_entries_clear(&entries);
    mapping_unref(file);
    return edition;
}

static bool copy_store(struct live_entries *entries, const struct mapping *file, const char *path,
                       const char *store, struct assetd_error *error)
{
    const struct assetd_reader reader = { .view.whole = file->snapshot };
    struct assetd_listing listing;
    if (assetd_reader_list(&reader, store, NULL, &listing) != ASSETD_FOUND)
        return error_set(error, "FILE", "%s: it has no store %s", path, store);
    for (struct assetd_asset asset; assetd_listing_next(&listing, &asset);)
        if (!live_entries_add_new(entries, text_of(asset.key),
                                  (struct text){ asset.json, asset.length }))
            return allocated(NULL, error);
    return true;
}

struct live_edition *live_read_snapshot(const char *path, const char *store,
                                        struct assetd_error *error)
{
    struct live_entries entries = { 0 };
    struct live_edition *edition = NULL;
    struct mapping *file = mapping_of_file(path, error);
    if (file && mapping_check(file, path, error) && copy_store(&entries, file, path, store, error))
        edition = edition_of(&entries, ASSETD_ORIGIN_SNAPSHOT, path, error);
    live_entries_clear(&entries);
    mapping_unref(file);
    return edition;
}

/* An empty string is written as null if it `may_be_null`. */
static bool put_string(FILE *out, const char *before, const char *string, bool may_be_null)
{
    json_t *json = may_be_null && !*string ? json_null() : json_string(string);
    bool ok = fputs(before, out) >= 0 && json_dumpf(json, out, JSON_ENCODE_ANY) == 0;
    json_decref(json);
    return ok;
}

static bool put_view(FILE *out, const char *store, const struct live_edition *edition)
{
    bool ok = fprintf(out, "{\"assetd_view\":%d", KEPT_FORMAT) > 0 &&
              put_string(out, ",\"store\":", store, false) &&
              put_string(out, ",\"cursor\":", edition->cursor, true) &&
              fputs(",\"values\":{", out) >= 0;
    for (size_t i = 0; ok && i < edition->contents.count; i++) {
        const struct live_entry *entry = live_contents_at(&edition->contents, i);
        ok = put_string(out, i ? ",\n" : "\n", entry->key, false) && putc(':', out) != EOF &&
             fwrite(entry->json.data, entry->json.length, 1, out) == 1;
    }
    return ok && fputs("\n}}\n", out) >= 0 && fflush(out) == 0;
}

/* Returns 0 or an errno. `draft` is a pattern for mkstemp. */
static int replace(const char *path, char *draft, const char *store,
                   const struct live_edition *edition)
{
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return errno;
    FILE *out = fdopen(file, "w");
    bool ok = out && put_view(out, store, edition) && fsync(file) == 0 && rename(draft, path) == 0;
    int failure = ok ? 0 : errno ? errno : EIO;
    if (!ok)
        unlink(draft);
    if (out)
        fclose(out);
    else
        close(file);
    return failure;
}

bool live_write_kept(const char *path, const char *store, const struct live_edition *edition,
                     struct assetd_error *error)
{
    struct stat status;
    /* Or a rename would put a file in the place of a device or a pipe. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, "FILE", "cannot keep the view in %s: it is not a regular file",
                         path);
    char *draft = string_format(error, "%s.XXXXXX", path);
    if (!draft)
        return false;
    int failure = replace(path, draft, store, edition);
    free(draft);
    return !failure ||
           error_set(error, "FILE", "cannot keep the view in %s: %s", path, strerror(failure));
}
