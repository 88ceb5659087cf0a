/* What subcommands print. */
#pragma once

#include "server/daemon.h"

/* Writes the buffer to standard output, and empties it. */
void output_write(struct buffer *out);
/* Writes the rest, and frees the buffer. Returns `status`, unless some output was lost. */
enum exit_status output_finish(struct buffer *out, enum exit_status status);

/* One line on standard error. Returns `status`. */
enum exit_status output_fail(enum exit_status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes a file, with its folders, and prints its path. */
enum exit_status output_save(const char *path, struct text content);
