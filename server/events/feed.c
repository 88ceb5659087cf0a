#include "server/events/feed.h"

#include "codecs/base/hash.h"
#include "codecs/json/write.h"
#include "server/events/announcement.h"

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
    feed->messages.count -= dropped;
    memmove(messages, messages + dropped, feed->messages.count * sizeof *messages);
}

bool feed_write_since(const struct feed *feed, uint64_t generation, struct text cursor,
                      struct buffer *json)
{
    int64_t since = (int64_t)generation;
    struct text run = cursor.data ? text_cut(&cursor, '-') : text_of(feed->run_id);
    if (run.data != feed->run_id && (!text_to_integer(cursor, &since) || since < 0))
        return false;
    const char *reason = NULL;
    if (!text_equal(run, text_of(feed->run_id)) || (uint64_t)since > generation)
        reason = "other-run";
    else if (generation - (uint64_t)since > feed->messages.count)
        reason = "too-old";

    buffer_add_char(json, '{');
    json_put_integer(json, "generation", (int64_t)generation);
    cursor_put(json, feed->run_id, generation);
    json_put_bool(json, "resync", reason != NULL);
    json_put_string(json, "reason", reason);
    json_open(json, "changes", '[');
    for (size_t missed = reason ? 0 : generation - (uint64_t)since; missed; missed--)
        json_put_json(json, NULL, blob_text(feed->messages.items[feed->messages.count - missed]));
    buffer_add_string(json, "]}");
    return true;
}
