/* JSON that has values of a store: a page of STORE.VALUES, an answer of CHANGES.WAIT, or a kept
 * view. Each has a `cursor` and `values`, and members of its own. */
#pragma once

#include "clients/c/assetd.h"
#include "clients/c/live/entry.h"

enum {
    LIVE_CURSOR_BYTES = sizeof((struct assetd_live_status){ 0 }.cursor)
};

struct live_document {
    /* For the caller to set. */
    struct live_entries *entries; /* The values are added to these. */
    bool has_addresses;           /* Their names are such as "Block:Stone". */

    bool has_values;
    char cursor[LIVE_CURSOR_BYTES]; /* Empty for null. */
    json_t *others;                 /* Each other member that is no array or object. */
    char fault[64];                 /* Why it is refused. */
    bool lacks_memory;
};

/* Whatever comes before a fault is filled in. The caller is to json_decref `others` either way. */
bool live_document_read(struct live_document *document, struct text json);
