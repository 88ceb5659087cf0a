/* Runs a program on some bytes, with no shell, under this process's limits. It forks, so it is for
 * a process with one thread. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/list.h"

struct filter {
    const string_list *words;
    struct text folder; /* Where it runs. Empty for here. */
    struct text input;
    size_t max_output_bytes;
    const char *limit_name; /* The setting that says so. */
};

/* The input is the program's standard input, and the word {input} is a path to it. Its result is
 * what it writes to standard output, or to the path {output}. */
bool filter_run(const struct filter *filter, struct buffer *out, struct error *error);
