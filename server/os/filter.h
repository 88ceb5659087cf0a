/* Runs a program on some bytes, with no shell, under this process's limits. It is for a decoding
 * process, which has one thread and so can fork. */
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

/* For each system's filter_run. */

enum {
    STREAM_INPUT,
    STREAM_OUTPUT,
    STREAM_ERRORS,
    STREAM_NAMED_OUTPUT,
    STREAM_COUNT,
};

enum {
    FILTER_COMPLAINT_BYTES = 300 /* The end of its standard error. */
};

/* Its words with the two paths in their places, and then NULL. */
void filter_fill_in(const struct filter *filter, const char *input, const char *output,
                    string_list *out);
