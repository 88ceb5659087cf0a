/* One application of a Hytalor patch. Once it has failed it has no steps left, so each loop ends,
 * and all that is written from then on is thrown away. */
#pragma once

#include "codecs/patch/hytalor_patch.h"

struct hytalor_run {
    const struct hytalor_patch *patch;
    const struct hytalor_job *job;
    int64_t steps;
    const char *at; /* The part of the patch that is being applied. */
    struct problem *failure;
    struct table remarks; /* By their place in the patch. */
};

/* A member or an element of a value that is being changed. */
struct hytalor_part {
    struct text name;
    struct text value; /* None once it is removed. */
    char *owned;       /* The value, unless that is borrowed. */
};

typedef LIST(struct hytalor_part) hytalor_part_list;

/* hytalor_apply.c. Those that take a message take it over. */
bool hytalor_spend(struct hytalor_run *run, size_t steps);
void hytalor_fail(struct hytalor_run *run, char *message);
void hytalor_warn(struct hytalor_run *run, const char *at, char *message);
/* A selection may run many times, and is only reported if it never finds anything. */
void hytalor_record_selection(struct hytalor_run *run, const char *at, bool has_found,
                              const char *complaint);
/* Fails the run unless the value is within the job's limits. */
bool hytalor_fits(struct hytalor_run *run, struct text value);
/* False if the run has failed. */
bool hytalor_select(struct hytalor_run *run, struct text query, struct text value,
                    text_list *nodes);

void hytalor_split(struct hytalor_run *run, struct text container, hytalor_part_list *parts);
/* Takes over the buffer's bytes. */
void hytalor_part_adopt(struct hytalor_part *part, struct buffer *value);
/* Clears the parts. `brackets` is "{}" or "[]". */
void hytalor_join(struct hytalor_run *run, hytalor_part_list *parts, const char *brackets,
                  struct buffer *out);

/* These two write the changed `target` to `out`. hytalor_objects.c; the payload of a step is merged
 * without its control members. */
void hytalor_merge(struct hytalor_run *run, struct text target, struct text patch, bool is_step,
                   struct buffer *out);
/* hytalor_arrays.c */
void hytalor_run_steps(struct hytalor_run *run, struct text target, struct text steps,
                       struct buffer *out);
