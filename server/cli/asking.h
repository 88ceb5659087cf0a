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

/* The same, where an answer that is not good makes the status 1. */
enum exit_status print_verdict(const struct invocation *invocation, enum exit_status status,
                               bool is_good, struct buffer *json,
                               void (*write_for_people)(struct buffer *out, struct text json));

/* As ask_for_json, for one of several questions. The first opens `remote`, for the caller to close.
 * The status is 2 if the token lacks the right, or the daemon lacks the command. */
enum exit_status ask_remote_for_json(struct remote *remote, const struct invocation *invocation,
                                     const char *const *words, const char *missing,
                                     struct buffer *json);

/* The same for one command that needs the right to write. */
enum exit_status ask_for_change(const struct invocation *invocation, const char *const *words,
                                struct buffer *json);
