#include "server/commands/command.h"

enum {
    LONGEST_MS = 1000000000
};

bool call_integer(struct call *call, struct text text, int64_t *out)
{
    if (text_to_integer(text, out))
        return true;
    reply_error(&call->reply, "ERR '%.*s' is not an integer, or out of range", TEXT_SHOWN(text));
    return false;
}

bool call_milliseconds(struct call *call, struct text text, int64_t *out)
{
    if (text_to_integer(text, out) && *out >= 0 && *out <= LONGEST_MS)
        return true;
    reply_error(&call->reply, "ERR '%.*s' is not a number of milliseconds up to %d",
                TEXT_SHOWN(text), LONGEST_MS);
    return false;
}

bool call_fail_usage(struct call *call)
{
    reply_error(&call->reply, "ERR syntax error; usage: %s %s", call->command->name,
                call->command->usage);
    return false;
}

bool call_fail(struct call *call, struct error *error)
{
    reply_failure(&call->reply, error);
    error_clear(error);
    return false;
}

size_t call_bytes(const struct call *call)
{
    size_t bytes = 0;
    for (size_t i = 0; i < call->count; i++)
        bytes += call->arguments[i].length;
    return bytes;
}
