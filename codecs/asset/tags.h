/* `"Tags": {"Type": ["Rock"]}` gives the tags Type, Rock and Type=Rock. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

/* The Tags value of an asset, or none. */
struct text tags_of(struct text asset);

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

/* Enough of an asset's tags to test for one in a time that does not grow with their number. A
 * zeroed summary knows nothing. It is packed to fit beside a bool in an entry. */
struct __attribute__((packed)) tag_summary {
    uint8_t length;  /* Of its Tags. 0 unless they are short, and have no escapes. */
    uint16_t start;  /* Of those, in the asset's value. */
    uint32_t absent; /* Each tag stands for one of these bits. No tag of the asset has a set one. */
};

/* By the hash that a tag has as an item's name. */
static inline uint32_t tag_summary_bit(uint64_t hash)
{
    return (uint32_t)1 << (hash & 31);
}

/* `tags` is a part of `asset`, or none. The caller has to clear the bit of each tag in `absent`. */
struct tag_summary tag_summary_of(struct text asset, struct text tags);
/* Whether tags_each would visit `tag`. The summary must have a length. */
bool tag_summary_has(const struct tag_summary *summary, struct text asset, struct text tag);
