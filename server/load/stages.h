/* The parts that a load is made of. Each adds to what the load has so far, so a write can scan or
 * build again. */
#pragma once

#include "server/load/load.h"

void load_scan(struct load *load, const struct table *hints);
/* After a change to which packs are wanted. It looks inside none that it knows. */
void load_choose_packs_again(struct load *load);
/* If there is one. A pack on disk that waited for its name then loads. */
void load_drop_memory_pack(struct load *load, struct text name);
/* A reference to the registry under other rules, with the ledger's numbers. NULL after an error. */
const struct registry *load_under_rules(struct load *load, const struct registry *registry,
                                        const struct ruleset *rules);
bool load_choose_base(struct load *load);
/* All that lead from the base to the next tip. */
void load_list_edits(const struct load *load, struct edits *edits);
void load_build(struct load *load);
/* The configuration that a new one is to follow. */
const struct config *load_model_for(const struct load *load, const struct config *config);
bool load_has_generator(const struct load *load, struct text pack);
/* The next generation's own copy. */
struct runtime *load_edit_runtime(struct load *load);

/* An action's work before or after the scan. It refuses by returning false, with the load's error
 * set. */
typedef bool load_step(struct load *load);

/* write_assets.c */
load_step put_asset, delete_asset, fill_pack;

/* edit_assets.c */
load_step set_asset_field, revert_asset, save_asset;

/* edit_files.c */
load_step open_file, try_file, save_file, complete_in_file;

/* rename_asset.c */
load_step plan_rename, rename_asset;

/* manage.c */
load_step add_pack, create_pack, remove_pack, forget_pack, register_store, unregister_store;

/* trial.c */
load_step try_with_pack, try_without_disk_pack, try_without_memory_pack;

/* Asks the watcher for edits to the outlines, and to the game's schemas. */
void load_follow_game_files(const struct load *load);
