/* Which .hlasset under Common/ has which GUID. Only files with a container's extension are asked.
 */
#pragma once

#include "packs/common.h"
#include "server/load/generation.h"

struct guid_owner {
    struct item item; /* By the GUID's text. */
    char *path;
    char *rival; /* Another file with that GUID, if there is one. */
};

bool guids_cover(const struct config *config, struct text path);
void guids_list(struct table *owners, struct common_reader *reader,
                const struct generation *generation);
