/* In a patch, the end of a member's name says what to do: "Drops+" appends to Drops. */
#pragma once

#include "codecs/base/text.h"

enum patch_operator {
    PATCH_SET,
    PATCH_APPEND,
    PATCH_PREPEND,
    PATCH_APPEND_ALL,
    PATCH_PREPEND_ALL,
    PATCH_DEFAULT,
    PATCH_BY_POSITION,
};

/* Takes the operator off the name. */
static inline enum patch_operator patch_take_operator(struct text *name)
{
    static const struct {
        const char *mark;
        enum patch_operator meaning;
    } marks[] = { { "++", PATCH_APPEND_ALL }, { "--", PATCH_PREPEND_ALL },
                  { "+", PATCH_APPEND },      { "-", PATCH_PREPEND },
                  { "?", PATCH_DEFAULT },     { "~", PATCH_BY_POSITION } };
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (text_ends_in(*name, marks[i].mark)) {
            name->length -= strlen(marks[i].mark);
            return marks[i].meaning;
        }
    }
    return PATCH_SET;
}

/* {"$Set": value} stands for exactly that value, with no merging and no operators in it. */
#define PATCH_EXACT TEXT("$Set")
