/* To the history, a generation is a set of parts: one for each file, one for each served value, and
 * a few more. A part has a name, a small detail, and may have a content, which is stored once for
 * each hash.
 *
 *     kind     name                              detail                 content
 *     source   base, Server/Blocks/Stone.json    Block, Stone, ...      {"Hard":3} and its layout
 *     value    block:stone                       Block:Stone            {"Hard":3}
 *
 * Names and details are records. describe.c writes them, and restore.c reads them. */
#pragma once

#include "codecs/base/hash.h"
#include "codecs/base/list.h"
#include "codecs/base/record.h"
#include "codecs/base/shared.h"

/* These numbers are stored. */
enum part_kind {
    PART_SETTINGS = 1,
    PART_PACKS = 2,
    PART_SOURCE = 3,
    PART_DOCUMENT = 4,
    /* What last good values need. */
    PART_FORMER_SOURCE = 5,
    PART_KEPT_LAYER = 6,
    PART_KEPT_PATCH = 7,
    PART_VALUE = 8,
};

struct part {
    enum part_kind kind;
    bool has_content;
    struct text name; /* It owns these two. */
    struct text detail;
    struct text content;       /* Borrowed. None in a part that was read from the history. */
    const struct blob *holder; /* A reference that keeps the content alive. May be NULL. */
    struct content_hash hash;
    uint64_t checksum; /* Of all the rest. A generation has the sum of these. */
};

typedef LIST(struct part) part_list;

/* `content` may be none. */
struct part part_new(enum part_kind kind, struct text name, struct text detail,
                     struct text content);
/* `hash` may be NULL. */
struct part part_new_stored(enum part_kind kind, struct text name, struct text detail,
                            const struct content_hash *hash);
void part_clear(struct part *part);
void parts_clear(part_list *parts);

/* None if it has no content. */
static inline struct text part_hash(const struct part *part)
{
    return part->has_content ? content_hash_text(&part->hash) : NO_TEXT;
}

bool parts_equal(const struct part *a, const struct part *b);
/* By kind and name. */
int part_compare(const struct part *a, const struct part *b);
uint64_t parts_checksum(const part_list *parts);
/* The first of a kind, or NULL. */
const struct part *parts_find(const part_list *parts, enum part_kind kind);

/* How one generation's parts differ from another's. A part that changed is in both lists. */
struct delta {
    part_list gone;
    part_list added;
};

/* Drops the parts that are equal in both lists, and sorts the rest. */
void delta_reduce(struct delta *delta);
void delta_clear(struct delta *delta);
