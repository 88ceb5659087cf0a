/* The commands that are answered by a load: RELOAD, and every write to a pack. */
#pragma once

#include "server/commands/command.h"
#include "server/load/request.h"

/* Copies the request, and replies after its load. `answer` does that off the loop, with the call's
 * `changes`. Without one, the reply is OK, or as that of RELOAD if the change is held. */
void call_load(struct call *call, struct load_request request, command_handler *answer);

/* Two answers: that of RELOAD, and the one that the load's action wrote. */
command_handler reply_changes, reply_answer;

/* call_load for a put or a deletion, with the call's arguments from `first_option` on as IFVERSION
 * and FORCE. The reply has the asset's new version. */
void call_write(struct call *call, struct load_request request, size_t first_option);
