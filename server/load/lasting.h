/* Pack changes that outlast the daemon. After
 *
 *     PACK.REMOVE winter PERSIST
 *     PACK.ADD winter
 *
 * the mod is loaded, but the runtime's `lasting` and the file still have its removal, so the next
 * start leaves it out. */
#pragma once

#include "server/load/load.h"

/* Before the scan. A daemon's first load reads the file, and fails if it cannot. Every load then
 * finds where the changes apply, since the configuration and links may have changed. */
bool lasting_follow(struct load *load);
/* After a scan, adds a problem for each change that cannot apply. */
void lasting_report(struct load *load);

/* Makes what is in force for the pack at `path` its lasting state. */
void lasting_record(struct runtime *runtime, const struct config *config, const char *path,
                    const char *name);
void lasting_drop(struct runtime *runtime, size_t index);
/* Writes the file, as one of the load's files. */
bool lasting_save(struct load *load);

/* Whether the operator means this change: by the pack's name, file name or path. */
bool lasting_goes_by(const struct lasting_change *change, const char *name);
bool lasting_is_in_force(const struct runtime *runtime, const struct lasting_change *change);
/* The pack's path, even if the change cannot apply, for the caller to free. */
char *lasting_show(const struct lasting_change *change);
