/* An alloc is a value that lives while it is held. It is kept among the media, whose references,
 * leases and budget it shares. A clone of a part keeps the whole around it, out of reach, because
 * only the whole has a type to check writes against.
 *
 * Each function that returns false or NULL has replied with an error. */
#pragma once

#include "codecs/json/place.h"
#include "server/commands/command.h"
#include "server/media/media.h"

#define ALLOC_MARK TEXT("alloc:")

/* From `alloc:id`, or the id alone. */
struct media_asset *alloc_find(struct call *call, struct text base);
/* A component type, "Store:", or "" for none. For the caller to free. */
char *alloc_type(const struct media_asset *alloc);
/* Moves a place from the whole to the part that is the alloc's own. False, with no reply, if that
 * is no longer there. */
bool alloc_enter(const struct blob *traits, struct json_place *place);
bool alloc_replace(struct call *call, struct media_asset *alloc, const struct blob *whole);

/* Replies with the base of a new one, whose own part is what `steps` lead to. The call may
 * name a lease for it. */
void alloc_hand_out(struct call *call, const char *type, const struct blob *whole,
                    const path_steps *steps);
/* For a call that makes one: how many arguments come before any `LEASE name`. */
size_t alloc_count_arguments(const struct call *call);
