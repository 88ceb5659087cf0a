/* The values behind the messages that a client has missed. If Stone was loaded twice and Ice was
 * removed, they are {"Block:Stone":{"Hard":3},"Block:Ice":null}. */
#pragma once

#include "server/events/feed.h"
#include "store/registry.h"

/* Adds the member "values", from the registry of `missed->generation`. Returns false, with part of
 * it written, if a message does not name its keys or `json` would grow beyond `max_bytes`. */
bool values_put(struct buffer *json, const struct missed *missed, const struct registry *registry,
                size_t max_bytes);
