/* The patching of one target: which files apply to it, and what they make of it. */
#pragma once

#include "codecs/patch/patchly.h"
#include "store/patches/files.h"
#include "store/patches/view.h"

struct patch_job {
    const struct patch_view *view;
    const struct patchwork *work;
    const struct ruleset *rules;
    struct patch_target *target; /* Gathers the needs, outcomes and problems. */
    struct patch_base base;
    patch_file_list files; /* Those that apply, in order. */
    const struct patch_file *first_put;
    const struct problem *stale_cause; /* Some text that went into it is a last good one. */
    size_t problem_count;

    struct tree tree;
    struct patchly patchly;
};

/* Finds the base and the files. The job must not move afterwards. */
/* With no result. */
struct patch_target *patch_target_new(const struct asset_id *id);

void patch_job_init(struct patch_job *job, const struct patch_view *view,
                    const struct asset_id *id);
void patch_job_clear(struct patch_job *job);

/* Takes over the reference. */
void patch_job_need(struct patch_job *job, struct item *need);
void patch_job_need_id(struct patch_job *job, const struct asset_id *id);
/* Gives it to the outcome of its file, if that is a patch of the target's. Takes it over, and
 * returns it borrowed. */
struct problem *patch_job_report(struct patch_job *job, struct problem *problem);

/* The base, or else the {} that the first put starts from. */
struct tree_node *patch_job_start(struct patch_job *job);
void patch_job_apply(struct patch_job *job, struct tree_node *root, const struct patch_file *file);
/* The value so far as a source, which has the first `applied` files in it. NULL if the tree is
 * spent. */
struct source *patch_job_write(struct patch_job *job, const struct tree_node *root, size_t applied);

/* These are in absent.c. */

/* Whether the game has it, or may have for all that the outline tells. */
bool patch_target_is_outlined(const struct ruleset *rules, const struct asset_id *id);
/* For a file that names a target which no pack has, and for an import that does. */
void patch_job_report_absent(struct patch_job *job, const struct patch_file *file);
void patch_job_report_import(struct patch_job *job, const struct asset_id *id, struct origin at);
/* For a file whose patterns match no path. NULL if that is no fault. */
struct problem *patch_describe_unmatched(const struct ruleset *rules,
                                         const struct patch_file *file);

/* In results.c. All that patches make of a target. NULL if there is nothing to keep. */
struct patch_target *patch_target_build(const struct patch_view *view, const struct asset_id *id);
