/* Each state that a role tests must be set somewhere in its file, and the reverse. */
#pragma once

#include "codecs/game/reader.h"

enum state_use {
    STATE_TESTED = 1,
    STATE_SET = 2,
    STATE_AWAITED = 4,   /* By a transition. */
    STATE_MENTIONED = 8, /* In some other way, which for all we know does both. */
};

/* A string, or an array of them, such as "Idle", "Idle.Sleep" or ".Sleep". A sub-state goes by its
 * name alone, whatever its main state is. */
void states_note(struct table *states, struct text value, enum state_use use);
/* Reports, and empties the table. */
void states_judge(struct table *states, struct reader *reader);
