/* CLIENT TRACKING. Our keys ignore case and clients' caches do not, so each read is remembered
 * under its canonical address, with the exact bytes that the client sent, and those bytes are
 * invalidated. */
#pragma once

#include "codecs/base/table.h"

struct call;
struct services;
struct session;
struct touched;

struct tracking {
    bool is_on;
    bool broadcasts;
    bool is_opt_in;
    bool is_opt_out;
    bool is_no_loop;
    bool next_is_exception; /* After CLIENT CACHING. */
    uint64_t redirect;      /* A client's id, or 0. */
    string_list prefixes;   /* Folded. Without one, BCAST has the empty prefix. */
    struct table reads;     /* By the address as it was sent. */
    struct table spellings; /* Sets of reads, by canonical address. */
    size_t bytes;
    /* The configuration under which a confined token was last found to have a right to its reads.
     */
    const struct config *checked;
};

/* Before a call runs. */
void tracking_note(struct call *call);
/* After any request, even one that was refused, while `next_is_exception` is set. */
void tracking_end_request(const struct call *call);
/* For a session that has presented another token. */
void tracking_doubt_rights(struct tracking *tracking);

/* NULL stands for everything. */
void tracking_announce(struct services *services, const struct touched *touched);
void tracking_stop(struct session *session);
