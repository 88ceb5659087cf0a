/* An outline is what packs define, without their content. It lies beneath the packs, and satisfies
 * references and parents, but nothing in it is served.
 *
 *     {"format": "assetd-outline", "version": 1, "packs": ["Hytale:Hytale"],
 *      "keys": {"Item": ["Rock_Stone"], "NPCRole": ["Sheep"]},
 *      "files": ["Common/Icons/Stone.png"], "translations": ["server.items.Rock_Stone.name"]}
 */
#pragma once

#include "codecs/game/names.h"

#define OUTLINE_FORMAT "assetd-outline"
#define OUTLINE_VERSION 1

struct outlined {
    struct item item;       /* By its folded text. */
    struct outlined *other; /* The same name in another case. */
    char spelling[];
};

struct outline {
    struct shared shared;
    string_list packs;
    bool lists_server_files;
    struct table spaces[NAME_SPACE_COUNT]; /* That of assets has a table for each store instead. */
    struct table stores;
};

struct outline *outline_new(void);
/* Adds a file's names. The rules give the endings that stand for others. An error starts with the
 * file and a place in it. */
bool outline_read(struct outline *outline, const struct ruleset *rules, const char *file,
                  struct text bytes, struct error *error);

/* These accept a NULL outline. */

/* Of struct outlined. The name's text plays no part. */
const struct table *outline_names(const struct outline *outline, struct name name);
/* As the name is spelled if that is there, or else in another case, or else NULL. */
const char *outline_spelling(const struct outline *outline, struct name name);
/* In the case that the name's space demands. */
bool outline_has(const struct outline *outline, struct name name);
bool outline_has_key(const struct outline *outline, const struct store_type *store,
                     struct text key);
/* By its path below Common/. */
bool outline_has_file(const struct outline *outline, struct text path);
