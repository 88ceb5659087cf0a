/* A .ui file, as a tree. Nothing in it is resolved, since that depends on other files.
 *
 *     $C = "../Common.ui";                      an import, whose child is a string
 *     @Wide = (Width: 300);                     a define, whose child is an object with one field
 *     $C.@Button #Buy { Anchor: @Wide; }        an instance, whose child is a property
 */
#pragma once

#include "codecs/base/problem.h"
#include "codecs/base/table.h"

enum markup_kind {
    /* These have a body: their children are defines, properties, elements and inserts. */
    MARKUP_ROOT,
    MARKUP_ELEMENT,
    MARKUP_INSTANCE, /* Of the template that `alias` and `text` name. */
    MARKUP_INSERT,   /* #Id { }, which adds to an element of a template. */

    /* These have one child, their value. */
    MARKUP_IMPORT,
    MARKUP_DEFINE,
    MARKUP_PROPERTY, /* Also a field of an object. */
    MARKUP_SPREAD,

    MARKUP_STRING, /* Its text is what stands between the quotes. */
    MARKUP_NUMBER,
    MARKUP_COLOR,
    MARKUP_WORD,
    MARKUP_KEY,
    MARKUP_REFERENCE,  /* Its children are words: the fields in @Style.Default.Background. */
    MARKUP_OBJECT,     /* Its text is the name of its type, or empty. */
    MARKUP_ARRAY,      /* Its children are the elements. */
    MARKUP_SUM,        /* Its children are the operands, as for the next two. Only + is used. */
    MARKUP_ARITHMETIC, /* Another of - * / is used. */
    MARKUP_CONDITION,  /* A comparison or a logical operator is used. */
};

struct markup_node {
    enum markup_kind kind;
    uint32_t number; /* Its index in `nodes`. */
    struct position position;
    struct text text;  /* A name is without its sign. */
    struct text alias; /* The C of $C.@Button, or none. */
    struct text id;
    struct markup_node *first;
    struct markup_node *next;
};

/* The content of a document that could be parsed to its end. */
struct markup {
    struct shared shared;
    struct blob *source;
    const struct markup_node *root;
    LIST(struct markup_node *) nodes;
    struct table named; /* For markup_find. */
};

/* The last import, define or property of that name among the children, or NULL. */
const struct markup_node *markup_find(const struct markup *markup, const struct markup_node *parent,
                                      enum markup_kind kind, struct text name);
