/* A lock on a file, against other processes. The system drops it with its holder, so a killed
 * process leaves nothing to clean up. */
#pragma once

#include "codecs/base/error.h"

struct lock;

/* Makes the file if need be, follows no link, and does not wait. If another process has the lock,
 * `holder` gets that one's id or "unknown", for the caller to free. Any other failure sets the
 * error. */
struct lock *lock_take(const char *path, char **holder, struct error *error);
bool lock_is_held(const char *path);
void lock_release(struct lock *lock);
