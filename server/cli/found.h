/* What FIND.TABLE answers, as columns for people or as CSV. Both say on standard error what the
 * rows cannot: that some assets were not searched, or that a field was found nowhere. */
#pragma once

#include "server/cli/answers.h"

answer_writer write_found_table, write_found_csv;
