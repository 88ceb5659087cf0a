/* The state folder: a lock, the index ledger, its backups, and a tally of what was served from it.
 * No link in it is followed. Any thread may use it. */
#pragma once

#include "config/config.h"
#include "store/ledger/text.h"

struct state;

/* Fails if another daemon has the folder, or the ledger is not the one expected. A ledger
 * that has to be created gets `new_id`, if that is given. */
struct state *state_open(const struct config *config, const char *new_id, struct error *error);
void state_close(struct state *state);

/* Whether a daemon runs on it. */
bool state_is_in_use(const struct config *config);

/* For the caller to free. */
char *state_ledger_path(const struct config *config);
const char *state_ledger_id(const struct state *state);
/* Fails if the ledger at `path` has another id than the one expected, which may be NULL for any. */
bool state_check_ledger_id(const char *path, const char *id, const char *expected_id,
                           struct error *error);

/* Loading indexes does these two first. One fails for a damaged ledger, and the other for an older
 * copy. Nothing is backed up until both have passed. */
bool state_check(struct state *state, struct error *error);
bool state_check_age(struct state *state, struct error *error);

/* These two fail with ERROR_LOCKED while another program holds the ledger. */
bool state_load_indexes(struct state *state, struct registry *registry, struct error *error);
bool state_save_indexes(struct state *state, const struct change_set *changes, struct error *error);
/* Takes numbers that were never served out of the ledger. Saving does this too. */
void state_undo_failed_save(struct state *state);

/* Whether the file on the disk is whole, and has just the numbers that the registry has. */
bool state_has_numbers_of(struct state *state, const struct registry *registry);
/* Of the files that decide whether a start accepts the ledger. */
void state_list_files(const struct state *state, string_list *out);

bool state_import(struct state *state, const struct ledger_text *text, const struct ruleset *rules,
                  struct import_result *result, struct error *error);

/* Does nothing if the newest backup is current. A failure is only logged. */
void state_back_up(struct state *state);
