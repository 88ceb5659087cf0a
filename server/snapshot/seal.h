/* The seal is a file beside the snapshot. It says what a start must find in order to serve just
 * what the snapshot holds, with a digest on each line:
 *
 *     assetd snapshot seal, format 1
 *     program 5be1...    The executable, its libraries, and the user
 *     settings 03c7...
 *     state 91aa...      The ledger, and the generation at which the history ends
 *     history 7d20...    Its files. Zeros where the packs alone give the same values
 *     packs e44f...      A survey
 *     snapshot 1c09...   Its id
 *
 * The digests are taken first, and only then is the disk compared with what is served. A file that
 * changes in between therefore breaks the seal, and one that changed before prevents it. */
#pragma once

#include "server/load/load.h"
#include "server/snapshot/file.h"

/* What it points to is borrowed for as long as the daemon runs. */
struct seal_inputs {
    const char *folder;
    const struct config_request *command_line;
    struct state *state;
    struct recorder *recorder; /* NULL once the history is closed. */
    struct content_hash program;
};

/* At the start, before an upgrade can replace what has been loaded. */
struct content_hash seal_identify_program(void);

struct seal_subject {
    const struct generation *generation;
    const struct snapshot_file *file; /* That holds what is served. */
    bool has_hold;
    bool has_had_transients; /* In any generation of this run. */
    const atomic_bool *cancelled;
};

struct seal_outcome {
    const char *refusal; /* NULL if it is sealed. */
    bool may_pass;       /* Without another commit. */
};

/* It takes about as long as two scans that find nothing. */
struct seal_outcome seal_make(const struct seal_inputs *inputs, const struct seal_subject *subject);

/* A snapshot that a start may answer from. */
struct sealed_snapshot {
    struct shared shared;
    const struct snapshot_file *file;
    struct snapshot_view view; /* Mapped. */
};

/* For a start, before its scan. NULL unless there is a seal and it holds. A broken one is logged.
 */
struct sealed_snapshot *seal_open(const struct seal_inputs *inputs, const struct load *load);
