/* Keeps the registry's tag sets in step with a build. New tags get their ids in the drafts' order.
 */
#pragma once

#include "store/build/draft.h"

void tag_drafts(struct registry *next, const draft_list *drafts);
