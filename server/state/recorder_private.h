/* What the recorder's files share. Each function needs the recorder's turn. */
#pragma once

#include "server/state/mark.h"
#include "server/state/recorder.h"

#include <uv.h>

/* It holds references. */
struct recorded {
    struct history_head head;
    const struct config *config;
    const struct registry *registry; /* NULL if only the file can tell what the head has. */
};

struct recorder {
    char *folder;
    char *path;
    char *ledger_id;

    atomic_bool may_be_damaged;

    uv_mutex_t turn;
    struct history *history; /* NULL while it cannot be opened. */
    struct recorded recorded;
    struct recorded previous; /* Before a required write. */
    struct recorded postponed;
    /* After a failed write, the file may have a generation that was never served. */
    bool is_unsure;
    struct history_head served;
    struct history_head served_before;
    bool is_gated;
    bool is_tentative; /* Between a required write and its conclusion. */
    bool is_full;
    uint64_t next_attempt_ns;
    bool had_file; /* At the start. */
    bool has_mark;
    struct mark mark;

    uv_mutex_t status_lock; /* For the rest, which must not wait for a write. */
    struct table former_numbers;
    struct recorder_status status;
};

void recorded_replace(struct recorded *recorded, struct recorded next);

/* Writes a generation that was postponed. Only this one takes the turn itself. */
void recorder_catch_up(struct recorder *recorder);
/* Before it is freed, when no other thread has it. */
void recorder_finish(struct recorder *recorder);

/* Unless it is open. Its head is then the recorded one. */
bool recorder_open_history(struct recorder *recorder, struct error *error);
bool recorder_read_former_numbers(struct recorder *recorder, struct error *error);
void recorder_close_history(struct recorder *recorder);
/* Moves a damaged file out of the way of a new one. */
void recorder_set_aside(struct recorder *recorder, const char *why);
/* NULL says that all is well. A change is logged. */
void recorder_flag(struct recorder *recorder, const char *failure);
