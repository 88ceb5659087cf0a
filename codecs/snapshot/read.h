/* A snapshot is one generation's lookups as flat bytes, and a delta is what has changed since one,
 * in the same format. A view lays the second over the first:
 *
 *     snapshot_open(&view.whole, bytes);
 *     snapshot_find(&view, TEXT("block:stone"), &record);
 *
 * Names are folded already, but for the tag in "block@Type=Rock". No bytes lead a read outside
 * them. libassetd is built with this too, so it allocates nothing and needs only libdeflate. */
#pragma once

#include "codecs/base/text.h"
#include "codecs/snapshot/format.h"

/* It borrows its bytes. A zeroed one is empty. */
struct snapshot {
    struct text bytes;
    uint32_t store_count;
    uint32_t slot_count;
    uint64_t hash_key[2];
};

struct snapshot_view {
    struct snapshot whole;
    struct snapshot delta; /* May be empty. */
};

/* Each checks all of the bytes. It returns NULL, or else why they are refused, as in "the file is
 * cut short". */
const char *snapshot_open(struct snapshot *out, struct text bytes);
const char *snapshot_open_delta(struct snapshot *out, struct text bytes,
                                const struct snapshot *whole);

/* Equal for equal bytes, and for no others. */
struct snapshot_id {
    char digits[2 * SNAPSHOT_ID_BYTES + 1];
};

struct snapshot_id snapshot_id_show(const char bytes[SNAPSHOT_ID_BYTES]);

static inline const char *snapshot_id_bytes(const struct snapshot *snapshot)
{
    return text_end(snapshot->bytes) - TRAILER_BYTES;
}

/* A terminator follows its key and its value. */
struct snapshot_record {
    struct text name;
    struct text key;   /* As it is spelled. */
    struct text value; /* None for a key that is not served. */
    uint32_t index;    /* Or SNAPSHOT_NONE. */
};

/* By "block:stone". A key that is not served has a record too, if it has a number. */
bool snapshot_find(const struct snapshot_view *view, struct text name, struct snapshot_record *out);

struct snapshot_store {
    uint32_t row;
    struct text folded_name;
    struct text name;
    struct text placeholder; /* None unless it is indexed. */
    uint32_t index_count;
};

/* By "block", or by a row below view->whole.store_count. */
bool snapshot_find_store(const struct snapshot_view *view, struct text name,
                         struct snapshot_store *out);
bool snapshot_store_at(const struct snapshot_view *view, uint32_t row, struct snapshot_store *out);

/* The key that has a number. If that has no value, the store's placeholder is served. */
bool snapshot_at_index(const struct snapshot_view *view, uint32_t row, uint64_t index,
                       struct snapshot_record *out);

/* By "block@Type=Rock" and "block:stone". */
bool snapshot_has_tag(const struct snapshot_view *view, struct text tag, struct text name);

/* Goes through served keys, in order of folded address. The view must outlast it. */
struct snapshot_cursor {
    const struct snapshot_view *view;
    struct text in_whole; /* The offsets that are left. */
    struct text in_delta;
};

struct snapshot_cursor snapshot_keys(const struct snapshot_view *view, uint32_t row);
struct snapshot_cursor snapshot_tagged(const struct snapshot_view *view, struct text tag);
bool snapshot_next(struct snapshot_cursor *cursor, struct snapshot_record *out);
/* How many are left. With a delta, it has to go through them. */
size_t snapshot_count(struct snapshot_cursor cursor);
