/* The registry is every store as one commit left it: a generation. It never changes. A build makes
 * the next one, sharing all that it does not touch, and a commit swaps one pointer. Whoever holds a
 * reference can read it from any thread, for as long as they like. */
#pragma once

#include "codecs/asset/edits.h"
#include "codecs/base/sorted_set.h"
#include "store/entry.h"
#include "store/numbering.h"

struct store {
    const struct store_type *type;
    struct table entries;
    size_t served_count;
    struct table tagged; /* Sets of the ids that spell served entries, by tag. */
    struct numbering numbering;
};

/* Interned for as long as the daemon runs. */
struct tag {
    struct item item;
    uint32_t id;
};

/* A path under Common/. */
struct common_file {
    struct item item;
    const struct asset_id *id;
    size_t providers;
};

/* For limits.inherited_bytes. An outsized value is large, or one of many in a file, and these get
 * only a part of the limit. */
enum value_class {
    VALUE_USUAL,
    VALUE_OUTSIZED,
    VALUE_CLASS_COUNT,
};

struct registry {
    struct shared shared;
    uint64_t generation;
    bool has_new_rules; /* Its entries were resolved under others. Never true of a committed one. */
    const struct ruleset *rules;
    const struct pack_order *packs;
    struct store *stores; /* By number. */
    size_t served_count;
    size_t stale_count;  /* Of those. */
    size_t failed_count; /* Of the keys with a layer that failed. */
    size_t inherited_bytes[VALUE_CLASS_COUNT];
    bool lacks_room; /* Some layers may have failed only for limits.inherited_bytes. */
    struct table tags;
    struct table files;
    /* Sets of ids, by the id that they depend on. */
    struct table children;
    struct table referrers;
    struct table file_users;
    struct table patched;              /* Ids. */
    const struct patchwork *patchwork; /* NULL until a patch of a file's text is found. */

    /* The files that belong to no store, and sets of their declarations by name. */
    struct table documents;
    struct table declared;
    /* What the game's checks found, by file, and sets of those files by what they looked up. */
    struct table verdicts;
    struct table needed_by;
    struct table with_findings; /* The verdicts that have a problem. */

    struct table with_problems; /* Entries with a problem, or with a layer that one has hit. */
    problem_list pack_problems;
    size_t scan_problem_count; /* So many of those came with the edits, and the rest from builds. */
    size_t problem_counts[SEVERITY_COUNT];
};

/* Empty: generation 0. */
struct registry *registry_new(const struct ruleset *rules);
/* Empty too, but with the rules, the numbers and the ids of tags that another has. */
struct registry *registry_new_after(const struct registry *registry);
/* For a build to change. Other rules must have been renumbered by ruleset_follow. */
struct registry *registry_copy(const struct registry *registry, const struct ruleset *rules);

/* Results are borrowed from the registry, and NULL where there is none. An entry may have no value.
 */
const struct entry *registry_find(const struct registry *registry, const struct asset_id *id);
const struct entry *store_find(const struct store *store, struct text key);
/* The entry of the key that a definition's Parent names. */
const struct entry *registry_find_parent(const struct registry *registry,
                                         const struct definition *definition);

/* Whether the base game is loaded or outlined. */
bool registry_knows_the_game(const struct registry *registry);

/* What a number stands for. */
struct indexed {
    const char *key; /* As served, or else as in the ledger. NULL for an unknown number. */
    struct text value;
    bool is_placeholder;
};

struct indexed store_at_index(const struct store *store, uint32_t index);
/* What a number serves once its key has gone. */
struct text store_placeholder(const struct store *store);

/* The ids of the served entries that carry a tag, spelled as they are served. */
const struct sorted_set *store_tagged(const struct store *store, struct text tag);

/* Adds the served entries of a table, in order of folded address. */
void entry_list_add_served(entry_list *list, const struct table *entries);
/* All served entries, in order of folded address. */
void registry_list(const struct registry *registry, entry_list *out);

/* The entries whose served value inherits straight from `entry`, and those inline in any of its
 * layers. */
void registry_list_children(const struct registry *registry, const struct entry *entry,
                            entry_list *out);
void registry_list_contained(const struct registry *registry, const struct entry *entry,
                             entry_list *out);
