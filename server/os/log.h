/* The daemon's log, on standard error: one line for each call, from any thread. A thread of its own
 * does the writing, so a stalled pipe costs log lines and never holds up lookups. */
#pragma once

#include "codecs/base/heap.h"

#include <stdbool.h>

void log_start(void);
/* As JSON, each line has `time`, `level` and `message`. */
void log_set_json(bool is_json);
/* Waits a moment for what is still unwritten. */
void log_stop(void);

/* Control characters are escaped, so no text from a pack or client can forge a line. */
void log_line(const char *format, ...) PRINTF_LIKE(1, 2);
