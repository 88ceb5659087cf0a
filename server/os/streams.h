/* Standard input and output, for a protocol. They may be pipes, sockets or plain files, so each is
 * used from a thread that may wait. */
#pragma once

#include "codecs/base/text.h"

struct streams;

/* From then on, whatever else is printed goes to standard error. */
struct streams *streams_open(void);
/* 0 at the end, after an error, and once stopped. */
size_t streams_read(const struct streams *streams, char *room, size_t size);
/* Writes a start of the text, and returns its length. 0 if nobody reads, and once stopped. */
size_t streams_write(const struct streams *streams, struct text text);
/* Ends each wait, now and later. */
void streams_stop(const struct streams *streams);
void streams_close(struct streams *streams);
