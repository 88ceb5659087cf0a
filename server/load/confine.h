/* What a confined token is told of a load: only the assets and problems of the stores that it may
 * read. Without permissions, each of these lets everything through. */
#pragma once

#include "config/permissions.h"
#include "store/questions/report.h"

/* By the store of an address. NULL, as a problem of a whole pack has, is out of reach. */
bool may_reach(const struct permissions *permissions, enum right right, const char *address);

/* Drops the other findings, and from the rest any name that comes from elsewhere. */
void confine_report(struct report *report, const struct permissions *permissions);
/* What report_failures gives, as far as the token may read it. */
void confine_failures(const struct registry *registry, const struct permissions *permissions,
                      string_list *keys, string_list *files);
