/* A call that is answered later. Its client runs nothing else until then. */
#pragma once

#include "server/commands/command.h"

struct claim;
struct deferred;

/* A call that reads values holds pushes back until its reply, or an invalidation could overtake it.
 */
struct deferred *call_defer(struct call *call, bool reads_values);
/* Keeps a reference to `subject`, which holds so many bytes, in place of a copy of the arguments.
 */
struct deferred *call_defer_subject(struct call *call, void *subject, size_t bytes);
/* Lets go of the call's registry. Otherwise the last of those who waited for a new generation would
 * free the former one, on the loop. */
struct deferred *call_defer_without_registry(struct call *call);
struct session *deferred_session(struct deferred *deferred);

/* Whether its connection has closed. */
bool deferred_is_abandoned(const struct deferred *deferred);
/* To be answered on the loop, or given a subject. It has no services or session. */
struct call *deferred_call(struct deferred *deferred);

/* Each of these ends it. The first runs `handler` off the loop, on the registry of `changes` if
 * that is given. Work that has not begun is dropped if the connection closes. */
void deferred_run(struct deferred *deferred, command_handler *handler,
                  const struct change_set *changes);
/* Runs `handler` off the loop. Unless that replies, `conclude` goes on, on the loop, and may defer
 * the call again. The claim, which may be NULL, ends after both. */
void deferred_prepare(struct deferred *deferred, command_handler *handler,
                      command_handler *conclude, struct claim *claim);
/* Runs its command again, with the subject that it had. */
void deferred_retry(struct deferred *deferred);
/* With the reply that its call has. */
void deferred_finish(struct deferred *deferred);
void deferred_answer(struct deferred *deferred, struct text text);
void deferred_fail(struct deferred *deferred, const struct error *error);
