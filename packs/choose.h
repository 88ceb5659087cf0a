/* Decides which of the packs that were found will load, and under what name. */
#pragma once

#include "packs/scanner.h"

/* Sets `chosen_name` of each that loads, and explains each that does not. */
void choose_packs(struct scanner *scanner, const pack_list *found);

/* Whether a setting means this pack: by its name, or by its file name. */
bool pack_goes_by(const struct pack *pack, const char *name);

/* A mod that is only code: it satisfies dependencies, but has no layers. */
bool pack_is_code_only(const struct pack *pack);
