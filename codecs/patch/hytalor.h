/* Patches in the format of the Hytale plugin Hytalor. One names its targets by path, and edits
 * their source.
 *
 *     source  {"MaxStack":4,"Drops":["Rock"]}
 *     patch   {"_BaseAssetPath":"Server/Item/Items/Ore_?.json","MaxStack":50,"Drops":["Gem"]}
 *     result  {"MaxStack":50,"Drops":["Rock","Gem"]}
 *
 * A patch is a shared object that does not change, so any thread may use it. */
#pragma once

#include "codecs/json/decode.h"

struct hytalor_patch;

/* Reads the file at `path` inside its pack, which problems will place at `place`. A document's
 * decoder passes its `json` and `problems`, and keeps the result as its content. NULL for a file
 * that patches nothing: its name starts with "!", or a problem says why. */
struct hytalor_patch *hytalor_decode(struct text bytes, struct text path, size_t max_depth,
                                     struct place place, struct json_document *json,
                                     problem_list *problems);

/* High goes first, so low wins. Ties go in pack order, and then by path. */
int32_t hytalor_priority(const struct hytalor_patch *patch);

/* One of the paths or patterns that a patch names. Paths start at the root of a pack, and have
 * their extension. */
struct hytalor_target {
    char *text;      /* With the `Server/` and `.json` that the deprecated member implies. */
    bool is_literal; /* So it matches only the path `text`, in exact case. */
    struct position position;
};

/* At least one. Borrowed from the patch. */
size_t hytalor_target_count(const struct hytalor_patch *patch);
const struct hytalor_target *hytalor_target_at(const struct hytalor_patch *patch, size_t number);
/* Whether any target is not literal. If none is, the patch never needs matching. */
bool hytalor_has_patterns(const struct hytalor_patch *patch);

/* Whether one target, or any, matches the path. Never for a kind of file that Hytalor leaves
 * alone. */
bool hytalor_target_matches(const struct hytalor_patch *patch, size_t number, struct text path);
bool hytalor_targets(const struct hytalor_patch *patch, struct text path);

/* Appends the patched form of `source`, a canonical object, to `out`. `target` is its path, for
 * messages. Problems are placed in the patch: a warning for each part that did nothing. False, with
 * an error and nothing appended, if Hytalor would fail or a limit is passed. The result is at most
 * `max_bytes` long and `max_depth` deep. */
struct hytalor_job {
    struct text source;
    struct text target;
    size_t max_bytes;
    size_t max_depth;
};

bool hytalor_apply(const struct hytalor_patch *patch, const struct hytalor_job *job,
                   struct buffer *out, problem_list *problems);
