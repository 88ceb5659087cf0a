#pragma once

#include "server/cli/invocation.h"

/* As `get` would have it from a daemon. `path` may be NULL. A failure has been printed. */
enum exit_status get_from_snapshot(const struct invocation *invocation, const char *address,
                                   const char *path, struct buffer *json);
