/* Files that no store takes, and of which the highest pack's replaces the others whole: those under
 * Common/ by their path, and NPC roles by their key. */
#pragma once

#include "packs/common.h"

struct file_copy {
    const struct pack_info *info;
    const struct pack *pack;
    const struct node *node;
    char *path; /* Inside the pack. */
};

struct file_copies {
    struct item item;
    char *address;                 /* Common/Icons/Tin.png, or NPCRole:Moth. */
    LIST(struct file_copy) copies; /* Lowest first. */
};

/* Holds a reference to each, and borrows from the inventory and the order. */
typedef LIST(struct file_copies *) file_copies_list;

/* Those that there are several of, in order of address. */
void file_copies_find(file_copies_list *out, const struct inventory *inventory,
                      const struct pack_order *packs);

/* Within one run, the same for copies with the same bytes, and for roles with the same meaning.
 * False if the file cannot be read. */
bool file_copy_digest(struct common_reader *reader, const struct file_copy *copy, uint64_t *digest);
