/* Gives out the numbers of a build: built-ins first, then the other new keys in the drafts' order.
 */
#pragma once

#include "store/build/change_set.h"
#include "store/build/draft.h"

void index_drafts(struct change_set *changes, const draft_list *drafts);
