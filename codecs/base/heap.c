#include "codecs/base/heap.h"

#include <stdio.h>
#include <string.h>

_Noreturn void out_of_memory(void)
{
    fputs("assetd: out of memory\n", stderr);
    abort();
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *xmalloc(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *memory, size_t size)
{
    return checked(realloc(memory, size ? size : 1));
}

char *xstrdup(const char *string)
{
    if (!string)
        return NULL;
    size_t size = strlen(string) + 1;
    return memcpy(xmalloc(size), string, size);
}

char *xvformat(const char *format, va_list arguments)
{
    /* Most strings fit here, and so are formatted only once. */
    char first_try[512];
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(first_try, sizeof first_try, format, copy);
    va_end(copy);
    if (length < 0)
        out_of_memory();
    size_t size = (size_t)length + 1;
    char *string = xmalloc(size);
    if (size <= sizeof first_try)
        memcpy(string, first_try, size);
    else
        vsnprintf(string, size, format, arguments);
    return string;
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = xvformat(format, arguments);
    va_end(arguments);
    return string;
}

void string_replace(char **slot, char *string)
{
    free(*slot);
    *slot = string;
}
