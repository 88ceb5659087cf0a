/* Files in the state folder: above all a database, with the journals that SQLite keeps beside it.
 */
#pragma once

#include "packs/disk/status.h"
#include "store/ledger/ledger.h"

/* Fails if something else is there, be it a link to what is wanted. */
bool state_check_kind(const char *path, enum path_kind wanted, struct error *error);

/* The folder may have come with a mod. So this fails for a link or a pipe in place of any of these
 * files, and for a journal that would lead SQLite to another file. A missing one passes. */
bool database_check_files(const char *path, struct error *error);
/* After that check. */
struct ledger *database_open_ledger(const char *path, struct error *error);

void database_remove(const char *path);
/* Durably. */
bool database_move(const char *from, const char *to, struct error *error);
