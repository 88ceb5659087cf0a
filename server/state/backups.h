/* The copies of one ledger, as backups/ledger-ID.N.db with 1 for the newest. They are named after
 * the ledger, so that a new ledger never rotates a lost one's backups away. */
#pragma once

#include "store/ledger/ledger.h"

struct backups {
    char *folder;
    size_t count; /* How many to keep. */
};

/* Whether the newest was made after the last write to the ledger. */
bool backups_are_current(const struct backups *backups, const char *id, const char *ledger_path);
bool backups_add(const struct backups *backups, struct ledger *ledger, struct error *error);

/* The newest that opens, with its path for the caller to free, or NULL. With `must_be_whole`, each
 * is read for damage first. */
struct ledger *backups_open_newest(const struct backups *backups, const char *id,
                                   bool must_be_whole, char **path);
