/* A command, and one call of it. The table in table.c is the only list of them: dispatch, COMMAND
 * and the reference page all read it. */
#pragma once

#include "server/commands/session.h"
#include "server/net/reply.h"
#include "store/build/change_set.h"

/* What was found out about a request while it waited in a pipeline. Either may be NULL. */
struct prefetched {
    const struct command *command; /* One whose name is a single word. */
    const struct lookup *lookup;   /* In the call's registry. */
};

struct call {
    const struct command *command;
    const struct text *arguments; /* After the command's name. */
    size_t count;
    struct reply reply;
    const struct registry *registry;
    const struct config *config;
    const struct permissions *permissions; /* NULL unless its token is confined. */
    const char *ledger_id;
    struct ids *ids;
    const struct universe *universe;  /* Off the loop, only for its room. */
    struct world *world;              /* For a call that has entered one. */
    const struct change_set *changes; /* For a call that waited for a reload. */
    void *subject;                    /* Something shared, for a handler that runs off the loop. */
    struct buffer *scratch;
    struct prefetched prefetched;
    const atomic_bool *is_abandoned; /* Off the loop: set once nobody waits for the reply. */
    /* These two are NULL off the loop. */
    struct services *services;
    struct session *session;
};

typedef void command_handler(struct call *call);

enum command_flag {
    COMMAND_WHILE_SUBSCRIBED = 1 << 0, /* RESP2 cannot tell other replies from messages. */
    COMMAND_NEVER_QUEUED = 1 << 1,
    COMMAND_NOT_IN_MULTI = 1 << 2,
    /* The arguments that a client's cache keeps the reply under. */
    COMMAND_READS_FIRST = 1 << 3,
    COMMAND_READS_ALL = 1 << 4,
    /* It changes how the connection itself behaves, so HTTP has no use for it. */
    COMMAND_NEEDS_SOCKET = 1 << 5,
    /* It goes through its arguments on the loop, so it takes only so many. */
    COMMAND_SHORT_LIST = 1 << 6,
    /* With COMMAND_READS_ALL: its last argument is no address. */
    COMMAND_ENDS_WITH_PATH = 1 << 7,
};

/* Returns false after replying with an error. */
typedef bool access_rule(struct call *call);

/* Who may send a command. Neither member has a default: tests/server/test_commands.c fails for a
 * row that leaves one out. */
struct access {
    enum {
        FOR_ANYONE = 1, /* Even before AUTH. */
        FOR_READERS,
        FOR_WRITERS, /* Over TCP, that takes a token. */
    } level;
    access_rule *confined; /* What more a confined token must pass. */
};

struct command {
    const char *name;  /* Two words for a subcommand. */
    const char *usage; /* "address [path...]". Dispatch counts the arguments by it. */
    command_handler *run;
    const char *group;
    struct access access;
    const char *summary;
    unsigned flags;
    /* If it says so, the call runs on another thread, with nothing but the registry. */
    bool (*is_slow)(struct call *call);
};

/* How many of its first arguments are the addresses of a lookup. */
static inline size_t call_address_count(const struct call *call)
{
    unsigned flags = call->command->flags;
    return flags & COMMAND_READS_ALL ? call->count - ((flags & COMMAND_ENDS_WITH_PATH) != 0)
                                     : (flags & COMMAND_READS_FIRST) != 0;
}

extern const struct command commands[];
extern const size_t command_count;

/* NULL for an unknown one. `words` is how many arguments its name takes. */
const struct command *command_find(const struct text *arguments, size_t count, size_t *words);
bool command_has_subcommands(struct text name);

struct arity {
    size_t least;
    size_t most;
};

struct arity command_arity(const struct command *command);

/* Every command, as Markdown. */
void commands_write_help(struct buffer *out);

/* An integer argument. Otherwise replies with an error. */
bool call_integer(struct call *call, struct text text, int64_t *out);
bool call_milliseconds(struct call *call, struct text text, int64_t *out);
/* Replies with the error, and clears it. Returns false. */
bool call_fail(struct call *call, struct error *error);
/* Replies with a syntax error that shows the usage of the command. Returns false. */
bool call_fail_usage(struct call *call);
/* The bytes of all its arguments. */
size_t call_bytes(const struct call *call);
