/* Numbers and texts, one after another, for what is stored and only read back by a program. A text
 * may hold any bytes, and the reader must know the order.
 *
 * A number is written in groups of seven bits, the lowest first. A text is the number of its length
 * plus one, and then its bytes. No text at all is the number 0. */
#pragma once

#include "codecs/base/buffer.h"

void record_put_number(struct buffer *record, uint64_t number);
void record_put_text(struct buffer *record, struct text text);

static inline void record_put_string(struct buffer *record, const char *string)
{
    record_put_text(record, text_of(string));
}

/* Once it is broken, it gives only zeros and no texts. */
struct record {
    struct text rest;
    bool is_broken;
};

/* One above `most` breaks the record. */
uint64_t record_take_number(struct record *record, uint64_t most);
struct text record_take_text(struct record *record);
/* For the caller to free. NULL for no text. */
char *record_take_string(struct record *record);
/* The same, but where there is none, the record breaks and the string is empty. */
char *record_need_string(struct record *record);

static inline bool record_take_bool(struct record *record)
{
    return record_take_number(record, 1);
}

static inline bool record_goes_on(const struct record *record)
{
    return !record->is_broken && record->rest.length;
}
