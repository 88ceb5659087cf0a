/* The packs as a build knows them: their names and ranks, but not their files. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/table.h"

#define BUILTIN_PACK "builtin"

struct pack_info {
    struct item item;            /* By name. */
    size_t rank;                 /* From 1, and a higher pack wins. Built-ins rank 0. */
    char *path;                  /* NULL for a pack in memory. */
    char *version;               /* NULL if the manifest gives none. */
    const struct blob *manifest; /* The JSON of its last good one, or NULL. */
    bool has_manifest;
    bool is_mod; /* Its place comes from the manifests, as it would in the game. */
    bool is_archive;
    bool is_writable;
    bool is_stale;         /* It cannot be read now, and what it last held is served. */
    bool lacks_dependency; /* One is absent, or of another version than it asks for. */
    bool is_transient;     /* It is on disk, but was added only until the daemon ends. */
    bool is_recalled;      /* Only the history knows its path, so nothing is read from there. */
};

struct pack_order {
    struct shared shared;
    struct table by_name;
    LIST(struct pack_info *) packs; /* Lowest first. */
    string_list
        also_present; /* Patterns of names: mods that are only code, and parts of the game. */
};

struct pack_order *pack_order_new(void);
/* Adds a pack on top, for the caller to describe. */
struct pack_info *pack_order_add(struct pack_order *order, const char *name, const char *path);
/* Shares the packs on disk of another order, which are its lowest. */
struct pack_order *pack_order_new_from_disk(const struct pack_order *other);
/* NULL for an unknown pack, and for built-ins. */
const struct pack_info *pack_order_find(const struct pack_order *order, struct text name);
/* Zero for an unknown pack, and for built-ins. */
size_t pack_rank(const struct pack_order *order, const struct blob *name);
/* Of a pack on disk: the part of a file's shown path that is inside it, or NULL. */
const char *pack_inner_path(const struct pack_info *pack, const char *shown);
/* The reverse, for the caller to free. */
char *pack_shown_path(struct text pack_path, struct text inner);
bool packs_equal(const struct pack_info *a, const struct pack_info *b);
bool pack_orders_equal(const struct pack_order *a, const struct pack_order *b);
/* The members `added`, `removed`, `changed` and `order` of a JSON object. */
void pack_orders_put_changes(struct buffer *json, const struct pack_order *before,
                             const struct pack_order *after);
