/* Keeps the registry's reverse lookups in step with a build: who inherits from a key, and who
 * refers to a key or file. */
#pragma once

#include "store/build/draft.h"

void link_drafts(struct registry *next, const draft_list *drafts);
