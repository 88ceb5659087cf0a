/* The commands that take the mirror from one generation to another, and the names of its keys.
 *
 *     block:stone           the value        block#table          a hash from index to key
 *     block#12              the value        block#placeholders   a set of indexes
 *     block@Type=Rock       a set of keys
 *     assetd                a hash that says whose mirror it is, and of which generation
 *     assetd/keys           a set of all those that were written, since only they may be deleted
 *
 * A name here is without the prefix. */
#pragma once

#include "server/mirror/link.h"
#include "store/build/change_set.h"
#include "store/registry.h"

#define HEAD_NAME TEXT("assetd")
#define KEYS_NAME TEXT("assetd/keys")
#define TABLE_SUFFIX TEXT("table")
#define PLACEHOLDERS_SUFFIX TEXT("placeholders")

/* Members for one command, which is written once there are many. */
struct chunk {
    struct buffer members;
    size_t count;
};

struct plan_part {
    size_t end;
    size_t command_count;
};

struct plan {
    struct text prefix;
    struct buffer commands;
    LIST(struct plan_part) parts; /* The engine's replies are read after each. */
    struct chunk listed;
    struct buffer key;
    struct buffer name;
};

void plan_clear(struct plan *plan);
/* These are borrowed until the next call of the same function. */
struct text plan_redis_key(struct plan *plan, struct text name);
struct text plan_name(struct plan *plan, const struct store *store, char mark, struct text rest);

/* `verb` on a key, with up to two arguments. */
void plan_add(struct plan *plan, const char *verb, struct text name, struct text first,
              struct text second);
void plan_publish(struct plan *plan, struct text channel, struct text message);
/* A member, or with a value a field. The chunk must be ended with the same verb and name. */
void plan_add_member(struct plan *plan, struct chunk *chunk, const char *verb, struct text name,
                     struct text member, struct text value);
void plan_end_members(struct plan *plan, struct chunk *chunk, const char *verb, struct text name);

/* A key enters the manifest when it is first written, and leaves it when it is deleted. */
void plan_list(struct plan *plan, struct text name);
void plan_delete(struct plan *plan, struct text name);

/* As one transaction. It fails if a key that is watched has changed. */
bool plan_run(struct plan *plan, redisContext *link, struct error *error);
/* One command after another, for an engine that is too full to queue any. */
bool plan_run_singly(const struct plan *plan, redisContext *link, struct error *error);

struct digits {
    char text[12];
};

struct digits digits_of(uint32_t index);

/* update.c. The rules must be the same on both sides of the commit. */
void update_plan(struct plan *plan, const struct change_set *changes);

/* reconcile.c */

/* What would free memory on the way to a generation. An engine that is full still takes it. */
struct savings {
    struct plan gone;   /* Deletes content that the generation does not have. */
    struct plan shrunk; /* Deletes values that it has, but shorter. */
    size_t shrunk_bytes;
};

struct reconciling {
    redisContext *link;
    const struct registry *registry;
    /* For a mirror that another run has written: each of its numbers must mean what it does here.
     */
    bool checks_numbers;
    bool numbers_differ;     /* Set, with the error, if that is why it failed. */
    struct savings *savings; /* To be filled, or NULL. */
};

bool reconcile_plan(struct plan *plan, struct reconciling *reconciling, struct error *error);
