#include "codecs/base/error.h"

#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_replace(&error->message, xvformat(format, arguments));
    va_end(arguments);
    return false;
}

void error_clear(struct error *error)
{
    string_replace(&error->message, NULL);
}

const char *errno_text(int number)
{
    const char *text = strerrordesc_np(number);
    return text ? text : "unknown error";
}
