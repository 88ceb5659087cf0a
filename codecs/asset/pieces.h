/* The members and elements that a patch touches, on their way to its result. What it does not
 * touch is copied in runs, so a small patch of a large value costs little more than the copy. */
#pragma once

#include "codecs/base/table.h"
#include "codecs/json/outline.h"

struct piece {
    struct item item;    /* By name, for a member. */
    struct text value;   /* None once it is deleted. */
    struct text was;     /* A member as it stands in the old object, name and all. None if new. */
    struct buffer owned; /* Behind the value, once it has changed. */
};

typedef LIST(struct piece *) piece_list;

/* One element, or a run of them with their commas. */
struct piece *pieces_add(piece_list *pieces, struct text value);
void pieces_put_elements(struct buffer *out, const piece_list *pieces);
/* Deletes each that equals an earlier one, or an element of `old`. */
void pieces_drop_present(piece_list *added, const piece_list *old);

/* The members of an object that a patch names. */
struct member_pieces {
    struct text old;
    piece_list named; /* In the order of the patch. */
    piece_list found; /* In the order of the old object. */
    struct table by_name;
};

void member_pieces_name(struct member_pieces *members, struct text name);
/* Gives those that are named their values. `old` may be any value, or none. */
void member_pieces_read(struct member_pieces *members, const json_outline *outline,
                        struct text old);
struct piece *member_pieces_find(const struct member_pieces *members, struct text name);
/* The whole object, with its new members last. */
void member_pieces_write(struct buffer *out, const struct member_pieces *members);
void member_pieces_clear(struct member_pieces *members);

/* Finds elements by the value of one member. It notes those that it passes, so searches by the
 * same member read the array once between them. */
struct piece_finder {
    const piece_list *pieces;
    struct text field;
    size_t passed;
    struct table by_hash;
};

/* The first whose `field` is equivalent to `wanted`, or NULL. Adds what it reads to `bytes`. */
struct piece *piece_finder_find(struct piece_finder *finder, struct text field, struct text wanted,
                                size_t *bytes);
/* Also for when an element's `field` may have changed. */
void piece_finder_clear(struct piece_finder *finder);
