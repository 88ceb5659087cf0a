/* The indexes of one store: dense from 0, never shortened, and found in constant time from
 * either side. Copies share their pages. A zeroed numbering is empty. */
#pragma once

#include "codecs/model/id.h"

struct numbered {
    struct item item; /* By folded address. */
    uint32_t store;
    uint32_t index;
    char key[]; /* As it was spelled when it got its number. */
};

struct numbering {
    struct table by_key;
    struct numbering_pages *pages;
    uint32_t count;
    uint64_t digest; /* The sum of number_digest over all of them. */
};

/* The same in every run and release, since digests are stored and compared between daemons. It
 * tells accidents apart, and is no proof against forgery. */
uint64_t number_digest(uint32_t index, struct text folded_address);

struct shown_digest {
    char digits[17];
};

struct shown_digest digest_show(uint64_t digest);

struct numbering numbering_share(const struct numbering *numbering);
void numbering_clear(struct numbering *numbering);

/* Gives the next number. Results are borrowed, and NULL for an unknown key or number. */
const struct numbered *numbering_append(struct numbering *numbering, const struct asset_id *id);
/* Hands a number over from the key that has it, which then has none. */
const struct numbered *numbering_rename(struct numbering *numbering, uint32_t index,
                                        const struct asset_id *id);
const struct numbered *numbering_find(const struct numbering *numbering,
                                      struct text folded_address);
const struct numbered *numbering_at(const struct numbering *numbering, uint64_t index);
/* Starts to fetch what numbering_at reads. Returns where the top half of the key's hash will
 * arrive, which leads to the key's entry without a wait for its struct numbered. */
const uint32_t *numbering_prefetch(const struct numbering *numbering, uint64_t index);
/* As the digest was when it had only `count` numbers, but for renamings since. */
uint64_t numbering_digest_of_first(const struct numbering *numbering, uint32_t count);
