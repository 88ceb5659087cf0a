#include "server/mirror/head.h"

#include "codecs/json/write.h"
#include "server/events/announcement.h"

enum field {
    FIELD_FORMAT,
    FIELD_LEDGER,
    FIELD_TERM,
    FIELD_CURSOR,
    FIELD_COUNT,
};

static int64_t number_in(struct text text)
{
    int64_t number = 0;
    return text_to_integer(text, &number) && number > 0 && number < INT64_MAX ? number : 0;
}

static enum head_verdict judge(const struct text fields[FIELD_COUNT], struct ownership *ownership,
                               uint64_t *generation, struct error *error)
{
    struct text cursor = fields[FIELD_CURSOR];
    int seniority = text_compare(text_cut(&cursor, '-'), text_of(ownership->identity.run_id));
    int64_t term = number_in(fields[FIELD_TERM]);
    if (number_in(fields[FIELD_FORMAT]) > MIRROR_FORMAT)
        error_set(error, "a later assetd has written it, in format %.*s",
                  TEXT_SHOWN(fields[FIELD_FORMAT]));
    else if (fields[FIELD_LEDGER].data &&
             !text_equal(fields[FIELD_LEDGER], text_of(ownership->identity.ledger_id)))
        error_set(error, "it belongs to the ledger %.*s, and this one is %s",
                  TEXT_SHOWN(fields[FIELD_LEDGER]), ownership->identity.ledger_id);
    else if (seniority && ownership->term &&
             (term == ownership->term ? seniority > 0 : term > ownership->term))
        error_set(error, "another assetd with this ledger has taken it over");
    if (error->message)
        return HEAD_REFUSES;
    if (!ownership->term)
        ownership->term = term + 1;
    *generation = (uint64_t)number_in(cursor);
    return seniority ? HEAD_IS_OTHER_RUNS : HEAD_IS_OURS;
}

enum head_verdict head_read(redisContext *link, struct plan *plan, struct ownership *ownership,
                            uint64_t *generation, struct error *error)
{
    struct text key = plan_redis_key(plan, HEAD_NAME);
    LINK_SEND(link, TEXT("UNWATCH"));
    LINK_SEND(link, TEXT("WATCH"), key);
    LINK_SEND(link, TEXT("HMGET"), key, TEXT("format"), TEXT("ledger_id"), TEXT("term"),
              TEXT("cursor"));
    redisReply *reply = link_expect(link, 2, error) ? link_read(link, error) : NULL;
    if (!reply)
        return HEAD_UNREADABLE;
    struct text fields[FIELD_COUNT] = { 0 };
    enum head_verdict verdict = HEAD_REFUSES;
    if (reply->type == REDIS_REPLY_ARRAY && reply->elements == FIELD_COUNT) {
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = reply_as_text(reply->element[i]);
        verdict = judge(fields, ownership, generation, error);
    } else {
        error_set(error, "its key \"%.*s\" is something else's; choose a prefix", TEXT_SHOWN(key));
    }
    freeReplyObject(reply);
    return verdict;
}

bool head_retract(redisContext *link, struct plan *plan, struct error *error)
{
    LINK_SEND(link, TEXT("HDEL"), plan_redis_key(plan, HEAD_NAME), TEXT("generation"),
              TEXT("cursor"));
    return link_expect(link, 1, error);
}

void head_plan(struct plan *plan, const struct ownership *ownership,
               const struct registry *registry)
{
    struct buffer stores = { 0 };
    buffer_add_char(&stores, '[');
    list_each (type, &registry->rules->load_order)
        json_put_string(&stores, NULL, (*type)->name);
    buffer_add_char(&stores, ']');
    unsigned long long generation = registry->generation;
    const struct {
        const char *name;
        char *value;
    } fields[] = {
        { "format", xformat("%d", MIRROR_FORMAT) },
        { "ledger_id", xstrdup(ownership->identity.ledger_id) },
        { "term", xformat("%lld", (long long)ownership->term) },
        { "generation", xformat("%llu", generation) },
        { "cursor", cursor_format(ownership->identity.run_id, generation) },
        { "stores", buffer_take(&stores) },
    };
    struct chunk chunk = { 0 };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        plan_add_member(plan, &chunk, "HSET", HEAD_NAME, text_of(fields[i].name),
                        text_of(fields[i].value));
        free(fields[i].value);
    }
    plan_end_members(plan, &chunk, "HSET", HEAD_NAME);
}
