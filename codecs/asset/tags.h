/* `"Tags": {"Type": ["Rock"]}` gives the tags Type, Rock and Type=Rock. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

/* Writes the union of several Tags values as one object, in order of first appearance. Whatever is
 * not a group of strings is left out, but a lone string counts as a group of one. */
void tags_unite(struct buffer *out, const struct text *sets, size_t count);

/* The first part of a Tags value that has the wrong shape, or none. */
struct text tags_find_malformed(struct text tags);

/* Each value makes a tag that repeats the name of its group. */
enum {
    LONG_TAG_GROUP_BYTES = 256,
    MAX_VALUES_OF_LONG_TAG_GROUP = 32,
};

/* The name of the first group in an asset's value that is past that limit, or none. */
struct text tags_find_oversized(struct text asset);

/* Calls `visit` for each tag of a united set. A tag may come more than once. */
void tags_each(struct text tags, void (*visit)(void *context, struct text tag), void *context);
