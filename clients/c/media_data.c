#include "media_data.h"

#include "failure.h"
#include "media_facts.h"

#include <string.h>

/* The daemon's limit on a reply is a setting, so a part that it refuses is halved. */
enum {
    LARGEST_PART = 1 << 20,
    SMALLEST_PART = 1 << 8,
};

json_t *media_describe(struct assetd *client, uint64_t handle, struct assetd_error *error)
{
    return client_json(client, COMMAND("MEDIA.INFO", digits_of(handle).text), error);
}

bool media_reply_was_too_large(const struct assetd_error *error)
{
    return assetd_error_is(error, "ERR") && strstr(error->message, "limits.client_queue_bytes");
}

static bool read_part(struct assetd *client, const json_t *facts, char *into,
                      struct assetd_range part, struct assetd_error *error)
{
    redisReply *reply =
        client_expect(client,
                      COMMAND("MEDIA.READ", digits_of(number_in(facts, "handle")).text,
                              digits_of(part.offset).text, digits_of(part.length).text, "REVISION",
                              digits_of(number_in(facts, "revision")).text),
                      REDIS_REPLY_STRING, error);
    bool ok = reply && reply->len == part.length;
    if (ok && part.length)
        memcpy(into + part.offset, reply->str, part.length);
    else if (reply && !ok)
        error_set(error, "PROTOCOL", "%s has less data than its facts say", text_in(facts, "path"));
    else if (!reply && assetd_error_is(error, "ERR") && strstr(error->message, "usage"))
        error_set(error, "UNSUPPORTED", "the daemon is too old: its MEDIA.READ has no REVISION");
    freeReplyObject(reply);
    return ok;
}

bool media_read(struct assetd *client, const json_t *facts, void *into, size_t size,
                struct assetd_error *error)
{
    struct assetd_error refusal;
    for (size_t done = 0, most = LARGEST_PART;;) {
        struct assetd_range part = { done, size - done < most ? size - done : most };
        if (read_part(client, facts, into, part, &refusal)) {
            done += part.length;
            if (done == size)
                return true;
        } else if (media_reply_was_too_large(&refusal) && most > SMALLEST_PART) {
            most /= 2;
        } else {
            return error_set(error, refusal.code, "%s", refusal.message);
        }
    }
}
