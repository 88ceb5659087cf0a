/* The history's file: the parts of each generation that is kept, and their contents by hash.
 *
 * `current` has the parts of the newest generation. A commit moves each part that it replaces to
 * `former`, with the generations for which it held. So a commit costs what it changed, and an older
 * generation is the current parts that are old enough, and the former ones that held then.
 *
 * An error of the kind ERROR_INVALID means that the file is damaged. A history belongs to one
 * thread at a time, and any number of them may read while one writes. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/table.h"
#include "store/history/part.h"

/* So that JSON's readers keep every digit. */
#define MAX_GENERATION (UINT64_C(1) << 52)
#define MAX_GENERATION_NAMES 1000

struct history;

/* For writing, a file that is missing or empty is set up. */
struct history *history_open(const char *path, bool for_writing, struct error *error);
void history_close(struct history *history);
/* Whether its path no longer leads to it. */
bool history_has_moved(const struct history *history);
/* Reads all of a small file for damage. What is read of a large one is checked then. */
bool history_check(struct history *history, struct error *error);

struct history_head {
    uint64_t generation;     /* 0 in an empty history. */
    uint64_t rolled_back_to; /* 0 unless a rollback is in force. */
};

bool history_read_head(struct history *history, struct history_head *head, struct error *error);
/* By its number or name. One that is not kept is ERROR_GONE. */
bool history_find(struct history *history, struct text given, uint64_t *generation,
                  struct error *error);
bool history_read_parts(struct history *history, uint64_t generation, part_list *parts,
                        struct error *error);
/* Only that part of the newest generation, and unchecked. */
bool history_read_settings(struct history *history, part_list *parts, struct error *error);
bool history_read_content(struct history *history, const struct part *part, struct buffer *out,
                          struct error *error);
/* For each key that lost its number to another, or that a rollback took it from. */
bool history_read_former_numbers(struct history *history, const char *ledger_id,
                                 bool only_by_rollbacks, struct table *numbers,
                                 struct error *error);

/* These numbers are stored. */
enum cause_kind {
    CAUSE_OTHER = 0,
    CAUSE_FILE = 1,
    CAUSE_PARENT = 2,
    CAUSE_COMMAND = 3,
};

/* Why a served value changed, and what it was. */
struct value_change {
    enum cause_kind kind;
    char *cause;
    struct text before; /* None if it is not known. */
};

struct lost_number {
    struct text address; /* Folded. */
    uint32_t index;
};

typedef LIST(struct lost_number) lost_number_list;

/* A generation to add. With the number of the newest, it amends that one. */
struct history_entry {
    struct history_head head;
    uint64_t follows; /* Any generation after this one was never served, and is taken back. */
    int64_t time_ms;
    const char *cause;
    size_t asset_count;
    size_t error_count;
    const struct delta *delta; /* From `follows`, and reduced. */
    struct value_change (*explain)(void *context, struct text folded_address);
    void *context;
    const char *ledger_id;
    lost_number_list lost_numbers;
    bool is_rollback;
    bool must_outlast_power; /* Otherwise it only outlasts the process, until history_sync. */
};

bool history_write(struct history *history, const struct history_entry *entry, struct error *error);
/* Takes back every generation after this one. */
bool history_take_back(struct history *history, uint64_t generation, struct error *error);

/* Whether so much has been written since the last sync that one is due. */
bool history_needs_sync(const struct history *history);
bool history_sync(struct history *history, struct error *error);

struct history_bounds {
    int64_t oldest_ms; /* A generation that ended before this goes. */
    size_t bytes;
};

/* Drops the oldest generations, but never the newest, a named one, or that of a rollback. */
bool history_prune(struct history *history, struct history_bounds bounds, size_t *bytes_left,
                   struct error *error);

/* Generation 0 takes the name away. `former` is set to the generation that had it, or 0. */
bool history_name(struct history *history, struct text name, uint64_t generation, uint64_t *former,
                  struct error *error);
