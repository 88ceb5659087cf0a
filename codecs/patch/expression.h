/* Patchly's arithmetic, on doubles.
 *
 *     round($Ore.Base / 2) + $Hard     // 3, if Ore.Base is 5 and Globals.Hard is 1
 */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"

#define GLOBAL_SCOPE "Globals"

struct variables {
    /* `name` always has its scope, as in Globals.Hard. NULL if there is no such variable. */
    const double *(*find)(void *context, struct text name);
    void *context;
};

/* The result is finite. */
bool expression_evaluate(struct text expression, struct variables variables, double *result,
                         struct error *error);

/* Whether it can be a scope, or a variable in one. */
bool expression_is_name(struct text text);
