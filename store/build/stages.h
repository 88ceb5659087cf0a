/* The stages of a build after drafting, in the order in which they run. */
#pragma once

#include "store/build/change_set.h"
#include "store/build/draft.h"

/* Decides every pending layer. */
void resolve_drafts(struct registry *next, const draft_list *drafts);

/* Enters resolved drafts in the next registry, in place of the entries that they replace. They must
 * be sorted, because new numbers and tag ids follow their order. */
void install_drafts(struct change_set *changes, const draft_list *drafts,
                    const struct table *former_numbers);

/* Installing ends with these three, side by side. */
void tag_drafts(struct registry *next, const draft_list *drafts);
void link_drafts(struct registry *next, const draft_list *drafts);
void index_drafts(struct change_set *changes, const draft_list *drafts,
                  const struct table *former_numbers);
