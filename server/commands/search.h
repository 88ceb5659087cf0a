/* The commands that give a page of assets, or of problems. */
#pragma once

#include "server/commands/command.h"
#include "store/questions/search.h"

/* Otherwise replies with an error. */
bool search_read_request(struct call *call, struct search_request *out);
