/* A connection that never blocks, and makes itself again when it is lost. Its owner calls link_step
 * whenever the descriptor is readable, until there is LINK_NOTHING to do.
 *
 * The descriptor is an epoll instance that watches the present socket, a timer and a flag, so it
 * stays the same while sockets come and go. */
#pragma once

#include "connection.h"

enum link_event {
    LINK_NOTHING,
    LINK_OPENED, /* There is a new socket, and any token has been accepted. Send a command. */
    LINK_REPLY,
    LINK_QUIET, /* Nothing has come for the timeout, and nothing was asked. Send a command. */
    LINK_LOST,  /* `failure` says why. An error reply is a loss too. */
};

struct link {
    struct endpoint endpoint;
    struct addrinfo *places;      /* Of a TCP host, looked up once, since that blocks. */
    const struct addrinfo *place; /* The one to try. */
    int descriptor;
    int timer;
    int flag;
    bool is_flagged;

    int socket; /* -1 between attempts. */
    enum {
        LINK_RESTING,
        LINK_CONNECTING,
        LINK_AUTHENTICATING,
        LINK_OPEN
    } stage;
    uint32_t watched;
    redisReader *reader;
    char *request; /* Until all of it is sent. */
    size_t request_length;
    size_t request_sent;
    bool awaits_reply;
    int64_t deadline_ms; /* Of the rest, of the reply, or of the quiet. */
    int64_t rest_ms;     /* After the next failure. */
    struct assetd_error failure;
};

/* It is to be cleared after a failure too. It connects in its first step. */
bool link_init(struct link *link, struct assetd_options options, struct assetd_error *error);
void link_clear(struct link *link);
/* Finds a TCP host, which blocks. Until that has succeeded, each attempt to connect does it. */
bool link_look_up(struct link *link, struct assetd_error *error);

/* With LINK_REPLY, `reply` is the caller's to freeReplyObject. Without `may_read`, it gives only
 * the replies that have left the socket, and the descriptor tells of the others. */
enum link_event link_step(struct link *link, bool may_read, redisReply **reply);
/* One at a time. Returns false if the link is lost for it. */
bool link_send(struct link *link, struct command command);
/* How long to ask the daemon to wait for a change. Its answer then shows that it still lives. */
unsigned link_wait_ms(const struct link *link);
/* Makes `failure` a PROTOCOL error, and returns false. */
bool link_refuse(struct link *link, const char *reason);
/* Makes `failure` UNSUPPORTED, if it says that the command is unknown. */
void link_explain_old_daemon(struct link *link, const char *feature);
/* Gives up the socket, for the reason that is in `failure`. */
void link_drop(struct link *link);
/* The daemon has served it, so after the next loss it tries again soon. */
void link_reset_rest(struct link *link);
/* If it is resting, it tries again in its next step. */
void link_hurry(struct link *link);
/* Keeps the descriptor readable, for work that the owner has left. */
void link_flag(struct link *link, bool is_flagged);
