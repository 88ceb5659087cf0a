/* A name as a snapshot has it, built on the stack: "Block", ":" and "Straße" give "block:strasse".
 * It folds as codecs/base/fold.h does. */
#pragma once

#include "codecs/base/fold_unicode.h"
#include "codecs/base/word.h"

enum {
    /* For the address of any key in ASCII. */
    NAME_ROOM = LONGEST_UNICODE_NAME + 1024
};

struct folded_name {
    char *data; /* In `room`, unless it has outgrown that. */
    size_t length;
    char room[NAME_ROOM + WORD_BYTES];
};

/* Not an initialiser, which would fill all of the room. */
static inline void name_init(struct folded_name *name)
{
    name->data = name->room;
    name->length = 0;
}

static inline struct text name_text(const struct folded_name *name)
{
    return (struct text){ name->data, name->length };
}

void name_clear(struct folded_name *name);

/* Both return false if there is no memory. */
bool name_add(struct folded_name *name, struct text text);
bool name_add_folded(struct folded_name *name, struct text text);

/* Returns whether it is all ASCII. It writes whole words, so up to eight bytes too many. Those do
 * not overlap, or reading them back would wait until the lookups before this one have ended. */
static inline bool lower_ascii(char *out, struct text text)
{
    uint64_t seen = 0;
    uint64_t last = 0;
    size_t left = text.length % WORD_BYTES;
    size_t whole = text.length - left;
    for (size_t at = 0; at < whole; at += WORD_BYTES) {
        uint64_t word = word_at(text.data + at);
        seen |= word;
        word_store(out + at, word_ascii_lower(word));
    }
    if (whole)
        last = word_at(text_end(text) - WORD_BYTES) >> 8 >> 8 * (WORD_BYTES - 1 - left);
    else
        while (left--)
            last = last << 8 | (uint8_t)text.data[left];
    word_store(out + whole, word_ascii_lower(last));
    return !word_marks_beyond_ascii(seen | last);
}
