#include "packs/archive.h"

#include "packs/zone.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>
#include <zlib.h>

struct archive_reader {
    zip_t *zip;
    pthread_mutex_t turn;
};

static bool is_link(zip_t *zip, uint64_t number)
{
    uint8_t system;
    uint32_t attributes;
    return zip_file_get_external_attributes(zip, number, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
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

struct archive *archive_open(int file, struct error *error)
{
    struct stat status;
    int code = ZIP_ER_NOZIP;
    /* libzip takes an empty file for an empty archive, but it is a copy that has just begun. */
    zip_t *zip = fstat(file, &status) == 0 && status.st_size ? zip_fdopen(file, 0, &code) : NULL;
    if (!zip) {
        zip_error_t reason;
        zip_error_init_with_code(&reason, code);
        error_set(error, "%s", zip_error_strerror(&reason));
        zip_error_fini(&reason);
        close(file);
        return NULL;
    }
    struct archive *archive = xcalloc(1, sizeof *archive);
    archive->reader = xcalloc(1, sizeof *archive->reader);
    archive->reader->zip = zip;
    /* A turn is shorter than going to sleep and being woken. */
    archive->reader->turn = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    list_entries(archive);
    struct text wrapper = archive->wrapper = find_wrapper(archive);
    list_each (entry, &archive->entries)
        if (text_starts_with(text_of(entry->name), wrapper))
            entry->path = entry->name + wrapper.length;
    return archive;
}

void archive_close(struct archive *archive)
{
    if (!archive)
        return;
    list_each (entry, &archive->entries)
        free(entry->name);
    list_clear(&archive->entries);
    zip_discard(archive->reader->zip);
    pthread_mutex_destroy(&archive->reader->turn);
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

static bool read_in_turn(const struct archive *archive, const struct archive_entry *entry,
                         bool stays_deflated, struct buffer *out, struct error *error)
{
    struct archive_reader *reader = archive->reader;
    out->length = 0;
    pthread_mutex_lock(&reader->turn);
    zip_file_t *file =
        zip_fopen_index(reader->zip, entry->number, stays_deflated ? ZIP_FL_COMPRESSED : 0);
    bool ok =
        file ? read_entry(file, stays_deflated ? entry->deflated_size : entry->size, out, error)
             : error_set(error, "%s", zip_strerror(reader->zip));
    if (file)
        zip_fclose(file);
    pthread_mutex_unlock(&reader->turn);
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
    pthread_mutex_lock(&reader->turn);
    zip_file_t *file = zip_fopen_index(reader->zip, entry->number, 0);
    int64_t count = file ? zip_fread(file, buffer_reserve(out, length), length) : -1;
    if (file)
        zip_fclose(file);
    pthread_mutex_unlock(&reader->turn);
    out->length = count < 0 ? 0 : (size_t)count;
    return count >= 0 || error_set(error, "the archive is damaged");
}
