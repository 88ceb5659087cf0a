/* What a scan of the packs hands to a build: the difference from the scan before. At a cold start
 * everything is added. */
#pragma once

#include "codecs/asset/pack_order.h"
#include "codecs/asset/source.h"
#include "codecs/game/document.h"

/* A key that has no number takes this one back, unless the key that has it now is served. */
struct former_number {
    struct item item; /* By folded address. */
    uint32_t index;
};

/* Holds a reference to everything in it. */
struct edits {
    source_list added;
    source_list retired; /* Sources that were replaced or have gone, even some that were added. */
    /* Those of `added` that have just been read and may be packed. Never handed on to other edits.
     */
    source_list to_pack;
    /* Paths under Common/, once for each pack that gained or lost one. */
    string_list files_added;
    string_list files_removed;
    string_list files_changed; /* Or perhaps only touched. */
    bool has_rewritten_file;   /* One of those has surely been written since the scan before. */
    document_list documents_added;
    document_list documents_retired; /* Likewise even some that were added. */
    size_t documents_read_again; /* Both retired and added, only because a stamp was not trusted. */
    /* These two are complete, not differences. */
    const struct pack_order *packs;
    problem_list problems; /* Of packs and folders. A source has its own. */
    /* May be NULL, and is borrowed: the number that each key once had, as a former_number. */
    const struct table *former_numbers;
};

void edits_clear(struct edits *edits);

/* Whether any file comes or goes, or is replaced. */
bool edits_change_files(const struct edits *edits);
/* The same, but not for a document that was only read again. */
bool edits_have_news(const struct edits *edits);

/* These two leave out the packs and problems. The second adds the edits that would undo `more`. */
void edits_append(struct edits *edits, const struct edits *more);
void edits_append_reverse(struct edits *edits, const struct edits *more);
/* Drops what is both added and retired, and forgets the order. */
void edits_compact(struct edits *edits);

/* For a path inside a pack: if it lies under Common/, adds the rest of it, and each other path that
 * this stands for. */
void list_common_paths(string_list *paths, const struct ruleset *rules, struct text path);
/* Only those others, for a path below Common/. */
void list_file_aliases(string_list *paths, const struct ruleset *rules, struct text path);
bool path_is_common(struct text path);
