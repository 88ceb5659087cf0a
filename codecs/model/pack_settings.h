/* Where the packs are. The configuration fills this in, and a scan follows it. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/text.h"

struct listed_pack {
    char *path;
    char *origin; /* The file and line that list it. NULL for the command line. */
    bool is_writable;
    bool is_after_mods;
};

struct pack_settings {
    LIST(struct listed_pack) listed; /* Lowest first. */
    string_list mods;                /* Folders of packs, which go above those. */
    /* Mods, by name or file name. */
    string_list disabled;
    string_list enabled;
    string_list mod_order;
    string_list pack_folders; /* Besides `mods`, where PACK.ADD may take a pack from. */
    char *base_pack;          /* The name of a mod that goes below all other mods. */
    string_list provided;     /* Patterns of dependencies that are part of the game. */
    size_t removal_grace_ms;
};

static inline bool path_names_archive(struct text path)
{
    return text_ends_in(path, ".zip") || text_ends_in(path, ".jar");
}
