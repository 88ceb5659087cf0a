/* Why one value does not fit a form, leaving aside the parts inside it. */
#pragma once

#include "codecs/game/schemas/export.h"

struct fitting {
    const struct game_schemas *schemas;
    struct text value;
    struct text siblings; /* The object that it is a member of, or none. */
    bool enums_take_any_case;
};

struct misfit {
    enum problem_code code;
    char *message; /* What follows the field's name, for the caller to free. NULL if it fits. */
    const char *suggestion; /* Borrowed from the form. May be NULL. */
};

/* For a string, number, boolean or null, and for an array or object that is of the wrong kind. */
struct misfit form_misfit(const struct form *form, const struct fitting *fitting);
/* For an array as a whole. `at` is set to the token that is at fault. */
struct misfit form_misfit_of_array(const struct form *form, struct text array, const char **at);
