/* The commands that are answered by a load: RELOAD, and every write to a pack. */
#pragma once

#include "server/commands/command.h"

struct operation;

/* Answers after the commit. The operation gets these arguments instead of the call's. */
void call_submit(struct call *call, const struct operation *operation, const struct text *arguments,
                 size_t count);
