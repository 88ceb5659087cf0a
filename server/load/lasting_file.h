/* The state folder's packs.json: the changes that were made with PERSIST, lowest pack first.
 *
 *     {"version": 1, "changes": [{"change": "remove", "name": "Acme:Winter", "folder": "mods",
 *                                 "real_folder": "/srv/game/mods", "pack": "winter.zip"}]}
 *
 * A pack is given by a configured folder and the way from there, so no entry can name a folder that
 * the configuration does not. */
#pragma once

#include "packs/disk/file_changes.h"

#define LASTING_FILE "packs.json"

struct lasting_change {
    bool is_removal;
    char *name;        /* The pack's, at the time. */
    char *folder;      /* As it was configured, which still holds when a link is repointed. */
    char *real_folder; /* Where that led, which still holds when it is spelled otherwise. */
    char *inner;

    /* Not in the file. */
    char *path;     /* As the daemon spells it. NULL while the change cannot apply. */
    bool is_undone; /* Without PERSIST, before it ceased to apply. */
};

typedef LIST(struct lasting_change) lasting_change_list;

struct lasting_change lasting_change_copy(const struct lasting_change *change);
void lasting_change_clear(struct lasting_change *change);

bool lasting_file_parse(struct text bytes, lasting_change_list *changes, struct error *error);
/* A missing file has no changes. The error for any other failure says how to go on. */
bool lasting_file_read(const char *state, lasting_change_list *changes, struct error *error);
bool lasting_file_write(const char *state, const lasting_change_list *changes,
                        file_change_list *files, struct error *error);
