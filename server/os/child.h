/* A second copy of this program, and the channel between the two. Its end takes with it whatever it
 * has started. */
#pragma once

#include "codecs/base/buffer.h"

/* The child's one argument. */
#define CHILD_FLAG "--decoding-process"

/* On Windows, the numbers below are handles, all of which fit in an int. */
struct channel {
    int socket;
    int cancel;           /* Waits end when this is cancelled. -1 for none. */
    uint64_t deadline_ms; /* Likewise, by clock_ms. 0 for none. */
};

/* Both block, and return 0, ETIMEDOUT, ECANCELED, or EPIPE for any other failure. */
int channel_send(const struct channel *channel, struct text bytes);
/* Until `in` holds at least `length` bytes. */
int channel_receive(const struct channel *channel, struct buffer *in, size_t length);

/* One switch for the waits of many channels. Any thread may throw it. */
int cancel_new(void);
void cancel_all_waits(int cancel);
void cancel_free(int cancel);

struct child {
    int process; /* 0 while there is none. */
    int job;     /* Only on Windows: it, and what it has started. */
    struct channel channel;
};

/* Returns 0 or an errno. */
int child_start(struct child *child);
/* False if it has ended, or has sent something that nobody asked for. */
bool child_is_idle(const struct child *child);

struct child_ending {
    bool has_aborted;
    const char *signal_name; /* Such as "SEGV". NULL if it has exited. */
};

/* Kills it, unless it has ended or there is none. */
struct child_ending child_end(struct child *child);

/* For the child itself. */

/* It dies with its parent, leaves no core file, and gives way to other processes. */
struct channel child_begin(const char *name);
/* With `is_for_good`, neither it nor a program that it runs can raise the limit again. */
void child_limit_memory(size_t bytes, bool is_for_good);
