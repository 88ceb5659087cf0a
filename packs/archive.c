#include "packs/archive.h"

#include "packs/archive_prefix.h"
#include "packs/disk/files.h"
#include "packs/disk/folder.h"
#include "packs/zone.h"

#include <errno.h>
#include <uv.h>
#include <zip.h>
#include <zlib.h>

enum {
    /* The kind of file, in the Unix mode that an entry may carry. */
    MODE_KIND = 0170000,
    MODE_LINK = 0120000,
    TRIES_BEFORE_SLEEP = 1000,
    METHOD_ZSTANDARD = 93, /* Which libzip 1.7 has no name for. */
};

struct archive_reader {
    zip_t *zip;
    FILE *file; /* It is libzip's. */
    char *path;
    uv_mutex_t turn; /* For libzip, and the rest. */
    bool is_held;
    bool has_let_go;
    struct file_status status; /* When it did. */
};

/* A turn is shorter than going to sleep and being woken. */
static void wait_for_turn(struct archive_reader *reader)
{
    for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++)
        if (uv_mutex_trylock(&reader->turn) == 0)
            return;
    uv_mutex_lock(&reader->turn);
}

/* One that fails has ended the turn. */
static bool take_turn(struct archive_reader *reader, struct error *error)
{
    wait_for_turn(reader);
    int failure =
        reader->has_let_go ? file_take_again(reader->file, reader->path, &reader->status) : 0;
    reader->has_let_go = failure;
    if (!failure)
        return true;
    uv_mutex_unlock(&reader->turn);
    return error_set(error, "%s",
                     failure == EAGAIN ? "the archive has changed since it was opened"
                                       : errno_text(failure));
}

static void end_turn(struct archive_reader *reader)
{
    if (reader->path && !reader->is_held && !reader->has_let_go) {
        file_let_go(reader->file, &reader->status);
        reader->has_let_go = true;
    }
    uv_mutex_unlock(&reader->turn);
}

bool archive_hold(const struct archive *archive)
{
    struct error error = { 0 };
    bool ok = take_turn(archive->reader, &error);
    if (ok) {
        archive->reader->is_held = true;
        end_turn(archive->reader);
    }
    error_clear(&error);
    return ok;
}

void archive_let_go(const struct archive *archive)
{
    wait_for_turn(archive->reader);
    archive->reader->is_held = false;
    end_turn(archive->reader);
}

static bool is_link(zip_t *zip, uint64_t number)
{
    uint8_t system;
    uint32_t attributes;
    return zip_file_get_external_attributes(zip, number, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && (attributes >> 16 & MODE_KIND) == MODE_LINK;
}

/* Old Windows archivers write backslashes. Returns NULL for a folder, and for litter. */
static char *tidy_name(const char *raw, bool *is_unsafe)
{
    char *slashed = xstrdup(raw);
    for (char *at = slashed; (at = strchr(at, '\\'));)
        *at = '/';
    struct text rest = text_of(slashed);
    bool is_wanted = rest.length && !text_ends_with(rest, TEXT("/"));
    *is_unsafe = slashed[0] == '/' || (slashed[0] && slashed[1] == ':');
    struct buffer name = { 0 };
    while (rest.data) {
        struct text part = text_cut(&rest, '/');
        if (!part.length || text_equal(part, TEXT(".")))
            continue;
        if (text_equal(part, TEXT("..")))
            *is_unsafe = true;
        else if (name_is_litter(part))
            is_wanted = false;
        if (name.length || slashed[0] == '/')
            buffer_add_char(&name, '/');
        buffer_add(&name, part);
    }
    free(slashed);
    if (is_wanted && name.length)
        return buffer_take(&name);
    buffer_clear(&name);
    return NULL;
}

static int compare_entries(const void *a, const void *b)
{
    const struct archive_entry *left = a;
    const struct archive_entry *right = b;
    int order = strcmp(left->name, right->name);
    return order ? order : COMPARE(left->number, right->number);
}

static void list_entries(struct archive *archive)
{
    zip_t *zip = archive->reader->zip;
    int64_t count = zip_get_num_entries(zip, 0);
    for (uint64_t number = 0; (int64_t)number < count; number++) {
        zip_stat_t status;
        if (zip_stat_index(zip, number, 0, &status) != 0)
            continue;
        struct archive_entry entry = { .number = number,
                                       .size = status.size,
                                       .checksum = status.crc };
        /* Deflating never adds much, so anything larger is left for libzip to judge. */
        if (status.comp_method == ZIP_CM_DEFLATE && status.encryption_method == ZIP_EM_NONE &&
            status.size < UINT32_MAX / 2 && status.comp_size <= status.size + 64)
            entry.deflated_size = status.comp_size;
        entry.name = tidy_name(status.name, &entry.is_unsafe);
        entry.is_unsafe = entry.is_unsafe || is_link(zip, number);
        if (entry.name)
            list_add(&archive->entries, entry);
    }
    list_sort(&archive->entries, compare_entries);
}

static bool starts_pack(struct text path)
{
    struct text first = text_cut(&path, '/');
    return path.data ? name_is_content_root(first) : text_is(first, MANIFEST_NAME);
}

/* People zip the pack's folder as often as its content. None unless exactly one folder fits. */
static struct text find_wrapper(const struct archive *archive)
{
    struct text wrapper = NO_TEXT;
    list_each (entry, &archive->entries) {
        struct text rest = text_of(entry->name);
        if (entry->is_unsafe)
            continue;
        if (starts_pack(rest))
            return NO_TEXT;
        text_cut(&rest, '/');
        if (!rest.data || !starts_pack(rest))
            continue;
        struct text folder = text_between(entry->name, rest.data);
        if (wrapper.data && !text_equal(wrapper, folder))
            return NO_TEXT;
        wrapper = folder;
    }
    return wrapper;
}

static zip_t *open_zip(FILE *file, struct error *error)
{
    zip_error_t reason;
    zip_error_init(&reason);
    zip_stat_t status;
    zip_t *zip = NULL;
    zip_source_t *source = zip_source_filep_create(file, archive_measure_prefix(file), -1, &reason);
    if (!source)
        fclose(file);
    /* libzip takes an empty file for an empty archive, but it is a copy that has just begun. */
    else if (zip_source_stat(source, &status) != 0 || !status.size)
        zip_error_set(&reason, ZIP_ER_NOZIP, 0);
    else
        zip = zip_open_from_source(source, 0, &reason);
    if (!zip) {
        error_set(error, "%s", zip_error_strerror(&reason));
        zip_source_free(source);
    }
    zip_error_fini(&reason);
    return zip;
}

struct archive *archive_adopt(FILE *file, const char *path, struct error *error)
{
    zip_t *zip = open_zip(file, error);
    if (!zip)
        return NULL;
    struct archive *archive = xcalloc(1, sizeof *archive);
    archive->reader = xcalloc(1, sizeof *archive->reader);
    *archive->reader = (struct archive_reader){ .zip = zip, .file = file, .path = xstrdup(path) };
    uv_mutex_init(&archive->reader->turn);
    list_entries(archive);
    struct text wrapper = archive->wrapper = find_wrapper(archive);
    list_each (entry, &archive->entries)
        if (text_starts_with(text_of(entry->name), wrapper))
            entry->path = entry->name + wrapper.length;
    archive_let_go(archive);
    return archive;
}

int archive_open(const char *path, struct archive **out, struct error *error)
{
    struct opened_path opened;
    int failure = path_open(path, &opened);
    *out = opened.file ? archive_adopt(opened.file, path, error) : NULL;
    if (opened.file)
        return *out ? 0 : EIO;
    folder_close(opened.folder);
    error_set(error, "%s", failure ? errno_text(failure) : "Not a zip archive");
    return failure ? failure : EIO;
}

void archive_close(struct archive *archive)
{
    if (!archive)
        return;
    list_each (entry, &archive->entries)
        free(entry->name);
    list_clear(&archive->entries);
    zip_discard(archive->reader->zip);
    uv_mutex_destroy(&archive->reader->turn);
    free(archive->reader->path);
    free(archive->reader);
    free(archive);
}

const struct archive_entry *archive_find(const struct archive *archive, struct text path)
{
    struct buffer name = { 0 };
    buffer_add(&name, archive->wrapper);
    buffer_add(&name, path);
    /* The last of that name, which wins. */
    size_t after = 0;
    for (size_t high = archive->entries.count; after < high;) {
        size_t middle = after + (high - after) / 2;
        if (strcmp(archive->entries.items[middle].name, buffer_string(&name)) <= 0)
            after = middle + 1;
        else
            high = middle;
    }
    const struct archive_entry *entry = after ? &archive->entries.items[after - 1] : NULL;
    bool is_found = entry && !entry->is_unsafe && strcmp(entry->name, buffer_string(&name)) == 0;
    buffer_clear(&name);
    return is_found ? entry : NULL;
}

/* libzip checks the checksum only on reaching the end, so this asks for one byte too many. */
static bool read_entry(zip_file_t *file, uint64_t size, struct buffer *out, struct error *error)
{
    char *room = buffer_reserve(out, size + 1);
    int64_t count;
    while ((count = zip_fread(file, room + out->length, size + 1 - out->length)) > 0 &&
           (out->length += (size_t)count) <= size)
        continue;
    if (count < 0)
        return error_set(error, "%s", zip_file_strerror(file));
    return out->length == size || error_set(error, "its size is not what the archive says");
}

static const char *name_method(uint16_t method)
{
    static const char *const names[] = {
        [ZIP_CM_SHRINK] = "Shrink", [ZIP_CM_IMPLODE] = "Implode", [ZIP_CM_DEFLATE64] = "Deflate64",
        [ZIP_CM_BZIP2] = "bzip2",   [ZIP_CM_LZMA] = "LZMA",       [METHOD_ZSTANDARD] = "Zstandard",
        [ZIP_CM_XZ] = "XZ",         [ZIP_CM_PPMD] = "PPMd",
    };
    return method < COUNT_OF(names) && names[method] ? names[method] : "an unknown method";
}

/* For an entry that libzip has just failed to open. */
static bool explain_refusal(zip_t *zip, uint64_t number, struct error *error)
{
    error_set(error, "%s", zip_strerror(zip));
    zip_stat_t status;
    if (zip_stat_index(zip, number, 0, &status) != 0)
        return false;
    if (status.encryption_method != ZIP_EM_NONE)
        return error_set(error, "it is encrypted; zip it again without a password");
    if (!zip_compression_method_supported(status.comp_method, false))
        return error_set(
            error, "it is compressed with %s, which is not supported; zip it again with Deflate",
            name_method(status.comp_method));
    return false;
}

static bool read_in_turn(const struct archive *archive, const struct archive_entry *entry,
                         bool stays_deflated, struct buffer *out, struct error *error)
{
    struct archive_reader *reader = archive->reader;
    out->length = 0;
    if (!take_turn(reader, error))
        return false;
    zip_file_t *file =
        zip_fopen_index(reader->zip, entry->number, stays_deflated ? ZIP_FL_COMPRESSED : 0);
    bool ok =
        file ? read_entry(file, stays_deflated ? entry->deflated_size : entry->size, out, error)
             : explain_refusal(reader->zip, entry->number, error);
    if (file)
        zip_fclose(file);
    end_turn(reader);
    return ok;
}

static bool inflate_entry(const struct archive_entry *entry, struct text deflated,
                          struct buffer *out)
{
    out->length = 0;
    z_stream stream = { .next_in = (Bytef *)deflated.data,
                        .avail_in = (uInt)deflated.length,
                        .next_out = (Bytef *)buffer_reserve(out, entry->size),
                        .avail_out = (uInt)entry->size };
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        out_of_memory();
    bool has_ended = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    out->length = stream.total_out;
    inflateEnd(&stream);
    return has_ended && out->length == entry->size &&
           crc32_z(0, (const Bytef *)out->data, out->length) == entry->checksum;
}

/* Inflating is most of the work, so it is done out of turn. If it fails, libzip says why. */
bool archive_read(const struct archive *archive, const struct archive_entry *entry,
                  struct buffer *out, struct error *error)
{
    struct buffer deflated = { 0 };
    struct error unused = { 0 };
    bool ok = entry->deflated_size && read_in_turn(archive, entry, true, &deflated, &unused) &&
              inflate_entry(entry, buffer_text(&deflated), out);
    buffer_clear(&deflated);
    error_clear(&unused);
    return ok || read_in_turn(archive, entry, false, out, error);
}

bool archive_read_start(const struct archive *archive, const struct archive_entry *entry,
                        size_t length, struct buffer *out, struct error *error)
{
    struct archive_reader *reader = archive->reader;
    out->length = 0;
    if (!take_turn(reader, error))
        return false;
    zip_file_t *file = zip_fopen_index(reader->zip, entry->number, 0);
    int64_t count = file ? zip_fread(file, buffer_reserve(out, length), length) : -1;
    bool ok = file ? count >= 0 || error_set(error, "the archive is damaged")
                   : explain_refusal(reader->zip, entry->number, error);
    if (file)
        zip_fclose(file);
    end_turn(reader);
    out->length = ok ? (size_t)count : 0;
    return ok;
}

static bool stream_entry(zip_file_t *file, uint64_t size, piece_taker *take, void *context,
                         struct error *error)
{
    char piece[PIECE_BYTES];
    uint64_t total = 0;
    int64_t count;
    while ((count = zip_fread(file, piece, sizeof piece)) > 0 && (total += (uint64_t)count) <= size)
        if (!take(context, (struct text){ piece, (size_t)count }))
            return error_set(error, "%s", errno_text(ECANCELED));
    if (count < 0)
        return error_set(error, "%s", zip_file_strerror(file));
    return total == size || error_set(error, "its size is not what the archive says");
}

bool archive_stream(const struct archive *archive, const struct archive_entry *entry,
                    piece_taker *take, void *context, struct error *error)
{
    struct archive_reader *reader = archive->reader;
    if (!take_turn(reader, error))
        return false;
    zip_file_t *file = zip_fopen_index(reader->zip, entry->number, 0);
    bool ok = file ? stream_entry(file, entry->size, take, context, error)
                   : explain_refusal(reader->zip, entry->number, error);
    if (file)
        zip_fclose(file);
    end_turn(reader);
    return ok;
}
