/* The JSON of SNAPSHOT.FOLLOW and of CHANGES.SINCE, checked and copied. */
#pragma once

#include "codecs/snapshot/read.h"

#include <limits.h>

/* A place in one run of the daemon. */
struct run_position {
    uint64_t generation;
    char cursor[64]; /* The run, a dash and the generation. */
};

struct follow_answer {
    struct run_position position;
    struct snapshot_id id;
    size_t bytes;
    char path[PATH_MAX]; /* Empty if it is too long to open. */
    char ledger_id[64];
    bool is_changed;
};

bool position_read(struct run_position *out, struct text json);
bool follow_answer_read(struct follow_answer *out, struct text json);

bool position_is_of_same_run(const struct run_position *a, const struct run_position *b);
