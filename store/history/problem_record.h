/* Problems in the history's records. */
#pragma once

#include "codecs/base/problem.h"
#include "codecs/base/record.h"

/* The first `count` of them, to the record's end. Those of one file go without their pack and file.
 */
void record_put_problems(struct buffer *record, const problem_list *problems, size_t count,
                         bool are_of_one_file);
/* `file` is NULL unless they are of one file. */
problem_list record_take_problems(struct record *record, const struct place *file);
