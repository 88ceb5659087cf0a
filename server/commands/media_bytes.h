/* The commands that give bytes: an asset's data, and files as they are. */
#pragma once

#include "server/commands/command.h"

struct lent_file {
    struct shared shared;
    const struct blob *bytes;
    char sha256[65];
};

struct lent_file *lent_file_new(void);
/* Like FILE.GET, but it fills its subject, a lent file, and replies OK. So nothing is copied, and
 * the limit on replies does not apply. */
extern const struct command lend_file;
