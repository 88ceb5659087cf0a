/* How the ledger and the history both open their files. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

/* `*db` is to be closed even after a failure, and says why it failed. */
bool sqlite_open(const char *path, int flags, int busy_timeout_ms, sqlite3 **db);
