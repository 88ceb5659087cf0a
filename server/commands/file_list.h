/* FILE.LIST, and the messages of the channel `files`. Both have a revision, such as
 * 9f2c41d07be3-f4: the id of this run, and how many of those messages there have been. */
#pragma once

#include "server/commands/command.h"
#include "server/media/file_feed.h"

/* In search.c, with the other commands that give pages. Otherwise replies with an error. */
bool file_list_read_request(struct call *call, struct file_page *out);

/* A file_change_callback. */
void files_announce(void *services, struct text changes);
/* The message for one who may have missed some. */
void files_write_resync(struct buffer *json, const struct services *services);
