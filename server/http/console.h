/* The web console, which is the files of server/console, built in. */
#pragma once

#include "codecs/base/text.h"

struct exchange;

struct embedded_file {
    const char *name;
    struct text content;
};

extern const struct embedded_file console_files[];

/* Responds, unless the path is none of the console's. */
bool console_serve(struct exchange *exchange, struct text path);
