#include "server/mirror/plan.h"

#include "server/net/reply.h"

#include <stdio.h>

enum {
    /* hiredis moves its whole buffer after each write, so it is given little at a time. */
    PART_BYTES = 256 << 10,
    CHUNK_MEMBERS = 512,
};

struct digits digits_of(uint32_t index)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%u", index);
    return digits;
}

void plan_clear(struct plan *plan)
{
    buffer_clear(&plan->commands);
    list_clear(&plan->parts);
    buffer_clear(&plan->listed.members);
    buffer_clear(&plan->key);
    buffer_clear(&plan->name);
}

struct text plan_redis_key(struct plan *plan, struct text name)
{
    plan->key.length = 0;
    buffer_add(&plan->key, plan->prefix);
    buffer_add(&plan->key, name);
    return buffer_text(&plan->key);
}

struct text plan_name(struct plan *plan, const struct store *store, char mark, struct text rest)
{
    plan->name.length = 0;
    buffer_add(&plan->name, store->type->item.name);
    buffer_add_char(&plan->name, mark);
    buffer_add(&plan->name, rest);
    return buffer_text(&plan->name);
}

static void count_command(struct plan *plan)
{
    size_t count = plan->parts.count;
    size_t start = count > 1 ? plan->parts.items[count - 2].end : 0;
    if (!count || plan->parts.items[count - 1].end - start >= PART_BYTES)
        list_add(&plan->parts, (struct plan_part){ 0 });
    struct plan_part *last = &plan->parts.items[plan->parts.count - 1];
    *last = (struct plan_part){ plan->commands.length, last->command_count + 1 };
}

void plan_add(struct plan *plan, const char *verb, struct text name, struct text first,
              struct text second)
{
    const struct text words[] = { text_of(verb), plan_redis_key(plan, name), first, second };
    request_write(&plan->commands, words, second.data ? 4 : first.data ? 3 : 2);
    count_command(plan);
}

void plan_publish(struct plan *plan, struct text channel, struct text message)
{
    request_write(&plan->commands, (const struct text[]){ TEXT("PUBLISH"), channel, message }, 3);
    count_command(plan);
}

void plan_end_members(struct plan *plan, struct chunk *chunk, const char *verb, struct text name)
{
    if (!chunk->count)
        return;
    struct reply request = reply_begin(&plan->commands, 2, SIZE_MAX);
    reply_array(&request, 2 + chunk->count);
    reply_string(&request, verb);
    reply_text(&request, plan_redis_key(plan, name));
    buffer_add(&plan->commands, buffer_text(&chunk->members));
    count_command(plan);
    buffer_clear(&chunk->members);
    chunk->count = 0;
}

void plan_add_member(struct plan *plan, struct chunk *chunk, const char *verb, struct text name,
                     struct text member, struct text value)
{
    struct reply request = reply_begin(&chunk->members, 2, SIZE_MAX);
    reply_text(&request, member);
    if (value.data)
        reply_text(&request, value);
    chunk->count += value.data ? 2 : 1;
    if (chunk->count >= CHUNK_MEMBERS)
        plan_end_members(plan, chunk, verb, name);
}

void plan_list(struct plan *plan, struct text name)
{
    plan_add_member(plan, &plan->listed, "SADD", KEYS_NAME, name, NO_TEXT);
}

void plan_delete(struct plan *plan, struct text name)
{
    plan_add(plan, "DEL", name, NO_TEXT, NO_TEXT);
    plan_add(plan, "SREM", KEYS_NAME, name, NO_TEXT);
}

static bool check_results(const redisReply *results, struct error *error)
{
    if (results->type != REDIS_REPLY_ARRAY)
        return error_set(error, "someone else changed the mirror meanwhile");
    for (size_t i = 0; i < results->elements; i++)
        if (results->element[i]->type == REDIS_REPLY_ERROR)
            return link_fail_with(results->element[i], error);
    return true;
}

static bool send_parts(const struct plan *plan, redisContext *link, bool ends_in_exec,
                       struct error *error)
{
    bool ok = true;
    for (size_t i = 0, start = 0; ok && i < plan->parts.count; start = plan->parts.items[i++].end) {
        if (redisAppendFormattedCommand(link, plan->commands.data + start,
                                        plan->parts.items[i].end - start) != REDIS_OK)
            out_of_memory();
        /* A command that is refused here makes the engine refuse the EXEC too. */
        if (ends_in_exec && i + 1 == plan->parts.count)
            LINK_SEND(link, TEXT("EXEC"));
        ok = link_expect(link, plan->parts.items[i].command_count, error);
    }
    return ok;
}

bool plan_run(struct plan *plan, redisContext *link, struct error *error)
{
    plan_end_members(plan, &plan->listed, "SADD", KEYS_NAME);
    /* Alone, or if it were refused, the rest would run one by one. */
    LINK_SEND(link, TEXT("MULTI"));
    bool ok = link_expect(link, 1, error) && send_parts(plan, link, true, error);
    redisReply *results = ok ? link_read(link, error) : NULL;
    ok = results && check_results(results, error);
    freeReplyObject(results);
    return ok;
}

bool plan_run_singly(const struct plan *plan, redisContext *link, struct error *error)
{
    return send_parts(plan, link, false, error);
}
