/* Allocation that never returns NULL. Every input is bounded where it enters, so running out of
 * memory means that the machine is too small, and the process ends with a message. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first) __attribute__((format(__printf__, format_at, first)))

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *memory, size_t size) __attribute__((returns_nonnull));

/* NULL stays NULL. */
char *xstrdup(const char *string);
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2);
char *xvformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Frees the string in `slot` and stores `string`, which it now owns. */
void string_replace(char **slot, char *string);

_Noreturn void out_of_memory(void);

#define CACHE_LINE_BYTES ((size_t)64)
/* How many turns of a loop it takes for memory to arrive. */
#define PREFETCH_AHEAD ((size_t)8)

/* Only a hint, so the bytes need not exist. */
static inline void prefetch_bytes(const void *start, size_t length)
{
    for (size_t at = 0; start && at < length; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + at);
    /* Or GCC takes a function that only prefetches to do nothing, and drops the call. */
    __asm__ volatile("");
}
