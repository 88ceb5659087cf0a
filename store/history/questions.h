/* What the history can be asked. Each answer is a JSON object, and has the `cursor` of the next
 * page or null. A cursor that is none of these is ERROR_OTHER. */
#pragma once

#include "store/history/change_list.h"

struct history_question {
    uint64_t served;    /* Later generations are not shown. */
    struct text cursor; /* May be none. */
    struct change_page page;
};

/* Newest first. `folded_address` may be none. */
bool history_write_changes(struct history *history, struct history_question *question,
                           struct text folded_address, struct error *error);
/* By address. Either generation may be the older. */
bool history_write_difference(struct history *history, struct history_question *question,
                              uint64_t from, uint64_t to, struct error *error);
/* Newest first. */
bool history_write_generations(struct history *history, struct history_question *question,
                               struct error *error);

/* Whether any generation has, or had, a value at the address. */
bool history_knows(struct history *history, struct text folded_address, bool *is_known,
                   struct error *error);
/* How many served values differ. */
bool history_count_difference(struct history *history, uint64_t older, uint64_t newer,
                              size_t *count, struct error *error);
