/* The last stage of a build: enters resolved drafts in the registry's numberings, tag sets and
 * reverse lookups, in place of the entries that they replace. */
#pragma once

#include "store/build/change_set.h"
#include "store/build/draft.h"

/* The drafts are sorted, and new numbers and tag ids follow their order. */
void install_drafts(struct change_set *changes, const draft_list *drafts);
