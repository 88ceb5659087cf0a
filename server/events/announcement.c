#include "server/events/announcement.h"

#include "codecs/base/fold.h"
#include "codecs/json/write.h"
#include "server/events/touched.h"

/* Beyond this, it is cheaper for a client to empty its cache than to be told of each thing. */
enum {
    MAX_CHANGES_TRACKED = 20000
};

struct composer {
    struct news *news;
    const struct registry *before;
    const struct registry *after;
    const struct announcement_options *options;
};

static void news_clear(void *object)
{
    struct news *news = object;
    list_each (message, &news->messages) {
        free(message->channel);
        free(message->folded_channel);
        shared_unref(message->json);
    }
    list_clear(&news->messages);
}

struct news *news_new(void)
{
    return shared_new(sizeof(struct news), news_clear);
}

void news_add(struct news *news, const char *channel, struct text json)
{
    list_add(&news->messages, (struct message){ .channel = xstrdup(channel),
                                                .folded_channel = fold_copy(text_of(channel)),
                                                .json = blob_new(json) });
    news->bytes += json.length;
}

char *cursor_format(const char *run_id, uint64_t generation)
{
    return xformat("%s-%llu", run_id, (unsigned long long)generation);
}

void cursor_put(struct buffer *json, const char *run_id, uint64_t generation)
{
    char *cursor = cursor_format(run_id, generation);
    json_put_string(json, "cursor", cursor);
    free(cursor);
}

void resync_write(struct buffer *json, const char *run_id, uint64_t generation)
{
    buffer_add_string(json, "{\"type\":\"resync\"");
    json_put_integer(json, "generation", (int64_t)generation);
    cursor_put(json, run_id, generation);
    buffer_add_char(json, '}');
}

/* `members` is a JSON object, whose members follow those that every message has. */
static void compose(const struct composer *composer, const char *channel, const char *type,
                    struct text members)
{
    bool fits = members.length <= composer->options->max_bytes;
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "type", fits ? type : "resync");
    json_put_integer(&json, "generation", (int64_t)composer->after->generation);
    cursor_put(&json, composer->options->run_id, composer->after->generation);
    if (fits)
        json_put_json(&json, NULL, text_from(members, 1));
    else
        buffer_add_char(&json, '}');
    news_add(composer->news, channel, buffer_text(&json));
    buffer_clear(&json);
}

static bool is_loaded(const struct change *change)
{
    return change->is_loaded;
}

static bool is_replaced(const struct change *change)
{
    return change->is_removed && change->after->index != NO_INDEX;
}

static bool has_failed(const struct change *change)
{
    return entry_has_failed_layer(change->after);
}

static bool is_stale(const struct change *change)
{
    return change->after->served && change->after->served->resolved.is_stale;
}

static void put_keys(struct buffer *json, const char *name, const struct change *changes,
                     size_t count, bool (*belongs)(const struct change *change))
{
    json_open(json, name, '[');
    for (const struct change *change = changes; change < changes + count; change++)
        if (belongs(change))
            json_put_string(
                json, NULL,
                entry_spelling(change->is_removed ? change->before : change->after)->key);
    buffer_add_char(json, ']');
}

static void add_file(string_list *files, const struct layer *layer)
{
    if (layer->definition->source->file)
        list_add(files, xstrdup(layer->definition->source->file));
}

static void add_served_files(string_list *files, const struct entry *entry)
{
    for (const struct layer *layer = entry_base(entry); layer && layer <= entry->served; layer++)
        if (layer->resolved.value)
            add_file(files, layer);
}

static void put_files(struct buffer *json, const struct change *changes, size_t count)
{
    string_list files = { 0 };
    string_list failed = { 0 };
    for (const struct change *change = changes; change < changes + count; change++) {
        if (change->is_loaded)
            add_served_files(&files, change->after);
        if ((change->is_loaded || change->is_removed) && change_was_served(change))
            add_served_files(&files, change->before);
        for (uint32_t i = 0; i < change->after->layer_count; i++)
            if (change->after->layers[i].state == LAYER_FAILED)
                add_file(&failed, &change->after->layers[i]);
    }
    string_list_sort(&files);
    string_list_sort(&failed);
    json_put_strings(json, "files", &files);
    json_put_strings(json, "failed_files", &failed);
    string_list_clear(&files);
    string_list_clear(&failed);
}

static void put_store(const struct composer *composer, struct buffer *all,
                      const struct change *changes, size_t count)
{
    const char *name = composer->after->stores[changes->after->id->store].type->name;
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "store", name);
    put_keys(&json, "loaded", changes, count, is_loaded);
    put_keys(&json, "removed", changes, count, change_is_removal);
    put_keys(&json, "replaced", changes, count, is_replaced);
    put_keys(&json, "failed", changes, count, has_failed);
    put_keys(&json, "stale", changes, count, is_stale);
    put_files(&json, changes, count);
    buffer_add_char(&json, '}');
    char *channel = xformat(MAIN_CHANNEL ":%s", name);
    compose(composer, channel, "store", buffer_text(&json));
    free(channel);
    json_put_json(all, NULL, buffer_text(&json));
    buffer_clear(&json);
}

static void put_stores(const struct composer *composer, struct buffer *json,
                       const struct change_set *changes)
{
    const struct change *all = changes->all.items;
    json_open(json, "stores", '[');
    for (size_t first = 0, end = 0; first < changes->all.count; first = end) {
        while (end < changes->all.count && all[end].after->id->store == all[first].after->id->store)
            end++;
        put_store(composer, json, all + first, end - first);
    }
    buffer_add_char(json, ']');
}

static void put_stores_missing_from(struct buffer *json, const char *name,
                                    const struct ruleset *rules, const struct ruleset *other)
{
    json_open(json, name, '[');
    list_each (type, &rules->load_order)
        if (!other || !table_find_like(&other->by_name, &(*type)->item))
            json_put_string(json, NULL, (*type)->name);
    buffer_add_char(json, ']');
}

/* Closes `section`, which goes into the main message and out on a channel of its own. */
static void put_section(const struct composer *composer, struct buffer *json, const char *name,
                        const char *channel, struct buffer *section)
{
    buffer_add_char(section, '}');
    compose(composer, channel, channel, buffer_text(section));
    json_put_json(json, name, buffer_text(section));
    section->length = 1;
}

static void put_comings_and_goings(const struct composer *composer, struct buffer *json)
{
    const struct registry *before = composer->before;
    const struct registry *after = composer->after;
    struct buffer section = { 0 };
    buffer_add_char(&section, '{');
    if (!pack_orders_equal(before->packs, after->packs)) {
        pack_orders_put_changes(&section, before->packs, after->packs);
        put_section(composer, json, "packs", "packs", &section);
    }
    if (before->rules != after->rules) {
        put_stores_missing_from(&section, "added", after->rules, before->rules);
        put_stores_missing_from(&section, "removed", before->rules, after->rules);
        put_stores_missing_from(&section, "order", after->rules, NULL);
        put_section(composer, json, "store_list", "stores", &section);
    }
    buffer_clear(&section);
}

void announcement_make(struct announcement *announcement, const struct registry *before,
                       const struct change_set *changes, const struct announcement_options *options)
{
    struct composer composer = { news_new(), before, changes->next, options };
    struct buffer json = { 0 };
    /* The main message is made of the others, and yet goes first. */
    list_add(&composer.news->messages, (struct message){ 0 });
    buffer_add_char(&json, '{');
    put_stores(&composer, &json, changes);
    put_comings_and_goings(&composer, &json);
    json_put_integer(&json, "errors", (int64_t)changes->next->problem_counts[SEVERITY_ERROR]);
    json_put_integer(&json, "warnings", (int64_t)changes->next->problem_counts[SEVERITY_WARNING]);
    buffer_add_char(&json, '}');
    compose(&composer, MAIN_CHANNEL, "commit", buffer_text(&json));
    composer.news->messages.items[0] =
        composer.news->messages.items[--composer.news->messages.count];
    announcement->news = composer.news;
    buffer_clear(&json);

    /* New rules can change a placeholder, or whether a store has indexes at all. */
    if (before->rules == changes->next->rules && changes->all.count <= MAX_CHANGES_TRACKED)
        announcement->touched = touched_new(changes);
}

void announcement_clear(struct announcement *announcement)
{
    shared_unref(announcement->news);
    shared_unref(announcement->touched);
    *announcement = (struct announcement){ 0 };
}
