/* A rename that is ready to be shown and made: its plan, held against the disk and the ledger, with
 * the aliases that keep its numbers, and tried out in a load. Preparing it changes no file. */
#pragma once

#include "config/aliases.h"
#include "packs/buffers.h"
#include "packs/disk/file_changes.h"
#include "server/load/generation.h"
#include "store/editor/rename/rename.h"
#include "store/questions/report.h"

struct renaming {
    /* Borrowed. The workspace is of that generation, and of those buffers, which may be NULL. */
    const struct generation *before;
    const struct workspace *workspace;
    const struct buffers *buffers;

    /* The configuration is the first of its files, if that is edited. */
    struct rename_plan plan;
    wanted_alias_list aliases;
    bool has_numbers;           /* The ledger has one of their old keys, or cannot be read. */
    struct buffer lines_to_add; /* Empty unless the aliases are left to the user. */
    struct generation after;
    struct report new_problems;
};

bool renaming_prepare(struct renaming *renaming, struct name name, struct text new_key,
                      struct error *error);
void renaming_clear(struct renaming *renaming);

/* The caller keeps or undoes the changes, also after a failure. */
bool renaming_change_files(const struct renaming *renaming, file_change_list *changes,
                           struct error *error);
/* As members of an object that is open. */
void renaming_put_json(struct buffer *out, const struct renaming *renaming, bool is_dry_run);

/* Whether nothing is known to be left to mend. */
bool renaming_is_complete(const struct renaming *renaming);
/* Such as "2 uses that cannot be changed, 1 new problem". Nothing if there is nothing to tell. */
void renaming_write_reservations(struct buffer *out, const struct renaming *renaming);
/* One printable line, without its end. */
void leftover_write_line(struct buffer *out, const struct leftover *leftover);
/* What to do with `lines_to_add`, and those lines. */
void renaming_write_alias_advice(struct buffer *out, const struct renaming *renaming);
