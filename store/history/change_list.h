/* The `changes` of an answer: what happened to each asset, field by field, a page at a time. */
#pragma once

#include "store/history/history.h"

#define DEFAULT_CHANGES_PER_PAGE 100
#define MAX_CHANGES_PER_PAGE 10000

struct change_page {
    struct buffer *json;
    size_t count;
    size_t max_bytes; /* A page ends early beyond a quarter of this. */
    size_t written;
};

static inline bool change_page_is_full(const struct change_page *page)
{
    return page->written >= page->count || page->json->length > page->max_bytes / 4;
}

/* One side of a change. */
struct served_value {
    bool exists;
    struct text json; /* None if it is not known. */
};

/* Continues an object that the caller has opened, and closes it. */
void change_page_put(struct change_page *page, struct text address, struct served_value before,
                     struct served_value after);
void put_cause(struct buffer *json, enum cause_kind kind, struct text cause);
