/* Packs in a scratch folder, scanned again and again as the daemon does.
 *
 *     put_file("base/Server/Blocks/Stone.json", "{}");
 *     game_scan(game);
 *     assert_edits(game, "+base/Server/Blocks/Stone.json {}");
 *
 * A game starts with the stores Block and Item, an empty pack `base` and an empty folder `mods`. */
#pragma once

#include "config/config.h"
#include "packs/scan.h"
#include "tests/support/scratch.h"

struct game {
    void *scratch;
    const struct config *config;
    struct pack_overrides overrides;
    struct buffers buffers;
    struct watcher *watcher;
    struct table hints;
    struct inventory *inventory;
    /* Of the last scan. */
    struct edits edits;
    atomic_size_t files_read;
};

int game_start(void **state);
int game_end(void **state);

#define game_test(name) cmocka_unit_test_setup_teardown(name, game_start, game_end)

/* Replaces the settings other than the stores. */
void game_configure(struct game *game, const char *yaml);

/* Looks everywhere. */
void game_scan(struct game *game);
/* Looks only where the game's hints point, and uses them up. */
void game_scan_hinted(struct game *game);

/* A folder mod whose manifest has this Name, and any further members. */
void put_mod(const char *name, const char *members);

/* Lowest first. */
void assert_packs(const struct game *game, const char *expected);
/* Sorted: "+FILE VALUE" for a source, with a problem's code in place of a broken value, "-FILE" for
 * one that was retired, and "+", "-" or "~" before a path under Common/. */
void assert_edits(const struct game *game, const char *expected);
/* "SEVERITY CODE FILE" for each. */
void assert_scan_problems(const struct game *game, const char *expected);
/* As the highest pack has it. */
void assert_common_file(const struct game *game, const char *path, const char *expected);
