/* The tokens of a .ui file, one at a time. After a fault that leaves the rest in doubt, every token
 * is the end. */
#pragma once

#include "codecs/game/document.h"

enum {
    MAX_NAME_BYTES = 255
};

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_HASH, /* An id or a colour: only its place tells which. */
    TOKEN_AT,
    TOKEN_DOLLAR,
    TOKEN_KEY,
    TOKEN_SIGN,
};

struct token {
    enum token_kind kind;
    struct text written;
    struct text text; /* Without its quotes, or the sign in front. */
    struct position position;
};

struct tokens {
    struct document *document;
    struct token token;       /* The one in hand. */
    struct position last_end; /* Of the one before it. */
    bool has_failed;
    struct text rest;
    struct position position;    /* Of `rest`. */
    struct position long_string; /* The first that spans lines, or zero. */
};

void tokens_start(struct tokens *tokens, struct document *document, struct text text);
/* Returns the one that was in hand. */
struct token tokens_take(struct tokens *tokens);
bool tokens_at(const struct tokens *tokens, const char *sign);
/* Takes the sign if it is in hand. */
bool tokens_accept(struct tokens *tokens, const char *sign);

/* Reports a fault after which reading can go on. */
void tokens_report(struct tokens *tokens, enum severity severity, struct position position,
                   const char *format, ...) PRINTF_LIKE(4, 5);
/* Reports one after which it cannot. */
void tokens_fail(struct tokens *tokens, struct position position, const char *format, ...)
    PRINTF_LIKE(3, 4);
void tokens_stop_at_limit(struct tokens *tokens, int limit, const char *unit);
