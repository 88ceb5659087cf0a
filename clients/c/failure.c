#include "failure.h"

#include <stdarg.h>
#include <string.h>

bool assetd_error_is(const struct assetd_error *error, const char *code)
{
    return strcmp(error->code, code) == 0;
}

bool error_set(struct assetd_error *error, const char *code, const char *format, ...)
{
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    snprintf(error->code, sizeof error->code, "%.*s", (int)strcspn(code, " "), code);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool error_from_reply(struct assetd_error *error, const char *line)
{
    const char *space = strchr(line, ' ');
    return error_set(error, line, "%s", space ? space + 1 : "");
}

bool error_is_outage(const struct assetd_error *error)
{
    return assetd_error_is(error, "DISCONNECTED") || assetd_error_is(error, "TIMEOUT");
}

void *allocated(void *memory, struct assetd_error *error)
{
    if (!memory)
        error_set(error, "NOMEM", "out of memory");
    return memory;
}

char *string_format(struct assetd_error *error, const char *format, ...)
{
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : string, error);
}
