/* Runs an importer's command from a decoding process, under its limits, with no shell. */
#pragma once

#include "server/media/task.h"

/* The file is the command's standard input, and the word {input} is a path to it. Its result is
 * what it writes to standard output, or to the path {output}. */
bool external_run(const struct decode_task *task, struct buffer *out, struct error *error);
