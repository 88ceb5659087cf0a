/* The C client of assetd. Values are jansson's, and there are three ways to take one:
 *
 *     struct assetd_ref stone = { .asset = "Block:Stone" };
 *     struct assetd_view *view = assetd_borrow(client, stone, &error);      // To read.
 *     struct assetd_edit *edit = assetd_borrow_mut(client, stone, &error);  // Refused meanwhile.
 *     json_t *mine = assetd_copy(client, stone, &error);                    // To keep.
 *
 * A function that fails returns NULL, false or 0, and fills in `error` unless that is NULL.
 * Arguments are only read during the call. A returned json_t is the caller's, to json_decref.
 * Whatever frees accepts NULL. A client and all that came from it are for one thread at a time. */
#ifndef ASSETD_H
#define ASSETD_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The code is the daemon's, such as GONE, NOPATH, INVALID, LOCKED or NOAUTH, or one of these:
 *
 *     DISCONNECTED, TIMEOUT   No answer came. A write may or may not have happened.
 *     BORROWED                It conflicts with a borrow of this client.
 *     FILE                    A snapshot or a kept view cannot be used.
 *     UNSUPPORTED             The daemon is too old.
 *     USAGE, PROTOCOL, NOMEM  A wrong argument, an unexpected reply, no memory. */
struct assetd_error {
    char code[16];
    char message[496];
};

bool assetd_error_is(const struct assetd_error *error, const char *code);

/* Clients */

struct assetd;

/* An omitted member means its default. */
struct assetd_options {
    const char *address; /* unix:PATH or tcp:HOST:PORT. By default tcp:127.0.0.1:7379. */
    const char *token;
    unsigned timeout_ms; /* For each call. By default 10,000. */
};

/* A lost connection is made again by the next call. No command is ever sent twice. */
struct assetd *assetd_connect(struct assetd_options options, struct assetd_error *error);
/* Handles and borrows may outlive this, and must still be given up. Views stay readable. */
void assetd_close(struct assetd *client);

/* Any command, as words that end with NULL. Its reply is a string, integer, array or null. Not for
 * MULTI, SUBSCRIBE and the like, which change the connection's mode. */
json_t *assetd_call(struct assetd *client, const char *const *words, struct assetd_error *error);

/* Lookups. A missing key or index is the error GONE. */

json_t *assetd_get(struct assetd *client, const char *store, const char *key,
                   struct assetd_error *error);
json_t *assetd_get_at(struct assetd *client, const char *store, uint32_t index,
                      struct assetd_error *error);
bool assetd_index_of(struct assetd *client, const char *store, const char *key, uint32_t *index,
                     struct assetd_error *error);
/* A sorted array of the keys with a tag, such as "Type=Rock". */
json_t *assetd_tagged(struct assetd *client, const char *store, const char *tag,
                      struct assetd_error *error);

/* Subscriptions. Each has a connection of its own, which it makes again when that is lost.
 *
 *     struct pollfd watched = { assetd_subscription_descriptor(changes), POLLIN };
 *     if (poll(&watched, 1, until_next_tick_ms) > 0)
 *         for (json_t *message; (message = assetd_subscription_next(changes));
 * json_decref(message)) apply(message);
 *
 * What was missed meanwhile comes first. If it is lost, a message of the type "resync" comes. */

struct assetd_subscription;

/* With every member omitted, it is each commit from now on, as the channel `assets` has it. */
struct assetd_topic {
    const char *cursor; /* The commits after this one, instead. */
    bool values; /* Messages of the type "changes" instead, with the commits and their "values". */
    /* These channels instead, ending with NULL. They have no cursor to catch up by. */
    const char *const *channels;
};

/* Waits for the daemon's first answer, and fails if that is a refusal. If the daemon is down, it
 * succeeds, and the subscription is not live yet. */
struct assetd_subscription *assetd_subscribe(struct assetd_options options,
                                             struct assetd_topic topic, struct assetd_error *error);
void assetd_unsubscribe(struct assetd_subscription *subscription);

/* Readable whenever assetd_subscription_next has work, which need not yield a message. It is the
 * same until assetd_unsubscribe closes it. Only poll it. */
int assetd_subscription_descriptor(const struct assetd_subscription *subscription);
/* The next message, or NULL if there is none now. It never waits. */
json_t *assetd_subscription_next(struct assetd_subscription *subscription);
/* Whether the daemon was answering, as of the last of those calls. If not, `error` says why. */
bool assetd_subscription_is_live(const struct assetd_subscription *subscription,
                                 struct assetd_error *error);

/* Mapped readers. Each maps a snapshot, and follows the daemon on a thread of its own.
 *
 *     assetd_reader_update(reader);  // Between two ticks.
 *     if (assetd_reader_get(reader, "Block:Stone", &stone) == ASSETD_FOUND)
 *         use(stone.json, stone.length);
 *
 * Any number of threads may at once call the functions that take a const reader. They see one
 * generation, and what they are given points into it. The others need the reader to themselves, and
 * end the life of those pointers. */

struct assetd_reader;

/* With a file and no address, it uses no daemon. With both, it returns at once if the file is good.
 * Otherwise it waits for the daemon's first answer, and fails if that is a refusal. If the daemon
 * is down, it fails for a bad file, but succeeds if `file` is NULL. */
struct assetd_reader *assetd_reader_open(struct assetd_options options, const char *file,
                                         struct assetd_error *error);
/* It does not wait for the daemon. In the child of a fork, it frees nothing. */
void assetd_reader_close(struct assetd_reader *reader);

/* Puts the newest generation that has come into use. It never waits, and with no news it makes no
 * system call. If it returns false, nothing has changed and pointers stay good. */
bool assetd_reader_update(struct assetd_reader *reader);
/* Updates until it has all that the daemon has committed by now, such as your own write. */
bool assetd_reader_sync(struct assetd_reader *reader, unsigned timeout_ms,
                        struct assetd_error *error);
/* Readable from when a generation comes, or `is_live` changes, until the next update. Only poll it.
 * Without a daemon it is -1, which poll ignores. */
int assetd_reader_descriptor(const struct assetd_reader *reader);

struct assetd_reader_status {
    /* Of what is in use. Until a daemon has answered, they are 0 and empty. */
    uint64_t generation;
    char cursor[64];
    char ledger_id[64];
    unsigned ledger_changes; /* When this goes up, the indexes that you keep mean something else. */
    bool has_snapshot;
    bool is_shared; /* It maps a file, and has no copy of its own. */

    bool is_live;                   /* The daemon is answering now. */
    struct assetd_error last_error; /* Its code is empty if there has been none. */
};

/* Unlike a lookup, it takes a lock. */
struct assetd_reader_status assetd_reader_describe(const struct assetd_reader *reader);

enum assetd_outcome {
    ASSETD_FOUND,
    ASSETD_MISSING, /* The store has no such key or index, or the key has no such tag. */
    ASSETD_UNKNOWN_STORE,
    ASSETD_NOT_INDEXED,
    ASSETD_WRONG_ADDRESS,
    ASSETD_NO_SNAPSHOT, /* Nothing is known yet, since the daemon has been down from the start. */
    ASSETD_NO_MEMORY,   /* Only a very long name needs any. */
};

#define ASSETD_NO_INDEX UINT32_MAX

/* A lookup always fills it in. A removed key is missing, but still has its key and its index. */
struct assetd_asset {
    const char *json; /* With a terminator. NULL unless it was found. */
    size_t length;
    const char *key; /* As its file spells it. */
    uint32_t index;  /* Or ASSETD_NO_INDEX. */
    bool is_placeholder;
};

/* By Block:Stone or Block#12, in any letter case. */
enum assetd_outcome assetd_reader_get(const struct assetd_reader *reader, const char *address,
                                      struct assetd_asset *asset);
enum assetd_outcome assetd_reader_get_at(const struct assetd_reader *reader, const char *store,
                                         uint32_t index, struct assetd_asset *asset);
/* A tag is such as "Type=Rock", and its case matters. */
enum assetd_outcome assetd_reader_has_tag(const struct assetd_reader *reader, const char *store,
                                          const char *tag, const char *key);

/* A place in a list of assets. It needs no freeing. */
struct assetd_listing {
    void *opaque[8];
};

/* Those with a tag, or all of the store if that is NULL, in the daemon's order. After any other
 * outcome than ASSETD_FOUND, the listing is empty. */
enum assetd_outcome assetd_reader_list(const struct assetd_reader *reader, const char *store,
                                       const char *tag, struct assetd_listing *listing);
bool assetd_listing_next(struct assetd_listing *listing, struct assetd_asset *asset);

/* Handles. Each names a media asset, a batch or a clone, and starts with a count of one. The daemon
 * keeps the thing until the last assetd_handle_unref, or until the connection is lost. */

struct assetd_handle;

enum assetd_state {
    ASSETD_STATE_UNKNOWN, /* The call failed. */
    ASSETD_STATE_UNLOADED,
    ASSETD_STATE_REQUESTED,
    ASSETD_STATE_LOADING,
    ASSETD_STATE_LOADED,
    ASSETD_STATE_FAILED,
};

/* Starts to load a file under Common/, and returns at once. */
struct assetd_handle *assetd_load(struct assetd *client, const char *path,
                                  struct assetd_error *error);
/* The same for an asset that has no file. */
struct assetd_handle *assetd_store(struct assetd *client, const char *path, const void *bytes,
                                   size_t length, struct assetd_error *error);

struct assetd_handle *assetd_handle_ref(struct assetd_handle *handle);
void assetd_handle_unref(struct assetd_handle *handle);
/* The daemon's number for it. */
uint64_t assetd_handle_id(const struct assetd_handle *handle);

/* These three are not for clones. */
enum assetd_state assetd_handle_state(const struct assetd_handle *handle,
                                      struct assetd_error *error);
/* True once it has loaded. Else the error is FAILED or TIMEOUT, and the handle stays good. A batch
 * has loaded when each member has loaded or failed. */
bool assetd_handle_wait(const struct assetd_handle *handle, unsigned timeout_ms,
                        struct assetd_error *error);
/* Its pixels, mesh buffer or bytes, for the caller to free(). What is too large for one reply is
 * read in parts, and a save meanwhile is the error CONFLICT. */
void *assetd_handle_read(const struct assetd_handle *handle, size_t *length,
                         struct assetd_error *error);

struct assetd_handle *assetd_batch_new(struct assetd *client, struct assetd_error *error);
/* Starts to load a file, which the batch then holds. */
bool assetd_batch_add(const struct assetd_handle *batch, const char *path,
                      struct assetd_error *error);
/* From 0 to 1. */
bool assetd_batch_progress(const struct assetd_handle *batch, double *progress,
                           struct assetd_error *error);

/* Watches. Each loads a model with its textures, or one texture, and follows its saves. It names
 * each mesh and texture that needs uploading, and then the model that they make.
 *
 *     for (struct assetd_news news; assetd_watch_next(watch, &news);)
 *         if (news.type == ASSETD_NEWS_MESH && assetd_watch_read(watch, staging(news.mesh->size)))
 *             upload(news.mesh);
 *
 * What it gives lasts until its next assetd_watch_next. `facts` are those of MEDIA.INFO. */

struct assetd_watch;

struct assetd_texture {
    const char *path;
    const json_t *facts;
    uint32_t descriptor; /* Or ASSETD_NO_INDEX if it has failed, and has no pixels. */
    uint32_t width, height;
    size_t size;   /* Of its pixels: RGBA, top row first, without padding or mip levels. */
    bool is_float; /* A channel is a float, and not a byte. */
    bool is_srgb;  /* It has bytes, and is a material's base colour or emissive colour. */
};

enum assetd_wrap {
    ASSETD_WRAP_REPEAT,
    ASSETD_WRAP_MIRROR,
    ASSETD_WRAP_CLAMP,
};

enum assetd_filter {
    ASSETD_FILTER_LINEAR,
    ASSETD_FILTER_NEAREST,
    ASSETD_FILTER_NONE, /* Only between mip levels: the first is always used. */
};

struct assetd_sampler {
    enum assetd_filter magnify, minify, mip;
    enum assetd_wrap wrap_u, wrap_v;
};

struct assetd_texture_use {
    const struct assetd_texture *texture; /* NULL if the slot is empty. */
    struct assetd_sampler sampler;
    unsigned uv_set;
    float scale[2], rotation, offset[2]; /* Of the UVs, as in KHR_texture_transform. */
};

enum assetd_slot {
    ASSETD_SLOT_BASE_COLOR,
    ASSETD_SLOT_NORMAL,
    ASSETD_SLOT_METALLIC_ROUGHNESS,
    ASSETD_SLOT_EMISSIVE,
    ASSETD_SLOT_OCCLUSION,
    ASSETD_SLOT_COUNT,
};

enum assetd_alpha {
    ASSETD_ALPHA_OPAQUE,
    ASSETD_ALPHA_MASK,
    ASSETD_ALPHA_BLEND,
};

struct assetd_material {
    const json_t *facts; /* NULL for glTF's default material. */
    float base_color[4], emissive[3], metallic, roughness;
    float normal_scale, occlusion_strength, alpha_cutoff;
    enum assetd_alpha alpha;
    bool is_double_sided, is_unlit;
    struct assetd_texture_use slots[ASSETD_SLOT_COUNT];
};

struct assetd_vertex {
    float position[3], normal[3], uv[2], tangent[4];
};

enum assetd_topology {
    ASSETD_POINTS,
    ASSETD_LINES,
    ASSETD_LINE_STRIP, /* A loop comes as a strip that ends where it began. */
    ASSETD_TRIANGLES,
};

/* Bytes of a mesh's data. The length is 0 for what a primitive lacks. */
struct assetd_range {
    size_t offset, length;
};

struct assetd_primitive {
    const json_t *facts;
    const struct assetd_material *material; /* Never NULL. */
    enum assetd_topology topology;
    struct assetd_range vertices; /* Of struct assetd_vertex. */
    struct assetd_range indices;  /* Of uint32_t, whatever the file has. */
    struct assetd_range uv1;      /* Of two floats. */
    struct assetd_range colors;   /* Of four floats. */
    bool has_normals, has_uvs, has_tangents;
};

struct assetd_mesh {
    const char *path;
    const json_t *facts;
    size_t number; /* Its place in the model's `meshes`. */
    size_t size;   /* Of its data. It is 0 if it has no primitives. */
    float min[3], max[3];
    const struct assetd_primitive *primitives;
    size_t primitive_count;
};

/* A node of the model's scene that has a mesh. */
struct assetd_instance {
    const json_t *facts; /* NULL in a model without nodes, which shows each mesh once. */
    const struct assetd_mesh *mesh;
    float world[16]; /* In columns. */
};

struct assetd_model {
    const char *path;
    const json_t *facts;
    const struct assetd_mesh *meshes;
    const struct assetd_texture *textures;
    const struct assetd_instance *instances;
    size_t mesh_count, texture_count, instance_count;
};

enum assetd_news_type {
    ASSETD_NEWS_MESH,    /* Upload it, in place of any that has its number. */
    ASSETD_NEWS_TEXTURE, /* Upload it, in place of any that has its descriptor. */
    ASSETD_NEWS_MODEL,   /* All its parts have been named. Those that it does not list may go. */
    ASSETD_NEWS_FAILURE, /* A file is broken (FAILED), or the daemon is away. The watch goes on. */
};

/* Only the member of its type is set. */
struct assetd_news {
    enum assetd_news_type type;
    const struct assetd_mesh *mesh;
    const struct assetd_texture *texture;
    const struct assetd_model *model;
    struct assetd_error error;
};

/* It has connections of its own, and fails as assetd_subscribe does. */
struct assetd_watch *assetd_watch_open(struct assetd_options options, const char *path,
                                       struct assetd_error *error);
void assetd_watch_close(struct assetd_watch *watch);
/* Poll it once assetd_watch_next has returned false. */
int assetd_watch_descriptor(const struct assetd_watch *watch);
/* False if there is no news now. It waits for the daemon's answers, but not for a load. */
bool assetd_watch_next(struct assetd_watch *watch, struct assetd_news *news);
/* Fills `size` bytes with the data of the mesh or texture of the last news, and may wait for a
 * load. If it returns false, as when a newer save has overtaken them, skip that news: more will
 * follow. */
bool assetd_watch_read(struct assetd_watch *watch, void *into);

/* Values */

/* Names a value, and holds nothing. Give one base, and a path unless the whole is meant. */
struct assetd_ref {
    const char *asset; /* Block:Stone or Block#12. */
    const char *resource;
    const struct assetd_handle *handle; /* A clone, or the facts of a media asset or batch. */
    const char *world;                  /* With the next two. */
    uint64_t entity;
    const char *component;
    const char *path; /* Such as .position[0] */
};

/* One client may have many views of a base, or one edit, whatever their paths. Other clients are
 * not held up. */
struct assetd_view {
    const json_t *value; /* As it was when borrowed. Valid until it is given back. */
};

struct assetd_edit {
    json_t *value; /* The edit's. Change it in place, or json_decref it and put another here. */
};

struct assetd_view *assetd_borrow(struct assetd *client, struct assetd_ref ref,
                                  struct assetd_error *error);
void assetd_give_back(struct assetd_view *view);

struct assetd_edit *assetd_borrow_mut(struct assetd *client, struct assetd_ref ref,
                                      struct assetd_error *error);
/* Writes back the smallest part that has all changes. If that does not fit its type, the error is
 * INVALID and nothing changes. The edit is freed either way. */
bool assetd_commit(struct assetd_edit *edit, struct assetd_error *error);
void assetd_discard(struct assetd_edit *edit);

/* What the daemon has now, so it needs no borrow and conflicts with none. */
json_t *assetd_copy(struct assetd *client, struct assetd_ref ref, struct assetd_error *error);
/* A copy that stays in the daemon, where writes to it are still checked against its type. */
struct assetd_handle *assetd_clone(struct assetd *client, struct assetd_ref ref,
                                   struct assetd_error *error);
/* Writes without reading, and conflicts as an edit does. It also creates a resource. */
bool assetd_set(struct assetd *client, struct assetd_ref ref, const json_t *value,
                struct assetd_error *error);

/* Worlds. A scene is an address, such as Scene:Village. No entity has the id 0. */

/* Both give the new root. The first replaces all but the persistent entities. */
uint64_t assetd_scene_load(struct assetd *client, const char *world, const char *scene,
                           struct assetd_error *error);
uint64_t assetd_scene_instantiate(struct assetd *client, const char *world, const char *scene,
                                  const double position[3], struct assetd_error *error);
/* A batch of every file that the scene names. */
struct assetd_handle *assetd_scene_preload(struct assetd *client, const char *scene,
                                           struct assetd_error *error);
bool assetd_scene_save(struct assetd *client, const char *world, const char *pack,
                       const char *scene, struct assetd_error *error);

/* `entity` may have name, parent, enabled and components. */
uint64_t assetd_spawn(struct assetd *client, const char *world, const json_t *entity,
                      struct assetd_error *error);
bool assetd_despawn(struct assetd *client, const char *world, uint64_t entity,
                    struct assetd_error *error);
/* An array of ids. `terms` are the words of ENTITY.QUERY after the world, and end with NULL. */
json_t *assetd_query(struct assetd *client, const char *world, const char *const *terms,
                     struct assetd_error *error);

/* Searching */

/* A sorted array of the keys whose value passes a JSONPath filter, such as "@.Damage > 10". */
json_t *assetd_find(struct assetd *client, const char *store, const char *filter,
                    struct assetd_error *error);

/* Live views. Each holds one whole store in memory, and follows the daemon on a thread of its own.
 *
 *     struct assetd_changes changes = assetd_live_tick(blocks);  // Once in each tick.
 *     for (size_t i = 0; i < changes.changed.count; i++)
 *         if (assetd_live_get(blocks, changes.changed.keys[i], &block) == ASSETD_FOUND)
 *             redefine(block.key, block.json, block.length);
 *
 * Any number of threads may at once call the functions that take a const view. The others need the
 * view to themselves. Every pointer that a view gives is good until its next tick, or its close. */

struct assetd_live;

struct assetd_live_options {
    const char *store;
    const char *keep;     /* A file to keep the view in, and to start from. May be NULL. */
    const char *snapshot; /* One to start from if no kept view is of use. May be NULL. */
};

/* It waits for nothing, so it fails only for a wrong argument or for lack of memory. The view has
 * no content until a tick brings it. With a snapshot and no address, it uses no daemon. */
struct assetd_live *assetd_live_open(struct assetd_options options, struct assetd_live_options live,
                                     struct assetd_error *error);
/* It keeps the view first, if that is asked for, and returns false if it cannot. The view is freed
 * either way. In the child of a fork, it keeps and frees nothing. */
bool assetd_live_close(struct assetd_live *view, struct assetd_error *error);

/* For start-up code: waits until the view has content, or the next tick will bring it. It fails
 * early if the daemon refuses the token or does not know the store. The view goes on trying. */
bool assetd_live_wait(struct assetd_live *view, unsigned timeout_ms, struct assetd_error *error);

/* In the daemon's order, which ignores letter case. */
struct assetd_keys {
    const char *const *keys;
    size_t count;
};

struct assetd_changes {
    struct assetd_keys added, changed, removed;
};

/* Puts the newest generation that has come into use, and says how it differs from the last. It
 * never waits, allocates or frees, and with no news it makes no system call. */
struct assetd_changes assetd_live_tick(struct assetd_live *view);
/* Readable from when a generation comes, or the status changes, until the next tick. Only poll it.
 */
int assetd_live_descriptor(const struct assetd_live *view);

/* By a key in any letter case. It is ASSETD_NO_SNAPSHOT while the view has no content. A view knows
 * no indexes, so `index` is always ASSETD_NO_INDEX. */
enum assetd_outcome assetd_live_get(const struct assetd_live *view, const char *key,
                                    struct assetd_asset *asset);
size_t assetd_live_count(const struct assetd_live *view);
/* By its place in the daemon's order of keys, from 0. It returns false past the last. */
bool assetd_live_at(const struct assetd_live *view, size_t place, struct assetd_asset *asset);

enum assetd_origin {
    ASSETD_ORIGIN_NONE, /* The view has no content. */
    ASSETD_ORIGIN_DAEMON,
    ASSETD_ORIGIN_KEPT,
    ASSETD_ORIGIN_SNAPSHOT,
};

struct assetd_live_status {
    /* Of what is in use. The cursor is empty if it is not known. */
    enum assetd_origin origin;
    char cursor[64];

    bool is_live; /* The daemon is answering now, and a tick has caught up with it. */
    /* A code is empty if there has been no such error. Both stay after things have mended. */
    struct assetd_error last_error; /* The last failure to follow the daemon. */
    struct assetd_error
        file_error; /* The last failure to start from a file, or to keep the view. */
};

/* Unlike a lookup, it takes a lock, which is only ever held to copy an error. */
struct assetd_live_status assetd_live_describe(const struct assetd_live *view);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
