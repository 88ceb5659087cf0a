/* The second stage of a build: decides every pending layer.
 *
 * A layer waits for one other at a time: its container, a rival in its own pack, then its parent.
 * Layers that wait for each other in a circle all fail. Since each has only one thing to wait for,
 * the outcome is the same wherever resolving starts. */
#pragma once

#include "store/build/draft.h"

void resolve_drafts(struct registry *next, const draft_list *drafts);
