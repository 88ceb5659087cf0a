#include "store/questions/search.h"

#include "codecs/base/fold.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/sets.h"

enum {
    MAX_WORDS = 8,
    BATCH = 64,
    ICON_SEARCH_BYTES = 64 << 10
};

struct word {
    struct text text;
    LIST(const struct sorted_set *) tagged; /* In the store at hand. */
};

enum generation {
    STANDING_EXACT,
    STANDING_NAMED,
    STANDING_GENERATED /* A star sorts first, but these are seldom what is sought. */
};

struct hit {
    enum generation generation;
    struct text address; /* Folded. */
    const struct entry *entry;
};

struct searcher {
    const struct search_request *request;
    struct text typed; /* Folded. */
    struct word words[MAX_WORDS];
    size_t word_count;
    struct hit after;
    size_t total;
    size_t following; /* Of those, how many come after `after`. */
    LIST(struct hit) page;
    bool is_full; /* Then the page starts with its `count` best so far, in order. */
};

static struct hit rank(const struct searcher *searcher, struct text address,
                       const struct entry *entry)
{
    struct text key = address;
    text_cut(&key, ':');
    bool is_exact = text_equal(key, searcher->typed) || text_equal(address, searcher->typed);
    enum generation usual = text_starts_with(key, TEXT("*")) ? STANDING_GENERATED : STANDING_NAMED;
    return (struct hit){ is_exact ? STANDING_EXACT : usual, address, entry };
}

static int compare_hits(const void *a, const void *b)
{
    const struct hit *left = a;
    const struct hit *right = b;
    int order = COMPARE(left->generation, right->generation);
    return order ? order : text_compare(left->address, right->address);
}

static void cut_page(struct searcher *searcher)
{
    list_sort(&searcher->page, compare_hits);
    searcher->is_full = searcher->page.count >= searcher->request->count;
    if (searcher->is_full)
        searcher->page.count = searcher->request->count;
}

static void add_hit(struct searcher *searcher, const struct entry *entry)
{
    struct hit hit = rank(searcher, entry->item.name, entry);
    searcher->total++;
    if (searcher->after.address.data && compare_hits(&hit, &searcher->after) <= 0)
        return;
    searcher->following++;
    if (searcher->is_full &&
        compare_hits(&hit, &searcher->page.items[searcher->request->count - 1]) > 0)
        return;
    list_add(&searcher->page, hit);
    if (searcher->page.count >= 2 * searcher->request->count)
        cut_page(searcher);
}

static bool has_word(const struct entry *entry, const struct word *word)
{
    if (text_contains(entry->item.name, word->text))
        return true;
    list_each (set, &word->tagged)
        if (sorted_set_has(*set, entry->item.name))
            return true;
    return false;
}

static void consider(struct searcher *searcher, const struct entry *entry)
{
    if (!entry ||
        (!entry->served && !(searcher->request->takes_failed && entry_has_failed_layer(entry))))
        return;
    for (size_t i = 0; i < searcher->word_count; i++)
        if (!has_word(entry, &searcher->words[i]))
            return;
    add_hit(searcher, entry);
}

/* Most of a search is waiting for memory, and a batch does its waiting together. */
static void consider_all(struct searcher *searcher, const struct table *entries)
{
    const struct entry *batch[BATCH];
    struct table_cursor cursor = table_seek(entries, 0);
    for (size_t count = BATCH; count == BATCH;) {
        for (count = 0; count < BATCH && (batch[count] = table_next(&cursor)); count++)
            prefetch_bytes(batch[count], sizeof *batch[count]);
        for (size_t i = 0; i < count; i++)
            prefetch_bytes(batch[i]->item.name.data, batch[i]->item.name.length + CACHE_LINE_BYTES);
        for (size_t i = 0; i < count; i++)
            consider(searcher, batch[i]);
    }
}

static void find_tags(struct searcher *searcher, const struct store *store)
{
    struct buffer folded = { 0 };
    for (size_t i = 0; i < searcher->word_count; i++)
        searcher->words[i].tagged.count = 0;
    table_each (const struct set, set, &store->tagged) {
        folded.length = 0;
        fold_append(&folded, set->item.name);
        for (size_t i = 0; i < searcher->word_count; i++)
            if (text_equal(buffer_text(&folded), searcher->words[i].text))
                list_add(&searcher->words[i].tagged, &set->members);
    }
    buffer_clear(&folded);
}

static void search_store(struct searcher *searcher, const struct store *store)
{
    if (searcher->word_count)
        find_tags(searcher, store);
    if (searcher->request->tag.data) {
        sorted_set_each (const struct item, id, store_tagged(store, searcher->request->tag))
            consider(searcher, table_find_like(&store->entries, id));
    } else {
        consider_all(searcher, &store->entries);
    }
}

static bool is_image(const struct registry *registry, struct text token)
{
    return is_json_string(token) &&
           (text_ends_in(token, ".png\"") || text_ends_in(token, ".jpg\"")) &&
           table_find(&registry->files, json_unquote(token));
}

/* Its Icon, or else the first image that it names. As JSON. */
static struct text find_icon(const struct registry *registry, struct text value)
{
    struct text token = json_member(value, TEXT("Icon"));
    for (const char *at = value.data; !is_image(registry, token); at = text_end(token)) {
        if (!at || at == text_end(value) || at - value.data > ICON_SEARCH_BYTES)
            return TEXT("null");
        token = text_between(at, json_token_end(at, text_end(value)));
    }
    return token;
}

static void put_hit(struct buffer *json, const struct registry *registry, const struct entry *entry)
{
    const struct definition *spelling = entry_spelling(entry);
    char *address = entry_address(entry);
    json_open(json, NULL, '{');
    json_put_string(json, "address", address);
    json_put_string(json, "store", spelling->type->name);
    json_put_string(json, "key", spelling->key);
    json_put_string(
        json, "pack",
        (entry_base(entry) ? entry_base(entry)->definition : spelling)->source->pack->data);
    if (entry->index == NO_INDEX)
        json_put_string(json, "index", NULL);
    else
        json_put_integer(json, "index", entry->index);
    json_put_json(json, "icon", find_icon(registry, entry->value));
    json_put_bool(json, "served", entry->served != NULL);
    json_put_bool(json, "failed", entry_has_failed_layer(entry));
    buffer_add_char(json, '}');
    free(address);
}

static void write_page(struct buffer *json, const struct registry *registry,
                       const struct searcher *searcher)
{
    const size_t count = searcher->page.count;
    char *next = count && searcher->following > count
                     ? entry_address(searcher->page.items[count - 1].entry)
                     : NULL;
    buffer_add_char(json, '{');
    json_put_integer(json, "total", (int64_t)searcher->total);
    json_put_string(json, "next", next);
    json_open(json, "assets", '[');
    list_each (hit, &searcher->page)
        put_hit(json, registry, hit->entry);
    buffer_add_string(json, "]}");
    free(next);
}

void search_write(struct buffer *json, const struct registry *registry,
                  const struct search_request *request)
{
    char *typed = fold_copy(text_trim(request->words));
    char *after = fold_copy(request->after);
    struct searcher searcher = { request, text_of(typed) };
    if (request->after.length)
        searcher.after = rank(&searcher, text_of(after), NULL);
    for (struct text rest = searcher.typed; rest.length && searcher.word_count < MAX_WORDS;
         rest = text_trim(rest))
        searcher.words[searcher.word_count++].text = text_cut(&rest, ' ');
    list_each (type, &registry->rules->load_order)
        if (!request->store || request->store->type == *type)
            search_store(&searcher, &registry->stores[(*type)->number]);
    cut_page(&searcher);
    write_page(json, registry, &searcher);
    for (size_t i = 0; i < searcher.word_count; i++)
        list_clear(&searcher.words[i].tagged);
    list_clear(&searcher.page);
    free(typed);
    free(after);
}
