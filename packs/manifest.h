/* manifest.json: a pack's name, and its place among other packs. Unknown members are ignored. */
#pragma once

#include "codecs/json/decode.h"

enum relation_kind {
    RELATION_REQUIRES,
    RELATION_OPTIONAL,
    RELATION_LOADS_BEFORE,
};

struct relation {
    enum relation_kind kind;
    char *pack;
    char *range;
    struct position position;
};

/* A further name that dependencies may give a mod: that of a sub-plugin, or ":Name". */
struct alias {
    char *name;
    char *version; /* NULL if it is the mod's. */
};

struct manifest {
    struct shared shared;
    char *file;
    struct json_document document;
    char *name;    /* Group:Name. NULL if it gives none, or only build placeholders. */
    char *version; /* Likewise. */
    LIST(struct relation) relations;
    LIST(struct alias) aliases;
    bool has_code;
    bool is_disabled;
    bool declares_assets;
    bool denies_assets; /* It says so, or it is a code plugin that does not say otherwise. */
};

/* NULL if the file is no JSON object. */
struct manifest *manifest_decode(struct text bytes, struct json_dialect dialect, const char *file,
                                 problem_list *problems);
