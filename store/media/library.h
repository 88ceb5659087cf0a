/* The media that have handles. An asset stays while it has a use: a client's hold, a batch or
 * model that holds it, a load under way, or a use of one of its sub-assets. Without one it is idle,
 * and may be collected. All of it belongs to one thread, and has no clock: `now` is given.
 *
 * A handle is a slot in its high 32 bits and a serial number in its low ones. */
#pragma once

#include "codecs/media/product.h"

#define NO_DESCRIPTOR UINT32_MAX

enum media_state {
    MEDIA_UNLOADED,
    MEDIA_REQUESTED,
    MEDIA_LOADED,
    MEDIA_FAILED,
};

typedef LIST(struct media_asset *) media_asset_list;

/* What one reading of a file found. */
struct media_origin {
    struct shared shared;
    char *pack; /* NULL for bytes that are in no pack. */
    bool is_missing;
    size_t size;
    char sha256[65];
    char digest[65];    /* Of that file and all others that were read for it. */
    string_list inputs; /* Their paths, even of those that are missing. */
};

struct media_origin *media_origin_new(void);

struct media_asset {
    struct item item; /* By full name: its variant, a line break, and its path. */
    uint64_t handle;
    const char *path;
    enum media_type type;
    enum media_state state;
    enum media_depth depth;
    char *importer; /* NULL for the one that its extension has. */
    char *error;    /* Also of a loaded asset, whose last reload failed. */
    uint32_t revision;
    uint32_t descriptor;
    const struct media_part *content;  /* NULL unless it is loaded. */
    const struct media_origin *origin; /* Of the last reading, good or not. */
    const struct blob *stored;         /* What a fileless asset is made of, or an alloc's value. */
    const struct blob *traits;         /* Of an alloc: its type, token and path, as JSON. */

    size_t hold_count; /* Those of its uses that are clients'. */
    size_t uses;
    struct media_asset *parent;
    media_asset_list sub_assets;
    media_asset_list textures; /* Files that it names. It uses these, and its members. */
    media_asset_list members;  /* Of a batch, or else tied to it. */
    size_t members_finished;   /* At least the first so many are. */
    struct table member_set;
    bool awaits_textures; /* Those of the models in this batch. */
    char *maker;          /* Of a batch. */
    bool is_guarded;      /* It has been held for a client that may write. */

    struct media_job *job; /* The one whose result counts, or NULL. */
    uint64_t idle_since;
    struct media_asset *older, *newer;
};

/* Former contents and origins. */
typedef LIST(const void *) retired_list;

struct library {
    struct table by_full_name;
    struct table by_input; /* Sets of assets, by the path of a file that they were read from. */
    media_asset_list slots;
    LIST(uint32_t) free_slots;
    uint32_t serial; /* The last given out. It starts anywhere, so each run has its own. */
    LIST(uint64_t) descriptors; /* A bit for each that is taken. */
    size_t bytes;
    retired_list retired; /* For the owner to free where that delays nobody. */
    struct media_asset *oldest_idle, *newest_idle;
};

void library_clear(struct library *library);

/* Results are borrowed, and NULL where there is none. */
struct media_asset *library_at(const struct library *library, uint64_t handle);
struct media_asset *library_find(const struct library *library, struct text full_name);

/* Unloaded, and to be used at once unless it has a parent. */
struct media_asset *library_add(struct library *library, struct text full_name,
                                struct media_asset *parent);
struct media_asset *library_find_sub_asset(const struct library *library,
                                           const struct media_asset *parent, struct text name);
struct media_asset *library_add_sub_asset(struct library *library, struct media_asset *parent,
                                          struct text name);

void library_use(struct library *library, struct media_asset *asset);
void library_end_use(struct library *library, struct media_asset *asset, uint64_t now);
/* Ends the use of each, and clears the list. */
void library_let_go(struct library *library, media_asset_list *held, uint64_t now);
/* Makes it a member, unless it is one. */
void library_hold(struct library *library, struct media_asset *holder, struct media_asset *member);

/* Each adds a reference, and accepts NULL. A texture has a descriptor while it has content. */
void library_set_content(struct library *library, struct media_asset *asset,
                         const struct media_part *content);
void library_set_origin(struct library *library, struct media_asset *asset,
                        const struct media_origin *origin);
void library_set_stored(struct library *library, struct media_asset *asset,
                        const struct blob *stored);

/* Frees an idle asset with its sub-assets. What only it held becomes the next to be collected.
 * Returns how many handles went. */
size_t library_drop(struct library *library, struct media_asset *asset);

/* With all that it keeps loaded. */
void media_asset_guard(struct media_asset *asset);

/* Whether nothing more will happen to it unasked. For a batch, to any of its members. */
bool media_asset_is_settled(struct media_asset *asset);
bool media_member_is_settled(const struct media_asset *batch, struct media_asset *member);
