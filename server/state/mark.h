/* The file history-mark: what must be known even if the history is lost. That it exists says that
 * there was a history. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"

#include <stdint.h>

#define MARK_FILE "history-mark"

struct mark {
    uint64_t reached; /* A history that ends before this generation is not the latest. */
    uint64_t ceiling; /* No later generation has been served. */
    uint64_t rolled_back_to;
};

bool mark_parse(struct text rest, struct mark *mark);
/* Returns whether there is one. One that cannot be read is logged, and counts as all zeros. */
bool mark_read(const char *folder, struct mark *mark);
bool mark_write(const char *folder, struct mark mark, struct error *error);
