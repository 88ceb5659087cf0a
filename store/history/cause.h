/* Why a served value differs between two registries: the file, the parent, or the command. */
#pragma once

#include "store/history/history.h"
#include "store/registry.h"

struct causes {
    const struct registry *before; /* NULL if it is not at hand. */
    const struct registry *after;
    /* Pointers to the name of the command that changed each file, or with no name the stores. */
    const struct table *commands;
    const char *command;       /* If given, it caused everything. */
    const char *settings_file; /* May be NULL. */
};

struct value_change explain_change(const struct causes *causes, struct text folded_address);
