/* Keeps the history in the state folder in step with what is served, and decides what follows when
 * it is lost, damaged or cannot be written. Any thread may use it, but only one load at a time. */
#pragma once

#include "config/config.h"
#include "store/history/cause.h"
#include "store/history/restore.h"

struct recorder;

/* It touches no file yet. The state folder must stay locked while it lives. */
struct recorder *recorder_new(const char *folder, const char *ledger_id);
void recorder_free(struct recorder *recorder);

/* Those that a start reads the history from. */
void recorder_list_files(const char *folder, string_list *out);

/* What a start goes on from. */
struct resumption {
    struct history_head head; /* Generation 0 for a start from the packs. */
    uint64_t last_used;       /* If it is above the head, the history has missed some. */
};

/* Fails, and says how to go on, where only the history could tell what to serve. `settings` gets
 * that one part of the generation.  */
bool recorder_resume(struct recorder *recorder, bool is_gated, struct resumption *out,
                     part_list *settings, struct error *error);
/* The same after that generation has turned out to be of no use, for the reason in `error`. */
bool recorder_resume_without(struct recorder *recorder, bool is_gated, struct resumption *out,
                             struct error *error);

/* By its number or name. */
bool recorder_read(struct recorder *recorder, struct text given, uint64_t *generation,
                   part_list *parts, struct error *error);
/* Fills in what the restoration needs of the history. */
struct registry *recorder_restore(struct recorder *recorder, struct restoration *restoration,
                                  struct error *error);
/* At a start, if the newest generation was restored exactly. The first write then costs only what
 * has changed since. */
void recorder_adopt(struct recorder *recorder, const struct config *config,
                    const struct registry *registry);
/* Of the keys that rollbacks took a number from. For the caller to clear. */
struct table recorder_former_numbers(struct recorder *recorder);

/* What is about to be served. */
struct recording {
    const struct config *config; /* That its rules are from. */
    /* At a start, its generation goes up by one if the history has other values for that. */
    struct registry *registry;
    const struct change_set *changes; /* That lead to it. May be NULL. */
    uint64_t rolled_back_to;
    const char *cause;
    struct causes causes; /* Its `before` counts only at a start, and `after` is filled in. */
    bool is_rollback;
    bool is_gated;
    /* It is served only if this works, and even a loss of power then keeps it. */
    bool is_required;
};

/* A failure is logged and flagged, and a later call catches up. */
bool recorder_write(struct recorder *recorder, const struct recording *recording,
                    struct error *error);
/* Must follow a required write that worked. If its generation is not served after all, it is taken
 * back. */
void recorder_conclude(struct recorder *recorder, bool is_served);
/* How many values of the newest generation differ from an older one's. */
size_t recorder_count_difference(struct recorder *recorder, uint64_t older);

/* The work that no commit need wait for: syncing, pruning, and a large first generation. */
void recorder_tidy(struct recorder *recorder, const struct config *config);

/* As history_name. No generation is given to take the name away. */
bool recorder_name(struct recorder *recorder, struct text name, struct text given,
                   uint64_t *generation, uint64_t *former, struct error *error);
/* A connection of the caller's own, for questions. */
struct history *recorder_open_reader(struct recorder *recorder, struct error *error);
/* A reader has found damage, so the next write looks for it too. */
void recorder_note_damage(struct recorder *recorder);

struct recorder_status {
    bool is_writing; /* Its first generation, which is served already. */
    char *error;     /* For the caller to free. NULL if the history has what is served. */
};

/* It never waits for the disk. */
struct recorder_status recorder_status(struct recorder *recorder);
