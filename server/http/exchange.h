/* The HTTP side of a connection. It reads one request at a time, turns it into commands of the
 * usual table, and wraps what they reply. */
#pragma once

#include "server/commands/media_bytes.h"
#include "server/http/posted.h"
#include "server/http/request.h"
#include "server/net/client.h"

enum exchange_stage {
    EXCHANGE_READING,
    EXCHANGE_POSTPONED, /* Until the first commit. */
    EXCHANGE_ASKING,    /* Its commands are running. */
    EXCHANGE_WORKING,   /* On another thread. */
    EXCHANGE_SENDING,   /* A body that is too large to be queued at once. */
    EXCHANGE_STREAMING, /* Events, until the connection ends. */
};

#define ETAG_BYTES 40

/* What the replies come to. */
struct answer {
    char mark;        /* That of the reply. */
    struct text body; /* Part of the replies, or all of `json`. */
    struct buffer json;
    char etag[ETAG_BYTES];
};

struct exchange {
    struct client *client;
    struct session session;
    struct http_request request;
    enum exchange_stage stage;
    bool has_token;
    struct posted posted;
    struct buffer replies;
    struct answer answer;
    uv_work_t job;
    void (*work)(struct exchange *exchange);
    void (*conclude)(struct exchange *exchange); /* Responds, once the replies are there. */
    struct lent_file *file;
    struct text unsent; /* Part of the file, or of the answer. */

    uint64_t last_progress_ms;
    size_t queued_at_sweep;
    size_t body_at_progress;
};

/* Its context is the struct services. */
extern const struct protocol http_protocol;

/* Starts a command. */
void exchange_ask(struct exchange *exchange, const struct text *words, size_t count,
                  void (*conclude)(struct exchange *exchange));

/* Runs `work`, and then `conclude`. If so many bytes are much, `work` runs off the loop. It may
 * read the request and the replies, and write `posted` and the answer. */
void exchange_work(struct exchange *exchange, size_t bytes, void (*work)(struct exchange *exchange),
                   void (*conclude)(struct exchange *exchange));

/* events.c. `pushes` are in PROTOCOL_HTTP. */
void events_send(struct exchange *exchange, struct text pushes);

/* guard.c. Sets the session's rights for this request alone. Otherwise responds with an error. */
bool guard_admit(struct exchange *exchange);
/* The same at the end of a long poll, whose answer is newer than the rights that it began with. */
bool guard_admit_again(struct exchange *exchange);
