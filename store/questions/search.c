#include "store/questions/search.h"

#include "codecs/base/fold.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/questions/leaves.h"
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

enum standing {
    STANDING_EXACT,
    STANDING_EXACT_INLINE, /* As an item's block, which has its key from the item. */
    STANDING_NAMED,
    STANDING_GENERATED /* These are seldom what is sought. */
};

struct hit {
    enum standing standing;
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
    LIST(struct hit) best;
    size_t wanted; /* The page, and those that are skipped before it. */
    bool is_full;  /* Then `best` starts with that many, in order. */
};

/* People type a key's underscores as spaces. */
static bool is_as_typed(struct text name, struct text typed)
{
    if (name.length != typed.length)
        return false;
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] != typed.data[i] && !(name.data[i] == '_' && typed.data[i] == ' '))
            return false;
    return true;
}

/* The best standing that it can have. */
static struct hit rank_by_name(const struct searcher *searcher, struct text address,
                               const struct entry *entry)
{
    struct text key = address;
    text_cut(&key, ':');
    bool is_exact = is_as_typed(key, searcher->typed) || is_as_typed(address, searcher->typed);
    enum standing usual = text_starts_with(key, TEXT("*")) ? STANDING_GENERATED : STANDING_NAMED;
    return (struct hit){ is_exact ? STANDING_EXACT : usual, address, entry };
}

/* This waits for more memory, so it is put off for as long as can be. */
static void rank_by_origin(struct hit *hit)
{
    const struct definition *definition =
        hit->entry && hit->entry->layer_count ? entry_spelling(hit->entry) : NULL;
    if (definition && hit->standing == STANDING_EXACT && definition->container)
        hit->standing = STANDING_EXACT_INLINE;
    else if (definition && hit->standing == STANDING_NAMED && definition->is_generated)
        hit->standing = STANDING_GENERATED;
}

static int compare_hits(const void *a, const void *b)
{
    const struct hit *left = a;
    const struct hit *right = b;
    int order = COMPARE(left->standing, right->standing);
    return order ? order : text_compare(left->address, right->address);
}

static void keep_best(struct searcher *searcher)
{
    list_sort(&searcher->best, compare_hits);
    searcher->is_full = searcher->best.count >= searcher->wanted;
    if (searcher->is_full)
        searcher->best.count = searcher->wanted;
}

static void add_hit(struct searcher *searcher, const struct entry *entry)
{
    struct hit hit = rank_by_name(searcher, entry->item.name, entry);
    searcher->total++;
    if (searcher->is_full && compare_hits(&hit, &searcher->best.items[searcher->wanted - 1]) > 0) {
        searcher->following++;
        return;
    }
    rank_by_origin(&hit);
    if (searcher->after.address.data && compare_hits(&hit, &searcher->after) <= 0)
        return;
    searcher->following++;
    list_add(&searcher->best, hit);
    if (searcher->best.count >= 2 * searcher->wanted)
        keep_best(searcher);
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

/* A tag with spaces is typed as several words, and then stands for each of them. */
static void match_tag(struct searcher *searcher, struct text tag, const struct sorted_set *members)
{
    const struct word *end = searcher->words + searcher->word_count;
    for (struct word *first = searcher->words; first < end; first++) {
        struct text rest = text_between(first->text.data, text_end(searcher->typed));
        if (!text_starts_with(rest, tag) ||
            (rest.length > tag.length && rest.data[tag.length] != ' '))
            continue;
        for (struct word *word = first; word < end && word->text.data < rest.data + tag.length;
             word++)
            list_add(&word->tagged, members);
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
        match_tag(searcher, buffer_text(&folded), &set->members);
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
    const size_t count = searcher->best.count;
    char *next = count && searcher->following > count
                     ? entry_address(searcher->best.items[count - 1].entry)
                     : NULL;
    buffer_add_char(json, '{');
    json_put_integer(json, "total", (int64_t)searcher->total);
    json_put_string(json, "next", next);
    json_open(json, "assets", '[');
    for (size_t i = searcher->request->offset; i < count; i++)
        put_hit(json, registry, searcher->best.items[i].entry);
    buffer_add_string(json, "]}");
    free(next);
}

void search_write(struct buffer *json, const struct registry *registry,
                  const struct search_request *request)
{
    char *typed = fold_copy(text_trim(request->words));
    char *after = fold_copy(request->after);
    struct searcher searcher = { request, text_of(typed),
                                 .wanted = request->offset + request->count };
    if (request->after.length) {
        const struct entry *entry = NULL;
        struct error unused = { 0 };
        find_asked(registry, request->after, &entry, &unused);
        error_clear(&unused);
        searcher.after = rank_by_name(&searcher, text_of(after), entry);
        rank_by_origin(&searcher.after);
    }
    for (struct text rest = searcher.typed; rest.length && searcher.word_count < MAX_WORDS;
         rest = text_trim(rest))
        searcher.words[searcher.word_count++].text = text_cut(&rest, ' ');
    list_each (type, &registry->rules->load_order)
        if (!request->store || request->store->type == *type)
            search_store(&searcher, &registry->stores[(*type)->number]);
    keep_best(&searcher);
    write_page(json, registry, &searcher);
    for (size_t i = 0; i < searcher.word_count; i++)
        list_clear(&searcher.words[i].tagged);
    list_clear(&searcher.best);
    free(typed);
    free(after);
}
