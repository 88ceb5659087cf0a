#include "codecs/model/address.h"
#include "name.h"
#include "reader.h"

#include <errno.h>
#include <stdlib.h>

_Static_assert(ASSETD_NO_INDEX == SNAPSHOT_NONE, "an index is passed on as it is");
_Static_assert(sizeof(struct snapshot_cursor) <= sizeof(struct assetd_listing), "it holds one");

#define NO_ASSET ((struct assetd_asset){ .index = ASSETD_NO_INDEX })

static inline enum assetd_outcome give(const struct snapshot_record *record,
                                       struct assetd_asset *asset)
{
    *asset = (struct assetd_asset){ .json = record->value.data,
                                    .length = record->value.length,
                                    .key = record->key.data,
                                    .index = record->index };
    return record->value.data ? ASSETD_FOUND : ASSETD_MISSING;
}

/* Adds it to `name`, which is empty. */
static enum assetd_outcome find_store(const struct snapshot_view *view, struct text spelled,
                                      struct folded_name *name, struct snapshot_store *store)
{
    if (!view->whole.bytes.data)
        return ASSETD_NO_SNAPSHOT;
    if (!name_add_folded(name, spelled))
        return ASSETD_NO_MEMORY;
    return snapshot_find_store(view, name_text(name), store) ? ASSETD_FOUND : ASSETD_UNKNOWN_STORE;
}

static enum assetd_outcome find_index(const struct snapshot_view *view,
                                      const struct snapshot_store *store, uint64_t index,
                                      struct assetd_asset *asset)
{
    struct snapshot_record record;
    if (!store->placeholder.data)
        return ASSETD_NOT_INDEXED;
    if (!snapshot_at_index(view, store->row, index, &record))
        return ASSETD_MISSING;
    bool is_placeholder = !record.value.data;
    if (is_placeholder)
        record.value = store->placeholder;
    give(&record, asset);
    asset->is_placeholder = is_placeholder;
    return ASSETD_FOUND;
}

/* As the daemon has it, a negative number is an index that no key has. */
static bool read_index(const char *digits, uint64_t *index)
{
    char *end;
    errno = 0;
    *index = (uint64_t)strtoll(digits, &end, 10);
    return ascii_is_digit(digits[*digits == '-']) && !*end && !errno;
}

static enum assetd_outcome find_parts(const struct snapshot_view *view, struct address_parts parts,
                                      struct folded_name *name, struct assetd_asset *asset)
{
    struct snapshot_store store;
    struct snapshot_record record;
    uint64_t index;
    if (!parts.mark)
        return ASSETD_WRONG_ADDRESS;
    enum assetd_outcome outcome = find_store(view, parts.store, name, &store);
    if (outcome != ASSETD_FOUND)
        return outcome;
    if (parts.mark == '#' && read_index(parts.rest.data, &index))
        return find_index(view, &store, index, asset);
    if (parts.mark != ':')
        return ASSETD_WRONG_ADDRESS;
    if (!name_add(name, TEXT(":")) || !name_add_folded(name, parts.rest))
        return ASSETD_NO_MEMORY;
    return snapshot_find(view, name_text(name), &record) ? give(&record, asset) : ASSETD_MISSING;
}

enum assetd_outcome assetd_reader_get(const struct assetd_reader *reader, const char *address,
                                      struct assetd_asset *asset)
{
    const struct snapshot_view *view = &reader->view;
    struct text spelled = { address, strlen(address) };
    struct address_parts parts = address_split(spelled);
    struct snapshot_record record;
    struct snapshot_store store;
    struct folded_name name;
    /* ASCII folds in one piece, and a key that is there shows that its store is. */
    bool is_plain =
        parts.mark == ':' && spelled.length <= NAME_ROOM && lower_ascii(name.room, spelled);
    if (is_plain && snapshot_find(view, (struct text){ name.room, spelled.length }, &record))
        return give(&record, asset);
    *asset = NO_ASSET;
    if (is_plain &&
        snapshot_find_store(view, (struct text){ name.room, parts.store.length }, &store))
        return ASSETD_MISSING;
    name_init(&name);
    enum assetd_outcome outcome = find_parts(view, parts, &name, asset);
    name_clear(&name);
    return outcome;
}

enum assetd_outcome assetd_reader_get_at(const struct assetd_reader *reader, const char *store,
                                         uint32_t index, struct assetd_asset *asset)
{
    struct snapshot_store found;
    struct folded_name name;
    name_init(&name);
    *asset = NO_ASSET;
    enum assetd_outcome outcome = find_store(&reader->view, text_of(store), &name, &found);
    name_clear(&name);
    return outcome == ASSETD_FOUND ? find_index(&reader->view, &found, index, asset) : outcome;
}

static bool add_tag(struct folded_name *name, const char *tag)
{
    return name_add(name, TEXT("@")) && name_add(name, text_of(tag));
}

enum assetd_outcome assetd_reader_has_tag(const struct assetd_reader *reader, const char *store,
                                          const char *tag, const char *key)
{
    struct snapshot_store found;
    struct folded_name set;
    struct folded_name member;
    name_init(&set);
    name_init(&member);
    enum assetd_outcome outcome = find_store(&reader->view, text_of(store), &set, &found);
    if (outcome == ASSETD_FOUND) {
        if (!name_add(&member, name_text(&set)) || !name_add(&member, TEXT(":")) ||
            !name_add_folded(&member, text_of(key)) || !add_tag(&set, tag))
            outcome = ASSETD_NO_MEMORY;
        else if (!snapshot_has_tag(&reader->view, name_text(&set), name_text(&member)))
            outcome = ASSETD_MISSING;
    }
    name_clear(&set);
    name_clear(&member);
    return outcome;
}

enum assetd_outcome assetd_reader_list(const struct assetd_reader *reader, const char *store,
                                       const char *tag, struct assetd_listing *listing)
{
    const struct snapshot_view *view = &reader->view;
    struct snapshot_cursor cursor = { .view = view };
    struct snapshot_store found;
    struct folded_name name;
    name_init(&name);
    enum assetd_outcome outcome = find_store(view, text_of(store), &name, &found);
    if (outcome == ASSETD_FOUND && tag && !add_tag(&name, tag))
        outcome = ASSETD_NO_MEMORY;
    if (outcome == ASSETD_FOUND)
        cursor = tag ? snapshot_tagged(view, name_text(&name)) : snapshot_keys(view, found.row);
    name_clear(&name);
    memcpy(listing, &cursor, sizeof cursor);
    return outcome;
}

bool assetd_listing_next(struct assetd_listing *listing, struct assetd_asset *asset)
{
    struct snapshot_cursor cursor;
    struct snapshot_record record;
    memcpy(&cursor, listing, sizeof cursor);
    *asset = NO_ASSET;
    bool has_next = snapshot_next(&cursor, &record) && give(&record, asset) == ASSETD_FOUND;
    memcpy(listing, &cursor, sizeof cursor);
    return has_next;
}
