/* What it takes to rename a key. Nothing here touches a file.
 *
 *     Item:Door to Gate     renames  Item:Door, Block:Door and Block:*Door_States_Open
 *                           moves    Door.json and Door.patch, in each pack
 *                           edits    "Parent": "Door" in Iron_Door.json
 *                           leaves   "Opens": "Door" in an archive */
#pragma once

#include "codecs/base/text_edits.h"
#include "store/editor/names/occurrences.h"

struct renamed {
    struct item item; /* By its old name, as name_write has it. */
    struct name from;
    struct name to; /* It owns both texts. */
};

typedef LIST(const struct renamed *) renamed_list;

/* Then whatever has the old name goes on working. */
bool renamed_only_in_case(const struct renamed *renamed);

static inline bool name_is_indexed(struct name name)
{
    return name.space == NAME_ASSET && name.store->indexed;
}

struct renamed_file {
    struct item item;             /* By its file. */
    const struct pack_info *pack; /* NULL for a file in none. */
    text_edit_list edits;
    /* NULL unless it moves, which it does inside its folder. */
    const struct renamed *named_after;
    char *new_file;
};

struct renamed_file *renamed_file_new(const char *file);

enum leftover_kind {
    /* After these, something is known or likely to be wrong. */
    LEFTOVER_USE,
    LEFTOVER_PATTERN,
    LEFTOVER_UNSEARCHED,
    /* These are only worth a look. */
    LEFTOVER_LOOK_ALIKE,
    LEFTOVER_NOTE,
};

/* What the rename leaves for someone to see to. */
struct leftover {
    enum leftover_kind kind;
    char *file; /* May be NULL. */
    struct position position;
    char *message;
};

/* Starts zeroed, and borrows from the workspace. */
struct rename_plan {
    bool keeps_to_writable; /* Set first, to change no other pack. */
    renamed_list names;     /* The one asked for, then those that follow from it. */
    struct table names_by_old;
    LIST(struct renamed_file *) files; /* In the order to change them in. */
    struct table files_by_name;
    LIST(struct leftover) leftovers; /* By kind and place, each once. */
};

/* Fails, with the cause, for a name that no new name would help. */
bool rename_is_possible(const struct registry *registry, struct name name, struct error *error);
/* Whether it, or a key that follows from it, is of an indexed store. */
bool rename_has_indexes(const struct registry *registry, struct name name);
/* The asset that an inline one has its very key from, or else the name itself. Borrowed. */
struct name rename_subject(const struct registry *registry, struct name name);

bool rename_plan(struct rename_plan *plan, const struct workspace *workspace, struct name name,
                 struct text new_key, struct error *error);
void rename_plan_clear(struct rename_plan *plan);

/* Whether bytes of an unknown 8-bit encoding may have one of its old keys. */
bool rename_may_be_in(const struct rename_plan *plan, struct text bytes);

/* Call rename_sort_leftovers after the last. */
void rename_leave(struct rename_plan *plan, enum leftover_kind kind, const char *file,
                  struct position position, const char *format, ...) PRINTF_LIKE(5, 6);
void rename_sort_leftovers(struct rename_plan *plan);

/* Reads Store:Key, NPCRole:Key or Translation:Key. The name borrows from the address. */
bool rename_read_address(const struct ruleset *rules, struct text address, struct name *out,
                         struct error *error);
/* The part of a name's address before the colon. */
const char *rename_store_of(struct name name);

/* A name and the text of its address, for "%s:%s". It must have a terminator. */
#define ADDRESS_OF(name) rename_store_of(name), (name).text.data
