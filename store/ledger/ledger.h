/* The ledger keeps every index ever given out, in SQLite. Rows are added, and renamed for an alias,
 * but once served never removed. Saved worlds depend on it, so anything unexpected is an error and
 * nothing is ever repaired by guessing. One thread at a time may use a ledger.
 *
 * An error is of the kind ERROR_LOCKED if another program holds the file, which will pass. */
#pragma once

#include "store/build/change_set.h"

struct ledger;

/* Writes a new, empty ledger with a random id unless one is given in hex. The file must not exist.
 */
bool ledger_create(const char *path, const char *id, struct error *error);

/* NULL if it is missing, no ledger, or of a later format. */
struct ledger *ledger_open(const char *path, struct error *error);
/* The same, but it never changes the file, not even to undo what a crash has left. */
struct ledger *ledger_open_to_read(const char *path, struct error *error);
/* Reads the whole file for damage. No row may be trusted before this has passed. */
bool ledger_check(const struct ledger *ledger, struct error *error);
void ledger_close(struct ledger *ledger);

const char *ledger_id(const struct ledger *ledger);
const char *ledger_path(const struct ledger *ledger);

/* Fills the empty numberings of a registry's indexed stores, before its first build. */
bool ledger_load(struct ledger *ledger, struct registry *registry, struct error *error);

/* All of the new indexes are on disk when it returns true. */
bool ledger_save(struct ledger *ledger, const struct change_set *changes, struct error *error);
/* Takes out what a failed save left in the file. Loading and saving do this first. */
bool ledger_undo_failed_save(struct ledger *ledger, struct error *error);

struct ledger_row {
    char *store; /* Folded. */
    uint32_t number;
    char *key;
    uint32_t line; /* Where it was read from text. */
};

typedef LIST(struct ledger_row) ledger_row_list;

void ledger_rows_clear(ledger_row_list *rows);

/* All of them, by store and number. */
bool ledger_list(struct ledger *ledger, ledger_row_list *rows, struct error *error);
/* Each must be the next number of its store. */
bool ledger_append(struct ledger *ledger, const ledger_row_list *rows, struct error *error);

bool ledger_copy(struct ledger *ledger, const char *path, struct error *error);
