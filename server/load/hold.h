/* While a change is held, or a rollback is in force, what is served lags behind the files. Each
 * load still goes on from the last one's generation, which is then called the tip, and the hold has
 * what is served instead:
 *
 *     served (7)  ---- edits ---->  tip (would be 8)  ---- a load's edits ---->  next tip
 *
 * Every build starts from what is served, so nothing that was held leaves a trace, be it a number
 * or a last good value. A hold never changes. */
#pragma once

#include "config/config.h"
#include "store/build/change_set.h"

enum hold_reason {
    HOLD_NONE, /* Nothing differs. Only a rollback has such a hold. */
    HOLD_MANUAL,
    HOLD_ERRORS,
    HOLD_ROLLBACK,
    HOLD_HISTORY,
};

struct hold_reason_words {
    const char *name;
    const char *explanation;
};

extern const struct hold_reason_words hold_reasons[];

/* Tells one held change from any other, also after a restart. */
struct change_id {
    char digits[17];
};

struct hold {
    struct shared shared;
    const struct registry *served;
    const struct config *served_config; /* Good only for its rules. */
    uint64_t rolled_back_to;            /* Or 0. */
    /* After a rollback, how many values are not as that generation had them. */
    size_t inexact_count;

    struct edits edits;
    const struct change_set *changes; /* Built from those. NULL until a load has done so. */
    struct table commands;            /* As in struct causes. */
    enum hold_reason reason;
    struct change_id id;
};

/* For the caller to fill in. */
struct hold *hold_new(const struct registry *served, const struct config *served_config,
                      uint64_t rolled_back_to);

/* Both accept NULL. */
static inline bool hold_has_change(const struct hold *hold)
{
    return hold && hold->reason != HOLD_NONE;
}

static inline uint64_t hold_rollback(const struct hold *hold)
{
    return hold ? hold->rolled_back_to : 0;
}

/* Why a change must wait, unless the operator lets it through. */
enum hold_reason hold_reason_for(const struct change_set *changes, enum commit_mode mode,
                                 bool is_rolled_back);
struct change_id change_id_of(const struct change_set *changes, const struct config *config);
