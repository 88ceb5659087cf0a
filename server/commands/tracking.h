/* CLIENT TRACKING. Our keys ignore case and clients' caches do not, so each read is remembered
 * under its canonical address, with the exact bytes that the client sent, and those bytes are
 * invalidated. */
#pragma once

#include "codecs/base/table.h"

struct announcement;
struct call;
struct services;

struct tracking {
    bool is_on;
    bool broadcasts;
    bool is_opt_in;
    bool is_opt_out;
    bool is_no_loop;
    bool next_is_exception; /* CLIENT CACHING was the last command. */
    uint64_t redirect;      /* A client's id, or 0. */
    string_list prefixes;   /* Folded. */
    struct table reads;
    size_t bytes;
    LIST(struct blob *) outdated; /* Gathered during one announcement. */
};

/* Before a call runs. */
void tracking_note(struct call *call);

void tracking_announce(struct services *services, const struct announcement *announcement);
void tracking_stop(struct services *services, struct tracking *tracking);
