/* A call that is answered later. Its client runs nothing else until then. */
#pragma once

#include "server/commands/command.h"

struct deferred;

/* A call that reads values holds pushes back until its reply, or an invalidation could overtake it.
 */
struct deferred *call_defer(struct call *call, bool reads_values);
/* Keeps a reference to `subject`, which holds so many bytes, in place of a copy of the arguments.
 */
struct deferred *call_defer_subject(struct call *call, void *subject, size_t bytes);
struct session *deferred_session(struct deferred *deferred);

/* Whether its connection has closed. */
bool deferred_is_abandoned(const struct deferred *deferred);
/* To be answered on the loop, or given a subject. It has no services or session. */
struct call *deferred_call(struct deferred *deferred);

/* Each of these ends it. The first runs `handler` off the loop, on the registry of `changes` if
 * that is given. */
void deferred_run(struct deferred *deferred, command_handler *handler,
                  const struct change_set *changes);
/* Runs `handler` off the loop. If that leaves a subject, `conclude` answers, on the loop. */
void deferred_prepare(struct deferred *deferred, command_handler *handler,
                      command_handler *conclude);
/* With the reply that its call has. */
void deferred_finish(struct deferred *deferred);
void deferred_answer(struct deferred *deferred, struct text text);
void deferred_fail(struct deferred *deferred, const struct error *error);
