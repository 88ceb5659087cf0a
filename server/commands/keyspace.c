#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"

/* A cursor is a store's number and the top bits of a hash. Entries are walked in order of hash, so
 * it stays good across reloads. It is below 2^53, for clients that keep it in a double. */
enum {
    CURSOR_HASH_BITS = 40,
    MAX_PATTERN_BYTES = 1024,
    DEFAULT_PAGE = 100,
    /* Of entries times bytes of the pattern, which at worst is what matching costs. */
    SLOW_SCAN_WORK = 4096,
};

/* Folded, for the caller to free. NULL after an error. */
static char *read_pattern(struct call *call, struct text pattern)
{
    /* No key has a NUL. Cut short at one, the pattern would match too much. */
    if (pattern.length <= MAX_PATTERN_BYTES)
        return fold_copy(memchr(pattern.data, '\0', pattern.length) ? TEXT("") : pattern);
    reply_error(&call->reply, "ERR limit: the pattern is longer than %d bytes", MAX_PATTERN_BYTES);
    return NULL;
}

static bool is_listed(const struct entry *entry, struct text pattern)
{
    return entry->served && glob_match(pattern, entry->item.name);
}

/* Whether the literal start of the pattern allows this store's addresses. */
static bool may_match_store(const struct store *store, const char *pattern)
{
    struct text literal = { pattern, strcspn(pattern, "*?[\\") };
    struct text name = store->type->item.name;
    return literal.length <= name.length
               ? text_starts_with(name, literal)
               : text_starts_with(literal, name) && pattern[name.length] == ':';
}

void command_keys(struct call *call)
{
    char *pattern = read_pattern(call, call->arguments[0]);
    if (!pattern)
        return;
    entry_list entries = { 0 };
    list_each (type, &call->registry->rules->load_order) {
        const struct store *store = &call->registry->stores[(*type)->number];
        if (!may_match_store(store, pattern))
            continue;
        table_each (const struct entry, entry, &store->entries)
            if (is_listed(entry, text_of(pattern)))
                list_add(&entries, entry);
    }
    list_sort(&entries, item_compare);
    reply_addresses(call, &entries);
    list_clear(&entries);
    free(pattern);
}

struct page {
    struct text pattern;
    int64_t effort; /* Entries still to look at. */
    bool wants_strings;
    entry_list entries;
};

static bool read_scan_options(struct call *call, struct page *page)
{
    *page = (struct page){ TEXT("*"), DEFAULT_PAGE, true, { 0 } };
    for (size_t i = 1; i < call->count; i += 2) {
        struct text option = i + 1 < call->count ? call->arguments[i] : NO_TEXT;
        if (text_is(option, "MATCH")) {
            page->pattern = call->arguments[i + 1];
        } else if (text_is(option, "TYPE")) {
            page->wants_strings = text_is(call->arguments[i + 1], "string");
        } else if (!text_is(option, "COUNT") ||
                   !text_to_integer(call->arguments[i + 1], &page->effort) || page->effort < 1) {
            return call_fail_usage(call);
        }
    }
    return true;
}

bool scan_is_slow(struct call *call)
{
    struct page page;
    return read_scan_options(call, &page) &&
           (page.effort > SLOW_ITEM_COUNT ||
            (size_t)page.effort * page.pattern.length > SLOW_SCAN_WORK);
}

/* Returns the cursor to go on from. */
static uint64_t scan_store(const struct store *store, uint64_t cursor, struct page *page)
{
    uint64_t base = cursor >> CURSOR_HASH_BITS << CURSOR_HASH_BITS;
    struct table_cursor walk = table_seek(&store->entries, cursor << (64 - CURSOR_HASH_BITS));
    for (const struct entry *entry; (entry = table_next(&walk)); page->effort--) {
        uint64_t position = base | entry->item.hash >> (64 - CURSOR_HASH_BITS);
        if (page->effort <= 0 && position != cursor)
            return position;
        cursor = position;
        if (is_listed(entry, page->pattern))
            list_add(&page->entries, entry);
    }
    return base + ((uint64_t)1 << CURSOR_HASH_BITS);
}

void command_scan(struct call *call)
{
    int64_t start;
    struct page page;
    if (!text_to_integer(call->arguments[0], &start) || start < 0) {
        reply_error(&call->reply, "ERR invalid cursor");
        return;
    }
    char *pattern = read_scan_options(call, &page) ? read_pattern(call, page.pattern) : NULL;
    if (!pattern)
        return;
    page.pattern = text_of(pattern);
    uint64_t cursor = (uint64_t)start;
    size_t store_count = page.wants_strings ? call->registry->rules->by_number.count : 0;
    for (size_t number; (number = cursor >> CURSOR_HASH_BITS) < store_count && page.effort > 0;) {
        const struct store *store = &call->registry->stores[number];
        cursor = store->entries.count && may_match_store(store, pattern)
                     ? scan_store(store, cursor, &page)
                     : (number + 1) << CURSOR_HASH_BITS;
    }
    reply_array(&call->reply, 2);
    call->scratch->length = 0;
    buffer_add_integer(call->scratch,
                       cursor >> CURSOR_HASH_BITS < store_count ? (int64_t)cursor : 0);
    reply_text(&call->reply, buffer_text(call->scratch));
    reply_addresses(call, &page.entries);
    list_clear(&page.entries);
    free(pattern);
}

void command_dbsize(struct call *call)
{
    reply_integer(&call->reply, (int64_t)call->registry->served_count);
}
