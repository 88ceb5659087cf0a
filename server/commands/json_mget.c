#include "codecs/jsonpath/path.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"

/* All the values share one limit, which grows a little with their number. */
enum {
    STEPS_PER_ADDRESS = 1 << 12
};

static struct text path_of(const struct call *call)
{
    return call->arguments[call->count - 1];
}

/* A legacy path that selects nothing gives nil, where JSON.GET gives an error. */
static void reply_matches(struct call *call, const text_list *matches)
{
    if (json_path_is_legacy(path_of(call))) {
        reply_value(&call->reply, matches->count ? matches->items[0] : NO_TEXT);
        return;
    }
    call->scratch->length = 0;
    json_path_write_matches(call->scratch, matches, path_of(call), false, call->reply.max_bytes,
                            NULL);
    reply_value(&call->reply, buffer_text(call->scratch));
}

bool json_mget_reply(struct call *call, value_finder *find)
{
    size_t count = call_address_count(call);
    int64_t steps = JSONPATH_USUAL_STEPS + STEPS_PER_ADDRESS * (int64_t)count;
    struct json_path path;
    struct error error = { 0 };
    text_list matches = { 0 };
    bool is_found = true;
    bool ok = json_path_compile(&path, path_of(call), &error);
    reply_array(&call->reply, count);
    for (size_t i = 0; ok && i < count && !call->reply.is_too_large; i++) {
        struct text value;
        if (!(is_found = find(call, i, &value)))
            break;
        if (!value.data)
            reply_nil(&call->reply);
        else if ((ok = json_path_run(&path, value, &steps, &matches, &error)))
            reply_matches(call, &matches);
    }
    if (!ok)
        call_fail(call, &error);
    list_clear(&matches);
    json_path_clear(&path);
    return is_found;
}

bool json_mget_takes_long(struct call *call, value_finder *find)
{
    if (call->count > SLOW_ITEM_COUNT || call_bytes(call) > SLOW_CHECK_BYTE_COUNT)
        return true;
    size_t bytes = 0;
    struct text value;
    for (size_t i = 0; i < call_address_count(call) && find(call, i, &value); i++)
        bytes += value.length;
    return !path_is_quick(path_of(call), bytes);
}

static bool find_served(struct call *call, size_t argument, struct text *value)
{
    struct target target;
    bool ok = address_find_value(call, call->arguments[argument], &target);
    *value = target.value;
    return ok;
}

void command_json_mget(struct call *call)
{
    json_mget_reply(call, find_served);
}

bool json_mget_is_slow(struct call *call)
{
    bool is_slow = json_mget_takes_long(call, find_served);
    /* The call itself tells of a wrong address. */
    reply_forget(&call->reply);
    return is_slow;
}
