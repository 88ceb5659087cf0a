#include "server/events/feed.h"

#include "codecs/base/fold.h"
#include "codecs/base/hash.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/events/announcement.h"
#include "server/events/values.h"

#include <stdio.h>

void feed_init(struct feed *feed)
{
    /* The hash has a new secret in each run. */
    snprintf(feed->run_id, sizeof feed->run_id, "%012llx",
             (unsigned long long)(hash_text(TEXT("run"), 2) >> 16));
}

void feed_clear(struct feed *feed)
{
    shared_list_clear(&feed->messages);
}

void feed_add(struct feed *feed, const struct blob *message, size_t max_count, size_t max_bytes)
{
    list_add(&feed->messages, shared_ref(message));
    feed->bytes += message->length;
    const struct blob **messages = feed->messages.items;
    size_t dropped = 0;
    for (; feed->messages.count - dropped > max_count || feed->bytes > max_bytes; dropped++) {
        feed->bytes -= messages[dropped]->length;
        shared_unref(messages[dropped]);
    }
    list_drop_front(&feed->messages, dropped);
}

static void missed_clear(void *object)
{
    struct missed *missed = object;
    shared_list_clear(&missed->messages);
    free(missed->store);
}

struct missed *feed_since(const struct feed *feed, uint64_t newest, uint64_t generation,
                          struct text cursor)
{
    int64_t number = (int64_t)generation;
    bool has_cursor = cursor.data != NULL;
    struct text own_run = { feed->run_id, strlen(feed->run_id) };
    struct text run = has_cursor ? text_cut(&cursor, '-') : own_run;
    if (has_cursor && (!text_to_integer(cursor, &number) || number < 0))
        return NULL;
    uint64_t since = (uint64_t)number;
    struct missed *missed = shared_new(sizeof *missed, missed_clear);
    memcpy(missed->run_id, feed->run_id, sizeof missed->run_id);
    missed->generation = generation;
    if (!text_equal(run, own_run) || since > generation)
        missed->loss = "other-run";
    else if (since < generation && newest - since > feed->messages.count)
        missed->loss = "too-old";
    for (; !missed->loss && since < generation; since++) {
        const struct blob *message = feed->messages.items[feed->messages.count - (newest - since)];
        list_add(&missed->messages, shared_ref(message));
        missed->bytes += message->length;
    }
    return missed;
}

bool missed_includes(const struct missed *missed, struct text item)
{
    if (!missed->store)
        return true;
    struct buffer name = { 0 };
    json_unescape(&name, json_unquote(json_member(item, TEXT("store"))));
    char *folded = fold_copy(buffer_text(&name));
    bool is_included = strcmp(folded, missed->store) == 0;
    free(folded);
    buffer_clear(&name);
    return is_included;
}

/* What the store's own channel had for that commit, if anything. A resync names no stores, and so
 * may be of any. */
static void put_message(struct buffer *json, const struct missed *missed, struct text message)
{
    struct text stores = missed->store ? json_member(message, TEXT("stores")) : NO_TEXT;
    if (!stores.data)
        json_put_json(json, NULL, message);
    for (struct json_cursor item = json_enter(stores); json_step(&item);) {
        if (!missed_includes(missed, item.value))
            continue;
        json_open(json, NULL, '{');
        json_put_string(json, "type", "store");
        json_put_json(json, "generation", json_member(message, TEXT("generation")));
        json_put_json(json, "cursor", json_member(message, TEXT("cursor")));
        json_put_json(json, NULL, text_from(item.value, 1));
    }
}

/* Leaves the object open. */
static void begin_answer(struct buffer *json, const struct missed *missed)
{
    buffer_add_char(json, '{');
    json_put_integer(json, "generation", (int64_t)missed->generation);
    cursor_put(json, missed->run_id, missed->generation);
    json_put_bool(json, "resync", missed->loss != NULL);
    json_put_string(json, "reason", missed->loss);
    json_open(json, "changes", '[');
    list_each (message, &missed->messages)
        put_message(json, missed, blob_text(*message));
    buffer_add_char(json, ']');
}

void missed_write(struct buffer *json, const struct missed *missed)
{
    begin_answer(json, missed);
    buffer_add_char(json, '}');
}

bool missed_write_within(struct buffer *json, const struct missed *missed,
                         const struct registry *registry, size_t max_bytes)
{
    if (!missed->store && missed->bytes > max_bytes)
        return false;
    begin_answer(json, missed);
    if (registry && missed->loss)
        json_put_json(json, "values", NO_TEXT);
    else if (registry && !values_put(json, missed, registry, max_bytes))
        return false;
    buffer_add_char(json, '}');
    return json->length <= max_bytes;
}

void missed_write_too_large(struct buffer *json, const struct missed *missed, bool has_values)
{
    struct missed lost = { .generation = missed->generation, .loss = "too-large" };
    memcpy(lost.run_id, missed->run_id, sizeof lost.run_id);
    begin_answer(json, &lost);
    if (has_values)
        json_put_json(json, "values", NO_TEXT);
    buffer_add_char(json, '}');
}
