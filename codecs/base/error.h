/* Why an operation failed, in words for the operator. Faults in content are problems instead. */
#pragma once

#include "codecs/base/heap.h"

#include <stdbool.h>

struct error {
    char *message;
};

/* Returns false, so that a failing function can end with `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_clear(struct error *error);

/* Thread-safe strerror. */
const char *errno_text(int number);
