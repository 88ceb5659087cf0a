/* Packs in memory, built as the daemon builds them. JSON here is written with single quotes.
 *
 *     world_put(world, "base", "Block:Stone", "{'Hard':1}");
 *     assert_value(world, "Block:Stone", "{'Hard':1}");
 *
 * Edits gather until something is asked, and then commit as one change set. */
#pragma once

#include "config/config.h"
#include "store/change_set.h"
#include "tests/support/check.h"

struct world {
    const struct config *config;
    const struct registry *registry;
    const struct change_set *changes; /* The last. */
    struct edits edits;
    string_list packs; /* Lowest first: base, a and b to begin with. */
    source_list sources;
    struct buffer answer;
};

/* With the stores Sound, Block, Item, Loot, Step and Recipe, and any further settings. */
struct world *world_new(const char *settings);
void world_free(struct world *world);

/* An address may have a folder before its key, and .patch or .put after it. NULL JSON removes the
 * file. */
void world_put(struct world *world, const char *pack, const char *address, const char *json);
const struct registry *world_commit(struct world *world);
/* What a restart would build from the same files. */
struct registry *world_build_cold(struct world *world);
/* In values, tags and problems. */
void world_assert_equal_to_cold(struct world *world);

const struct entry *world_entry(struct world *world, const char *address);

/* These are borrowed until the next. The value, or "nil", and then its flags. */
const char *world_value(struct world *world, const char *address);
/* "code address", with "+2" for affected assets, joined by commas. */
const char *world_problems(struct world *world);
const char *world_addresses(struct world *world, const entry_list *entries);

#define assert_value(world, address, expected) \
    assert_string_equal(world_value(world, address), expected)
#define assert_problems(world, expected) assert_string_equal(world_problems(world), expected)
