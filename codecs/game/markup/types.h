/* What the client's markup has: elements, objects and enums, and the members of each.
 *
 *     the element Label     has Style, of the type LabelStyle
 *     the object LabelStyle has Alignment, of the type LabelAlignment
 *     the enum LabelAlignment has Start, Center and End */
#pragma once

#include "codecs/base/text.h"

enum markup_class {
    CLASS_ELEMENT,
    CLASS_OBJECT,
    CLASS_ENUM,
};

struct markup_type {
    const char *name;
    const char *members; /* Words, with a space after each. Except in an enum, each is Name:Type. */
    enum markup_class class;
    bool has_children;
};

struct markup_member {
    struct text name;
    struct text type; /* Of the table, or one that markup_table.c lists. T[] is an array of T. */
};

/* Ends in a row without a name. */
extern const struct markup_type markup_types[];
/* Its members are those of every element. */
extern const struct markup_type markup_any_element;

/* NULL for an unknown name. */
const struct markup_type *markup_type_find(enum markup_class class, struct text name);

/* Takes the next member off a type's `members`. False at their end. */
bool markup_take_member(struct text *members, struct markup_member *out);
/* Its name is none if the type has no such member of its own. */
struct markup_member markup_member_find(const struct markup_type *type, struct text name);
