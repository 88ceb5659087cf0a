/* Finds out whether the disk has edits that no load has taken yet. One inspection serves all who
 * were waiting when it began:
 *
 *     wait for the load that is due -> a dry run that looks everywhere -> answer -> rest
 *
 * Anyone may ask, without a token. So an inspection starts no load that commits, there is never
 * more than one among the dry runs, and a crowd keeps it at work for only a part of the time. */
#pragma once

#include "server/reload/reloader.h"

enum disk_state {
    DISK_NOT_INSPECTED,
    DISK_LOADED, /* Which includes what is held. */
    DISK_EDITED,
    DISK_UNKNOWN, /* The dry run failed. */
};

struct inspector;

typedef void inspection_callback(void *context, enum disk_state state);

struct inspector *inspector_new(uv_loop_t *loop);
/* Those who wait are told DISK_UNKNOWN. A dry run under way ends with the reloader. */
void inspector_stop(struct inspector *inspector);
/* Once the loop has ended. */
void inspector_free(struct inspector *inspector);

/* It is answered on the loop, by an inspection that begins after this call. */
void inspector_request(struct inspector *inspector, struct reloader *reloader,
                       inspection_callback *done, void *context);
