/* The commands of one request to /v1/commands, as words. Reading a body needs no loop, and a list
 * of any size is freed at once. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/json/path.h"

struct posted {
    struct buffer bytes;
    text_list words;   /* Until posted_close, they have only their lengths. */
    LIST(size_t) ends; /* For each command, the number of words up to its end. */
    bool is_transaction;
    size_t max_nesting;
    char *complaint; /* About the body. */
    size_t next;     /* The command to check or to run. */
};

void posted_add_word(struct posted *posted, struct text word);
/* Adds the elements of a JSON array, or makes a command of each element of an array of arrays. */
void posted_read(struct posted *posted, struct text body);
/* After the last word. */
void posted_close(struct posted *posted);

/* Borrowed. */
text_list posted_command(const struct posted *posted, size_t number);
size_t posted_bytes(const struct posted *posted);
void posted_clear(struct posted *posted);
