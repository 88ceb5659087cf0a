/* The members of a role that name something else. */
#pragma once

#include "codecs/game/names.h"

struct role_member {
    const char *name;
    const char *store; /* Or ROLE_STORE, or TRANSLATION_STORE. */
    /* The game's types that have it, with spaces between. Without any, it is only a name that the
     * game's templates give a parameter. */
    const char *types;
    bool is_telling;   /* The name alone is a fair guess at the store. */
    bool is_unchecked; /* A role works without it. */
};

/* NULL if it names nothing that we know of. With another type than the row's, or with none for a
 * parameter of an absent template, the row is only a guess. */
const struct role_member *role_member_find(struct text type, struct text name, bool *is_guess);
