/* The state folder: a lock, the index ledger and its backups. Any thread may use it. */
#pragma once

#include "config/config.h"
#include "store/change_set.h"

struct state;

/* Fails if another daemon has the folder, or the ledger is not the one expected, whole. */
struct state *state_open(const struct config *config, struct error *error);
void state_close(struct state *state);

const char *state_ledger_id(const struct state *state);

bool state_load_indexes(struct state *state, struct registry *registry, struct error *error);
bool state_save_indexes(struct state *state, const struct change_set *changes, struct error *error);

/* Does nothing if the newest backup is current. A failure is only logged. */
void state_back_up(struct state *state);
