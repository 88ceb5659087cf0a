/* What a confined token may ask. Each row of the command table names one of these rules, which is
 * applied before the call runs. */
#pragma once

#include "config/permissions.h"
#include "server/commands/command.h"

/* It shows no content and changes none. */
access_rule access_open;
access_rule access_closed;
/* The handler checks each thing that it touches, with call_may. */
access_rule access_by_handler;

/* The stores of the addresses among its arguments. */
access_rule access_reads_first, access_reads_all, access_writes_first, access_writes_second,
    access_fills;
/* Also every store that the first one's files define an asset of. */
access_rule access_reads_file_of_first;
/* It must name one store, which the token may read. */
access_rule access_searches, access_lists_first, access_scans, access_subscribes,
    access_follows_store;
/* It has that right for some component. The handler checks each one that it touches. */
access_rule access_reads_worlds, access_writes_worlds;
access_rule access_tracks_own_reads;
access_rule access_reads_files, access_writes_files;

bool access_allows_channel(const struct permissions *permissions, struct text channel);

/* For handlers. Otherwise they reply with an error. */
bool call_may(struct call *call, enum right right, enum category category, struct text name);
bool call_may_use_files(struct call *call, enum right right);
/* A component type or a store, as a client names it. */
bool call_may_use_type(struct call *call, struct text name);
