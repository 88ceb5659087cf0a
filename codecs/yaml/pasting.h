/* What YAML picks up when it is copied from a web page or a chat: a Markdown fence, and spaces that
 * are none to YAML. The parser stumbles over those on another line, or not at all. */
#pragma once

#include "codecs/yaml/file.h"

struct slip {
    struct position position;
    char *message; /* For the caller to free. NULL if there is none. */
};

/* For a text that could not be parsed: the first on or before that line. */
struct slip slip_find_in_text(struct text text, uint32_t last_line);
/* For one that could: a name or a `name: value` that has become something else. */
struct slip slip_find_in_tree(yaml_document_t *document);

/* How many bytes of such a space the text starts with, or 0. */
size_t odd_space_length(struct text text);
