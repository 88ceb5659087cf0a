#include "codecs/snapshot/read.h"

#include "codecs/base/siphash.h"

#include <libdeflate.h>

#define LINE_BYTES UINT64_C(64)

static inline const char *row_at(const struct snapshot *snapshot, uint32_t row)
{
    return snapshot->bytes.data + HEADER_BYTES + (size_t)row * ROW_BYTES;
}

static inline bool fits(const struct snapshot *snapshot, uint64_t offset, uint64_t length)
{
    return offset + length <= snapshot->bytes.length - TRAILER_BYTES;
}

static inline bool read_record(const struct snapshot *snapshot, uint32_t offset,
                               struct snapshot_record *out)
{
    if (offset < HEADER_BYTES || !fits(snapshot, offset, RECORD_HEAD_BYTES))
        return false;
    const char *head = snapshot->bytes.data + offset;
    uint64_t name_length = half_word_at(head + RECORD_NAME_LENGTH);
    uint64_t key_length = half_word_at(head + RECORD_KEY_LENGTH);
    uint64_t value_length = half_word_at(head + RECORD_VALUE_LENGTH);
    bool has_value = value_length != SNAPSHOT_NONE;
    uint64_t value_start = RECORD_HEAD_BYTES + name_length + key_length + 1;
    if (!fits(snapshot, offset, value_start + (has_value ? value_length + 1 : 0)))
        return false;
    *out = (struct snapshot_record){
        .name = { head + RECORD_HEAD_BYTES, name_length },
        .key = { head + RECORD_HEAD_BYTES + name_length, key_length },
        .value = has_value ? (struct text){ head + value_start, value_length } : NO_TEXT,
        .index = half_word_at(head + RECORD_INDEX),
    };
    return true;
}

/* A value starts a line or two after its record, and whoever finds the one goes on to read the
 * other. Asking for those lines now saves a second wait for memory. */
static inline bool fetch_record(const struct snapshot *snapshot, uint32_t offset,
                                struct snapshot_record *out)
{
    if (fits(snapshot, offset, 2 * LINE_BYTES)) {
        __builtin_prefetch(snapshot->bytes.data + offset + LINE_BYTES);
        __builtin_prefetch(snapshot->bytes.data + offset + 2 * LINE_BYTES);
    }
    return read_record(snapshot, offset, out);
}

static inline uint64_t hash_of(const struct snapshot *snapshot, struct text name)
{
    return siphash(snapshot->hash_key[0], snapshot->hash_key[1], name);
}

static inline const char *slot_at(const struct snapshot *snapshot, uint64_t place)
{
    return row_at(snapshot, snapshot->store_count) +
           (place & (snapshot->slot_count - 1)) * PAIR_BYTES;
}

static inline uint32_t find_hashed(const struct snapshot *snapshot, struct text name, uint64_t hash,
                                   struct snapshot_record *out)
{
    for (uint32_t probe = 0; probe < SNAPSHOT_MAX_PROBES; probe++) {
        const char *slot = slot_at(snapshot, hash + probe);
        uint32_t offset = half_word_at(slot + OFFSET_BYTES);
        if (!offset)
            break;
        if (half_word_at(slot) == hash >> 32 && fetch_record(snapshot, offset, out) &&
            text_equal(out->name, name))
            return offset;
    }
    return 0;
}

/* The record's offset, or 0. */
static inline uint32_t find(const struct snapshot *snapshot, struct text name,
                            struct snapshot_record *out)
{
    return snapshot->slot_count ? find_hashed(snapshot, name, hash_of(snapshot, name), out) : 0;
}

static bool row_is_sound(const struct snapshot *snapshot, uint32_t number)
{
    const char *row = row_at(snapshot, number);
    struct snapshot_record record;
    return read_record(snapshot, half_word_at(row + ROW_RECORD), &record) &&
           fits(snapshot, half_word_at(row + ROW_KEYS),
                (uint64_t)half_word_at(row + ROW_KEY_COUNT) * OFFSET_BYTES) &&
           fits(snapshot, half_word_at(row + ROW_NUMBERS),
                (uint64_t)half_word_at(row + ROW_NUMBER_COUNT) * PAIR_BYTES);
}

static const char *check_bytes(struct text bytes)
{
    size_t magic_length = bytes.length < HEADER_FORMAT ? bytes.length : HEADER_FORMAT;
    if (!bytes.length)
        return "the file is empty";
    if (memcmp(bytes.data, SNAPSHOT_MAGIC, magic_length) != 0)
        return "the file is not a snapshot";
    if (bytes.length < HEADER_BYTES + TRAILER_BYTES)
        return "the file is cut short";
    if (half_word_at(bytes.data + HEADER_FORMAT) != SNAPSHOT_FORMAT)
        return "the file is damaged, or in the format of a later release";
    size_t length = half_word_at(bytes.data + HEADER_LENGTH);
    if (length > bytes.length)
        return "the file is cut short";
    if (length < bytes.length || length > SNAPSHOT_MAX_BYTES)
        return "the file is damaged: it is longer than its header says";
    const char *check = text_end(bytes) - TRAILER_CHECK_BYTES;
    uint32_t sum = libdeflate_crc32(0, bytes.data, length - TRAILER_CHECK_BYTES);
    return word_at(check) == sum ? NULL : "the file is damaged: its checksum is wrong";
}

static const char *open_as(enum snapshot_kind kind, struct snapshot *out, struct text bytes)
{
    *out = (struct snapshot){ 0 };
    const char *fault = check_bytes(bytes);
    if (fault)
        return fault;
    if (half_word_at(bytes.data + HEADER_KIND) != kind)
        return kind == SNAPSHOT_WHOLE ? "the file is not a whole snapshot"
                                      : "the file is not a delta";
    struct snapshot snapshot = {
        .bytes = bytes,
        .store_count = half_word_at(bytes.data + HEADER_STORE_COUNT),
        .slot_count = half_word_at(bytes.data + HEADER_SLOT_COUNT),
        .hash_key = { word_at(bytes.data + HEADER_HASH_KEY),
                      word_at(bytes.data + HEADER_HASH_KEY + 8) },
    };
    bool is_sound = !(snapshot.slot_count & (snapshot.slot_count - 1)) &&
                    fits(&snapshot, HEADER_BYTES + (uint64_t)snapshot.store_count * ROW_BYTES,
                         (uint64_t)snapshot.slot_count * PAIR_BYTES);
    for (uint32_t row = 0; is_sound && row < snapshot.store_count; row++)
        is_sound = row_is_sound(&snapshot, row);
    if (!is_sound)
        return "the file is damaged: its tables do not fit in it";
    *out = snapshot;
    return NULL;
}

const char *snapshot_open(struct snapshot *out, struct text bytes)
{
    return open_as(SNAPSHOT_WHOLE, out, bytes);
}

const char *snapshot_open_delta(struct snapshot *out, struct text bytes,
                                const struct snapshot *whole)
{
    const char *fault = open_as(SNAPSHOT_DELTA, out, bytes);
    if (fault ||
        (whole->bytes.data && out->store_count == whole->store_count &&
         memcmp(bytes.data + HEADER_BASE_ID, snapshot_id_bytes(whole), SNAPSHOT_ID_BYTES) == 0))
        return fault;
    *out = (struct snapshot){ 0 };
    return "the file is the delta of another snapshot";
}

struct snapshot_id snapshot_id_show(const char bytes[SNAPSHOT_ID_BYTES])
{
    struct snapshot_id id = { 0 };
    for (size_t i = 0; i < sizeof id.digits - 1; i++)
        id.digits[i] = "0123456789abcdef"[(uint8_t)bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return id;
}

bool snapshot_find(const struct snapshot_view *view, struct text name, struct snapshot_record *out)
{
    /* The snapshot's slot is on its way while the delta is searched. */
    const struct snapshot *whole = &view->whole;
    uint64_t hash = hash_of(whole, name);
    if (whole->slot_count)
        __builtin_prefetch(slot_at(whole, hash));
    if (view->delta.slot_count && find(&view->delta, name, out))
        return out->value.data || out->index != SNAPSHOT_NONE;
    return whole->slot_count && find_hashed(whole, name, hash, out);
}

bool snapshot_store_at(const struct snapshot_view *view, uint32_t row, struct snapshot_store *out)
{
    const struct snapshot *newest = view->delta.bytes.data ? &view->delta : &view->whole;
    struct snapshot_record record;
    if (row >= newest->store_count ||
        !read_record(newest, half_word_at(row_at(newest, row) + ROW_RECORD), &record))
        return false;
    *out = (struct snapshot_store){ .row = row,
                                    .folded_name = record.name,
                                    .name = record.key,
                                    .placeholder = record.value,
                                    .index_count =
                                        half_word_at(row_at(newest, row) + ROW_INDEX_COUNT) };
    return true;
}

bool snapshot_find_store(const struct snapshot_view *view, struct text name,
                         struct snapshot_store *out)
{
    struct snapshot_record record;
    return find(&view->whole, name, &record) && snapshot_store_at(view, record.index, out) &&
           text_equal(out->folded_name, name);
}

/* In `count` items of `size` bytes, each of which starts with a word, in ascending order. */
static const char *search(const char *items, size_t count, size_t size, uint32_t wanted)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint32_t found = half_word_at(items + middle * size);
        if (found == wanted)
            return items + middle * size;
        if (found < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool find_number(const struct snapshot *snapshot, uint32_t number, uint32_t index,
                        struct snapshot_record *out)
{
    if (number >= snapshot->store_count)
        return false;
    const char *row = row_at(snapshot, number);
    const char *pairs = snapshot->bytes.data + half_word_at(row + ROW_NUMBERS);
    uint32_t count = half_word_at(row + ROW_NUMBER_COUNT);
    const char *pair = count == half_word_at(row + ROW_INDEX_COUNT) && index < count
                           ? pairs + (size_t)index * PAIR_BYTES
                           : search(pairs, count, PAIR_BYTES, index);
    return pair && fetch_record(snapshot, half_word_at(pair + OFFSET_BYTES), out);
}

bool snapshot_at_index(const struct snapshot_view *view, uint32_t row, uint64_t index,
                       struct snapshot_record *out)
{
    return index < SNAPSHOT_NONE && (find_number(&view->delta, row, (uint32_t)index, out) ||
                                     find_number(&view->whole, row, (uint32_t)index, out));
}

static struct text members_of(const struct snapshot *snapshot, struct text tag)
{
    struct snapshot_record record;
    return find(snapshot, tag, &record) ? record.value : NO_TEXT;
}

bool snapshot_has_tag(const struct snapshot_view *view, struct text tag, struct text name)
{
    struct snapshot_record record;
    uint32_t offset = find(&view->delta, name, &record);
    struct text members = members_of(offset ? &view->delta : &view->whole, tag);
    if (!offset)
        offset = find(&view->whole, name, &record);
    return offset && search(members.data, members.length / OFFSET_BYTES, OFFSET_BYTES, offset);
}

static struct text keys_of(const struct snapshot *snapshot, uint32_t number)
{
    if (number >= snapshot->store_count)
        return NO_TEXT;
    const char *row = row_at(snapshot, number);
    return (struct text){ snapshot->bytes.data + half_word_at(row + ROW_KEYS),
                          (size_t)half_word_at(row + ROW_KEY_COUNT) * OFFSET_BYTES };
}

struct snapshot_cursor snapshot_keys(const struct snapshot_view *view, uint32_t row)
{
    return (struct snapshot_cursor){ .view = view,
                                     .in_whole = keys_of(&view->whole, row),
                                     .in_delta = keys_of(&view->delta, row) };
}

struct snapshot_cursor snapshot_tagged(const struct snapshot_view *view, struct text tag)
{
    return (struct snapshot_cursor){ .view = view,
                                     .in_whole = members_of(&view->whole, tag),
                                     .in_delta = members_of(&view->delta, tag) };
}

/* Drops offsets until the first is of a record that counts. `above` may be NULL. */
static bool peek(const struct snapshot *snapshot, const struct snapshot *above,
                 struct text *offsets, struct snapshot_record *out)
{
    struct snapshot_record newer;
    for (; offsets->length >= OFFSET_BYTES; *offsets = text_from(*offsets, OFFSET_BYTES))
        if (read_record(snapshot, half_word_at(offsets->data), out) &&
            !(above && find(above, out->name, &newer)))
            return true;
    return false;
}

static bool is_before(struct text a, struct text b)
{
    int order = memcmp(a.data, b.data, a.length < b.length ? a.length : b.length);
    return order ? order < 0 : a.length < b.length;
}

bool snapshot_next(struct snapshot_cursor *cursor, struct snapshot_record *out)
{
    const struct snapshot_view *view = cursor->view;
    struct snapshot_record changed;
    bool has_unchanged = peek(&view->whole, &view->delta, &cursor->in_whole, out);
    if (peek(&view->delta, NULL, &cursor->in_delta, &changed) &&
        (!has_unchanged || is_before(changed.name, out->name))) {
        *out = changed;
        cursor->in_delta = text_from(cursor->in_delta, OFFSET_BYTES);
        return true;
    }
    if (has_unchanged)
        cursor->in_whole = text_from(cursor->in_whole, OFFSET_BYTES);
    return has_unchanged;
}

size_t snapshot_count(struct snapshot_cursor cursor)
{
    if (!cursor.view->delta.bytes.data)
        return cursor.in_whole.length / OFFSET_BYTES;
    size_t count = 0;
    for (struct snapshot_record record; snapshot_next(&cursor, &record);)
        count++;
    return count;
}
