#include "codecs/snapshot/write.h"

#include "codecs/asset/tags.h"
#include "codecs/base/siphash.h"
#include "codecs/base/table.h"

#include <libdeflate.h>
#include <nettle/sha2.h>

enum {
    /* Written whole and aligned, each can become one huge page for the readers that map it. */
    PIECE_BYTES = 2 << 20
};

struct tag_set {
    struct item item;
    struct buffer members; /* Their offsets. */
    uint32_t last_member;
};

struct placed {
    const struct snapshot_record *record;
    uint32_t offset; /* Counted from the first record, until the tables have their size. */
};

struct layout {
    struct snapshot_content *content;
    struct snapshot_record *store_records;
    LIST(struct placed) records; /* Each store's own and then its keys'. Those of tags are last. */
    struct table tags;
    struct snapshot_record *tag_records;
    uint64_t record_bytes;
    uint64_t list_bytes;
    uint32_t first_record;

    uint32_t slot_count;
    char *slots;
    struct content_hash hash_key;
};

static void store_word(char *at, uint64_t word)
{
    for (size_t i = 0; i < sizeof(uint32_t); i++)
        at[i] = (char)(word >> 8 * i);
}

static void add_word(struct buffer *out, uint64_t word)
{
    store_word(buffer_reserve(out, sizeof(uint32_t)), word);
    out->length += sizeof(uint32_t);
}

static int compare_stores(const void *a, const void *b)
{
    return text_compare(((const struct store_content *)a)->store.folded_name,
                        ((const struct store_content *)b)->store.folded_name);
}

static int compare_records(const void *a, const void *b)
{
    return text_compare(((const struct snapshot_record *)a)->name,
                        ((const struct snapshot_record *)b)->name);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(((const struct snapshot_number *)a)->index,
                   ((const struct snapshot_number *)b)->index);
}

static void place(struct layout *layout, const struct snapshot_record *record)
{
    list_add(&layout->records, (struct placed){ record, (uint32_t)layout->record_bytes });
    layout->record_bytes += RECORD_HEAD_BYTES + record->name.length + record->key.length + 1 +
                            (record->value.data ? record->value.length + 1 : 0);
}

struct tagging {
    struct table *tags;
    struct buffer name;
    size_t prefix_length;
    uint32_t member;
};

static void tag_set_clear(void *object)
{
    buffer_clear(&((struct tag_set *)object)->members);
}

static void add_to_tag(void *context, struct text tag)
{
    struct tagging *tagging = context;
    tagging->name.length = tagging->prefix_length;
    buffer_add(&tagging->name, tag);
    struct text name = buffer_text(&tagging->name);
    struct tag_set *set = table_find(tagging->tags, name);
    if (!set)
        set = table_adopt(tagging->tags, item_new(sizeof *set, name, tag_set_clear));
    if (set->last_member != tagging->member)
        add_word(&set->members, set->last_member = tagging->member);
}

static void place_store(struct layout *layout, struct store_content *content, uint32_t row)
{
    const struct snapshot_store *store = &content->store;
    layout->store_records[row] = (struct snapshot_record){
        .name = store->folded_name, .key = store->name, .value = store->placeholder, .index = row
    };
    place(layout, &layout->store_records[row]);
    list_sort(&content->records, compare_records);
    list_sort(&content->numbers, compare_numbers);
    struct tagging tagging = { .tags = &layout->tags,
                               .prefix_length = store->folded_name.length + 1 };
    buffer_add(&tagging.name, store->folded_name);
    buffer_add_char(&tagging.name, '@');
    list_each (record, &content->records) {
        tagging.member = (uint32_t)layout->record_bytes;
        place(layout, record);
        if (!record->value.data)
            continue;
        layout->list_bytes += OFFSET_BYTES;
        tags_each(tags_of(record->value), add_to_tag, &tagging);
    }
    layout->list_bytes += content->numbers.count * PAIR_BYTES;
    buffer_clear(&tagging.name);
}

static void place_tags(struct layout *layout)
{
    size_t count = 0;
    layout->tag_records = xcalloc(layout->tags.count + 1, sizeof *layout->tag_records);
    table_each (const struct tag_set, set, &layout->tags)
        layout->tag_records[count++] = (struct snapshot_record){
            .name = set->item.name, .value = buffer_text(&set->members), .index = SNAPSHOT_NONE
        };
    qsort(layout->tag_records, count, sizeof *layout->tag_records, compare_records);
    for (size_t i = 0; i < count; i++)
        place(layout, &layout->tag_records[i]);
}

static void shift_offsets(struct layout *layout)
{
    list_each (placed, &layout->records)
        placed->offset += layout->first_record;
    table_each (struct tag_set, set, &layout->tags)
        for (size_t at = 0; at < set->members.length; at += OFFSET_BYTES)
            store_word(set->members.data + at,
                       half_word_at(set->members.data + at) + layout->first_record);
}

static bool try_to_fill_slots(struct layout *layout)
{
    uint64_t low = word_at(layout->hash_key.bytes);
    uint64_t high = word_at(layout->hash_key.bytes + sizeof low);
    memset(layout->slots, 0, (size_t)layout->slot_count * PAIR_BYTES);
    list_each (placed, &layout->records) {
        uint64_t hash = siphash(low, high, placed->record->name);
        for (uint32_t probe = 0;; probe++) {
            char *slot = layout->slots + ((hash + probe) & (layout->slot_count - 1)) * PAIR_BYTES;
            if (probe == SNAPSHOT_MAX_PROBES)
                return false;
            if (half_word_at(slot + OFFSET_BYTES))
                continue;
            store_word(slot, hash >> 32);
            store_word(slot + OFFSET_BYTES, placed->offset);
            break;
        }
    }
    return true;
}

/* The hash's key is a digest of all the names, so no name can be chosen to suit it. */
static void fill_slots(struct layout *layout)
{
    struct sha256_ctx digest;
    sha256_init(&digest);
    list_each (placed, &layout->records) {
        char length[sizeof(uint32_t)];
        struct text name = placed->record->name;
        store_word(length, name.length);
        sha256_update(&digest, sizeof length, (const uint8_t *)length);
        sha256_update(&digest, name.length, (const uint8_t *)name.data);
    }
    sha256_digest(&digest, sizeof layout->hash_key, (uint8_t *)layout->hash_key.bytes);
    layout->slots = xmalloc((size_t)layout->slot_count * PAIR_BYTES);
    while (!try_to_fill_slots(layout))
        layout->hash_key = hash_content(content_hash_text(&layout->hash_key));
}

/* Returns the length of the file. Past the limit, nothing else can be used. */
static uint64_t lay_out(struct layout *layout)
{
    struct snapshot_content *content = layout->content;
    list_sort(&content->stores, compare_stores);
    layout->store_records = xcalloc(content->stores.count + 1, sizeof *layout->store_records);
    for (uint32_t row = 0; row < content->stores.count; row++)
        place_store(layout, &content->stores.items[row], row);
    place_tags(layout);
    uint64_t slot_count = 1;
    while (slot_count < 2 * (uint64_t)layout->records.count)
        slot_count *= 2;
    uint64_t first_record = HEADER_BYTES + content->stores.count * ROW_BYTES +
                            slot_count * PAIR_BYTES + layout->list_bytes;
    uint64_t length = first_record + layout->record_bytes + TRAILER_BYTES;
    if (length <= SNAPSHOT_MAX_BYTES) {
        layout->slot_count = (uint32_t)slot_count;
        layout->first_record = (uint32_t)first_record;
        shift_offsets(layout);
        fill_slots(layout);
    }
    return length;
}

struct output {
    struct snapshot_sink sink;
    struct buffer piece;
    struct sha256_ctx digest;
    uint32_t checksum;
    struct error *error;
    bool has_failed;
};

static void flush(struct output *out, size_t length)
{
    struct text bytes = { out->piece.data, length };
    sha256_update(&out->digest, bytes.length, (const uint8_t *)bytes.data);
    out->checksum = libdeflate_crc32(out->checksum, bytes.data, bytes.length);
    if (out->sink.take && !out->has_failed)
        out->has_failed = !out->sink.take(out->sink.context, bytes, out->error);
    memmove(out->piece.data, text_end(bytes), out->piece.length -= length);
}

static void add_header(struct buffer *out, const struct layout *layout, uint64_t length)
{
    const struct content_hash *base_id = layout->content->base_id;
    buffer_add(out, TEXT(SNAPSHOT_MAGIC));
    add_word(out, SNAPSHOT_FORMAT);
    add_word(out, base_id ? SNAPSHOT_DELTA : SNAPSHOT_WHOLE);
    add_word(out, length);
    add_word(out, layout->content->stores.count);
    add_word(out, layout->slot_count);
    add_word(out, 0);
    buffer_add(out, (struct text){ layout->hash_key.bytes, SNAPSHOT_HASH_KEY_BYTES });
    buffer_add(out, content_hash_text(base_id ? base_id : &(struct content_hash){ 0 }));
}

/* `placed` starts with the store's own record. */
static void add_store(struct buffer *rows, struct buffer *lists, size_t first_list,
                      const struct store_content *content, const struct placed *placed)
{
    const struct snapshot_record *records = content->records.items;
    size_t keys = lists->length;
    add_word(rows, placed++->offset);
    for (size_t i = 0; i < content->records.count; i++)
        if (records[i].value.data)
            add_word(lists, placed[i].offset);
    add_word(rows, first_list + keys);
    add_word(rows, (lists->length - keys) / OFFSET_BYTES);
    add_word(rows, first_list + lists->length);
    add_word(rows, content->numbers.count);
    add_word(rows, content->store.index_count);
    list_each (number, &content->numbers) {
        const struct snapshot_record *record =
            bsearch(&(struct snapshot_record){ .name = number->name }, records,
                    content->records.count, sizeof *records, compare_records);
        add_word(lists, number->index);
        add_word(lists, placed[record - records].offset);
    }
}

static void add_tables(struct buffer *out, const struct layout *layout)
{
    struct buffer lists = { 0 };
    const struct placed *placed = layout->records.items;
    list_each (content, &layout->content->stores) {
        add_store(out, &lists, layout->first_record - layout->list_bytes, content, placed);
        placed += 1 + content->records.count;
    }
    buffer_add(out, (struct text){ layout->slots, (size_t)layout->slot_count * PAIR_BYTES });
    buffer_add(out, buffer_text(&lists));
    buffer_clear(&lists);
}

static void add_record(struct buffer *out, const struct snapshot_record *record)
{
    add_word(out, record->name.length);
    add_word(out, record->key.length);
    add_word(out, record->value.data ? record->value.length : SNAPSHOT_NONE);
    add_word(out, record->index);
    buffer_add(out, record->name);
    buffer_add(out, record->key);
    buffer_add_char(out, '\0');
    buffer_add(out, record->value);
    if (record->value.data)
        buffer_add_char(out, '\0');
}

static bool emit(const struct layout *layout, struct output *out, struct snapshot_facts *facts)
{
    sha256_init(&out->digest);
    add_header(&out->piece, layout, facts->length);
    add_tables(&out->piece, layout);
    for (size_t i = 0; i < layout->records.count && !out->has_failed; i++) {
        add_record(&out->piece, layout->records.items[i].record);
        if (out->piece.length >= PIECE_BYTES)
            flush(out, out->piece.length - out->piece.length % PIECE_BYTES);
    }
    flush(out, out->piece.length);
    sha256_digest(&out->digest, sizeof facts->id, (uint8_t *)facts->id.bytes);
    buffer_add(&out->piece, content_hash_text(&facts->id));
    add_word(&out->piece, libdeflate_crc32(out->checksum, facts->id.bytes, sizeof facts->id));
    add_word(&out->piece, 0);
    flush(out, out->piece.length);
    return !out->has_failed;
}

bool snapshot_write(struct snapshot_content *content, struct snapshot_sink sink,
                    struct snapshot_facts *out, struct error *error)
{
    struct layout layout = { .content = content };
    struct output output = { .sink = sink, .error = error };
    out->length = lay_out(&layout);
    bool ok = out->length <= SNAPSHOT_MAX_BYTES
                  ? emit(&layout, &output, out)
                  : error_set(error,
                              "limit: a snapshot holds less than 2 GiB, and this one would "
                              "take %zu bytes",
                              out->length);
    buffer_clear(&output.piece);
    free(layout.store_records);
    list_clear(&layout.records);
    table_clear(&layout.tags);
    free(layout.tag_records);
    free(layout.slots);
    return ok;
}

static bool add_to_buffer(void *buffer, struct text bytes, struct error *error)
{
    (void)error;
    buffer_add(buffer, bytes);
    return true;
}

struct snapshot_sink snapshot_sink_into(struct buffer *buffer)
{
    return (struct snapshot_sink){ .take = add_to_buffer, .context = buffer };
}

void snapshot_content_clear(struct snapshot_content *content)
{
    list_each (store, &content->stores) {
        list_clear(&store->records);
        list_clear(&store->numbers);
    }
    list_clear(&content->stores);
}
