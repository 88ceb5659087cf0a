/* What plugins have changed about the configuration. It lasts until the daemon ends, but for
 * what was changed with PERSIST. Like a registry it is copied to be changed. */
#pragma once

#include "config/config.h"
#include "packs/scan.h"
#include "server/load/lasting_file.h"

struct unloaded_pack {
    char *name;
    char *path;
};

struct runtime {
    struct shared shared;
    struct pack_overrides packs;   /* In force. */
    struct pack_overrides lasting; /* What a start would begin with. */
    /* The file's entries. `lasting` has the paths of those that can apply. */
    lasting_change_list lasting_changes;
    char *state_folder; /* Where the file is. NULL until it has been read. */
    /* By PACK.REMOVE, which can be repeated with PERSIST when no pack has the name any more. */
    LIST(struct unloaded_pack) unloaded;
    added_store_list stores;
};

/* `old` may be NULL. */
struct runtime *runtime_new(const struct runtime *old);

/* By a name in any case. NULL if no plugin has registered it. */
const struct added_store *runtime_find_store(const struct runtime *runtime, struct text name);
/* Without a definition, the store is removed. */
void runtime_set_store(struct runtime *runtime, struct text name, struct text definition);

/* Without a name, the pack is no longer unloaded. */
void runtime_set_unloaded(struct runtime *runtime, const char *path, const char *name);
