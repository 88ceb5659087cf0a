/* STORE.VALUES. Entries are walked in order of hash, and `next` says where to go on: a cursor, the
 * store's number and a position, as in 9f2c41d07be3-7.2.4611686018427387904. */
#include "codecs/json/write.h"
#include "server/commands/address.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/events/announcement.h"

enum {
    PAGE_ENTRIES = 1024,
    PAGE_BYTES = 256 << 10,
};

struct page {
    struct shared shared;
    const struct registry *registry;
    const struct store *store;
    char *cursor;
    int64_t position; /* The top 63 bits of a hash. */
    bool has_more;
    entry_list entries;
    size_t bytes;
};

static void page_clear(void *object)
{
    struct page *page = object;
    list_clear(&page->entries);
    free(page->cursor);
    shared_unref(page->registry);
}

static bool begin_reading(struct call *call, struct page *page)
{
    page->registry = shared_ref(call->registry);
    return address_find_store(call, call->arguments[0], &page->store);
}

static bool read_natural(struct text text, int64_t *out)
{
    return text.data && text_to_integer(text, out) && *out >= 0;
}

static bool resume_reading(struct call *call, struct page *page)
{
    struct text next = call->arguments[1];
    struct text run = text_cut(&next, '-');
    int64_t generation;
    int64_t number;
    if (!next.data || !read_natural(text_cut(&next, '.'), &generation) || !next.data ||
        !read_natural(text_cut(&next, '.'), &number) || !read_natural(next, &page->position)) {
        reply_error(&call->reply, "ERR '%.*s' is not the `next` of a page; leave it out to begin",
                    TEXT_SHOWN(call->arguments[1]));
        return false;
    }
    if (text_equal(run, text_of(call->services->feed.run_id)))
        page->registry = shared_ref((uint64_t)generation == call->registry->generation
                                        ? call->registry
                                        : pins_find(&call->services->pins, (uint64_t)generation));
    if (!page->registry) {
        reply_error(&call->reply,
                    "EXPIRED the generation of these pages is no longer kept; begin again");
        return false;
    }
    call->scratch->length = 0;
    page->store = address_fold_store(page->registry, call->arguments[0], call->scratch);
    if (page->store && page->store->type->number == number)
        return true;
    reply_error(&call->reply, "ERR that `next` is not of the store '%.*s'",
                TEXT_SHOWN(call->arguments[0]));
    return false;
}

static void fill(struct page *page, size_t max_bytes)
{
    struct table_cursor walk = table_seek(&page->store->entries, (uint64_t)page->position << 1);
    size_t seen = 0;
    for (const struct entry *entry; (entry = table_next(&walk)); seen++) {
        int64_t position = (int64_t)(entry->item.hash >> 1);
        size_t bytes = entry->served ? entry->item.name.length + entry->value.length : 0;
        page->has_more = position != page->position &&
                         (seen >= PAGE_ENTRIES || (page->bytes && page->bytes + bytes > max_bytes));
        page->position = position;
        if (page->has_more)
            return;
        if (entry->served)
            list_add(&page->entries, entry);
        page->bytes += bytes;
    }
}

static void reply_page(struct call *call)
{
    struct page *page = call->subject;
    struct buffer json = { 0 };
    list_sort(&page->entries, item_compare);
    buffer_add_char(&json, '{');
    json_put_string(&json, "cursor", page->cursor);
    json_open(&json, "values", '{');
    list_each (entry, &page->entries) {
        json_put_string(&json, NULL, entry_spelling(*entry)->key);
        buffer_add_char(&json, ':');
        buffer_add(&json, (*entry)->value);
    }
    buffer_add_char(&json, '}');
    char *next = page->has_more ? xformat("%s.%u.%lld", page->cursor, page->store->type->number,
                                          (long long)page->position)
                                : NULL;
    json_put_string(&json, "next", next);
    free(next);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

void command_store_values(struct call *call)
{
    struct page *page = shared_new(sizeof *page, page_clear);
    if (call->count > 1 ? resume_reading(call, page) : begin_reading(call, page)) {
        /* Half, to leave room for the punctuation. */
        fill(page, call->reply.max_bytes / 2 < PAGE_BYTES ? call->reply.max_bytes / 2 : PAGE_BYTES);
        if (page->has_more)
            pins_keep(&call->services->pins, page->registry);
        page->cursor = cursor_format(call->services->feed.run_id, page->registry->generation);
        call->subject = page;
        if (page->entries.count > SLOW_ITEM_COUNT || page->bytes > SLOW_BYTE_COUNT)
            deferred_run(call_defer(call, true), reply_page, NULL);
        else
            reply_page(call);
        call->subject = NULL;
    }
    shared_unref(page);
}
