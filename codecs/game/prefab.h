#pragma once

#include "codecs/base/shared.h"

struct prefab_name {
    const char *store;
    struct text key; /* A part of the document's JSON. */
    const char *at;
};

/* The content of a prefab's document. */
struct prefab {
    struct shared shared;
    LIST(struct prefab_name) names; /* Each once, where it first stands. */
};
