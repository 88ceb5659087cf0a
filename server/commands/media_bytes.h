/* The commands that give bytes: an asset's data, and files as they are. */
#pragma once

#include "server/commands/command.h"

/* As the subject of FILE.GET, it is filled and the reply is OK. So nothing is copied, and the limit
 * on replies does not apply. */
struct lent_file {
    struct shared shared;
    const struct blob *bytes;
    char sha256[65];
};

struct lent_file *lent_file_new(void);
