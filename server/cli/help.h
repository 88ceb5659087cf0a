/* help and profile: the subcommands that print what is built in. */
#pragma once

#include "codecs/base/buffer.h"

/* As Markdown: second-level headings and tables. */
void help_write_topic(struct buffer *out, const char *name);
