/* The lost edits of the CONFLICTS answer, summed up for people in a line for each pair of packs. */
#pragma once

#include "codecs/base/buffer.h"

/* The pair with the most comes first. */
void write_conflict_pairs(struct buffer *out, struct text conflicts);
