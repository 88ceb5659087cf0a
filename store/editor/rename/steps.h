/* The steps of rename_plan. */
#pragma once

#include "store/editor/rename/rename.h"

/* Fills in the names, or fails if one of them cannot go or cannot come. */
bool rename_list_names(struct rename_plan *plan, const struct registry *registry, struct name name,
                       struct text new_key, struct error *error);

/* Lists what may be a use and was not found as one. `searched` has the names that were looked for
 * one by one, and `unsearched` is a set of files. */
void rename_find_leftovers(struct rename_plan *plan, const struct workspace *workspace,
                           const renamed_list *searched, const struct table *unsearched);
/* Lists a file's strings that are one of a set of words, and none of its `known` names. */
void rename_list_quoted(struct rename_plan *plan, const struct workspace *workspace,
                        const char *file, const struct table *words,
                        const struct occurrences *known);

/* Why no file of a pack is ever changed, or NULL. */
const char *rename_why_fixed(const struct rename_plan *plan, const struct registry *registry,
                             struct text pack);
/* Zero unless it is written in the text. */
struct position rename_position_of(const struct workspace *workspace, const struct occurrence *use);

/* Moves `word`, which starts zeroed, on to the next word that has the key in it. */
bool rename_next_word(struct text text, struct text key, struct span *word);
/* For a set of words, in any case. */
void rename_add_word(struct table *words, struct text word);
bool rename_has_word(const struct table *words, struct text word);
/* The set of files that have one of such words, in all packs but the game's. */
struct table rename_gather_files(const struct workspace *workspace, struct text key,
                                 const struct table *words);
/* Whether that would find a word. */
bool rename_would_gather(struct text word, struct text key);
