/* How far a ledger has come: for each store, how many numbers it has, and their digest. Any later
 * state of that ledger holds the same first numbers, and an older copy does not. As text:
 *
 *     assetd served, format 1
 *     5 9c1d3e0b77a0f412 block
 *     2 - item
 *
 * A dash stands for a digest that is not known. */
#pragma once

#include "store/ledger/ledger.h"

struct store_tally {
    struct item item; /* By folded name. */
    uint32_t count;
    bool has_digest;
    uint64_t digest;
};

/* A table of store_tally is a tally. The store's row, which is added if there is none. */
struct store_tally *tally_row(struct table *tally, struct text store);

void tally_write(struct buffer *out, const struct table *tally);
/* On failure the tally is left empty. */
bool tally_parse(struct table *tally, struct text text);

/* Without digests, so it reads little. */
bool ledger_tally(const struct ledger *ledger, struct table *tally, struct error *error);
/* Of the store's first `count` numbers. */
bool ledger_digest(const struct ledger *ledger, struct text store, uint32_t count, uint64_t *digest,
                   struct error *error);

/* Sets `lack` to words on the first thing in the tally that the ledger does not hold, for the
 * caller to free, or leaves it. Fails only if the ledger cannot be read. */
bool ledger_find_lack(const struct ledger *ledger, const struct table *tally, bool compares_keys,
                      char **lack, struct error *error);
