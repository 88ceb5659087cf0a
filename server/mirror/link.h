/* A blocking connection to the engine, through hiredis. It belongs to one thread. After any
 * failure it is to be closed. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "config/publish_setting.h"

#include <hiredis/hiredis.h>

/* Nothing has been sent yet, so that the caller can first note the socket. */
redisContext *link_connect(const struct publish_target *target, struct error *error);
bool link_log_in(redisContext *link, const struct publish_target *target, struct error *error);

/* Queues a command. It goes out when a reply is read. */
void link_send(redisContext *link, const struct text *words, size_t count);
#define LINK_SEND(link, ...)                              \
    link_send(link, (const struct text[]){ __VA_ARGS__ }, \
              COUNT_OF(((const struct text[]){ __VA_ARGS__ })))

/* For the caller to free. NULL if the connection has failed, or the reply is an error. WRONGTYPE
 * alone is returned. */
redisReply *link_read(redisContext *link, struct error *error);
/* Reads so many replies, none of which may be an error. */
bool link_expect(redisContext *link, size_t count, struct error *error);

/* Sets the error from a reply that is one. Returns false. */
bool link_fail_with(const redisReply *refusal, struct error *error);
bool link_is_out_of_memory(const struct error *error);
/* By how much the engine is over its maxmemory, or INT64_MAX if it does not say. */
int64_t link_excess_bytes(redisContext *link);

/* None unless it is a string. */
static inline struct text reply_as_text(const redisReply *reply)
{
    return reply->type == REDIS_REPLY_STRING ? (struct text){ reply->str, reply->len } : NO_TEXT;
}
