/* The file served-ID: a tally of the numbers that clients may have seen from one ledger. It is
 * written after the ledger and before the commit, so it is never ahead of the right ledger, and an
 * older copy that is put back falls short of it. */
#pragma once

#include "server/state/backups.h"
#include "store/ledger/tally.h"

struct served {
    char *path;
    struct table tally;
    bool is_unsaved;
};

/* A file that cannot be read is only logged. */
void served_load(struct served *served, const char *folder, const char *id);
void served_clear(struct served *served);

/* Fails, and says how to go on, if the ledger lacks what was served or what its newest backup has.
 */
bool served_check(const struct served *served, const struct backups *backups,
                  const struct ruleset *rules, const struct ledger *ledger, struct error *error);

/* Before the ledger is written. It fails if an older one has been copied over it meanwhile. */
bool served_prepare(struct served *served, const struct ledger *ledger,
                    const struct change_set *changes, struct error *error);
/* Once the ledger has the registry's numbers. A failure is only logged, and tried again. */
void served_record(struct served *served, const struct registry *registry);
