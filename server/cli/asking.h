#pragma once

#include "server/cli/remote.h"

/* Asks a running daemon. `words` ends with NULL, and `missing` is what a nil answer means. */
enum exit_status ask_for_json(const struct invocation *invocation, const char *const *words,
                              const char *missing, struct buffer *json);

/* Whether one answers at the first address of this configuration. */
bool daemon_is_running(const struct invocation *invocation);

/* If all is well, prints the JSON as it is or for people. Clears it. */
enum exit_status print_answer(const struct invocation *invocation, enum exit_status status,
                              struct buffer *json,
                              void (*write_for_people)(struct buffer *out, struct text json));

/* As ask_for_json, for one of several questions. The first opens `remote`, for the caller to close.
 */
enum exit_status ask_remote_for_json(struct remote *remote, const struct invocation *invocation,
                                     const char *const *words, const char *missing,
                                     struct buffer *json);
