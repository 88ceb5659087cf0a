/* Finds the smallest part of a value that has all of its changes. Writing only that part is still
 * one checked command, and leaves alone what others have changed elsewhere.
 *
 *     {"position":[0,0,0],"scale":1} to {"position":[5,0,0],"scale":1}  is  5 at ["position"][0] */
#pragma once

#include "assetd.h"

struct change {
    char *path;    /* The caller's, also after a failure. */
    json_t *value; /* Borrowed. */
};

/* Moves `change`, which starts as the whole new value, down to that part. */
bool change_narrow(struct change *change, const json_t *before, struct assetd_error *error);
