/* The patch files of a patchwork, and their order. */
#pragma once

#include "store/patches/patchwork.h"

/* These are NULL for a file of another kind. `work` may have its last good text. */
struct patch_file *patch_file_of_source(const struct patchwork *work, const struct ruleset *rules,
                                        const struct source *source);
struct patch_file *patch_file_of_document(const struct patchwork *work, const struct ruleset *rules,
                                          const struct document *document);

/* Holds nothing but a last good text, which it takes over, for a broken file of that name to find.
 * The path inside the pack is given for one of Hytalor's. */
struct patch_file *patch_file_new_kept(const struct json_file *text, const char *hytalor_path,
                                       const struct ruleset *rules);

void patch_files_add(struct patchwork *work, const struct patch_file *file);
void patch_files_remove(struct patchwork *work, const struct patch_file *file);

/* With a slash at its end, unless it is the top of the pack. */
struct text patch_file_folder(const struct patch_file *file);

/* In the order in which they apply. Drops repeats. */
void patch_files_sort(patch_file_list *files, const struct pack_order *packs);

/* Works out the variables afresh. */
void patch_variables_update(struct patchwork *work, const struct pack_order *packs);

/* A warning, at a token of the file or at none. Takes over the message. */
struct problem *patch_problem(const struct json_file *file, enum problem_code code, const char *at,
                              char *message);
