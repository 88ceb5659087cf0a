/* An entry is one key of a store, with a layer for each definition of it, lowest first.
 *
 * With packs [base, winter], "Parent": "super" in winter's Stone means base's Stone, and winter's
 * is served. If winter's breaks, it keeps its last good value and is stale; if it never had one,
 * base's shows. An entry does not change once its build has ended. */
#pragma once

#include "codecs/asset/source.h"
#include "codecs/asset/tags.h"

#define NO_INDEX UINT32_MAX
/* Each patch is a layer too, above those of all packs, that starts from the value below it. */
#define FIRST_PATCH_RANK (UINT32_MAX / 2)
#define MOST_PATCHES ((1U << 28) - 1)
#define LONGEST_CHAIN ((1U << 31) - 1)

/* What a layer came to. It can outlive the file that it came from. */
struct resolved {
    /* As it is written, and so as it is inherited. NULL if there is none. */
    const struct blob *value;
    const struct definition *definition;
    /* A bool for each child of the definition. A typed value is its tail, so that the layers of
     * other stores need no room for one. */
    const struct blob *real_children;
    uint32_t chain_length : 31;
    bool is_typed : 1;         /* What is served differs from `value`. */
    uint32_t patch_count : 28; /* Those of its own key that went into the value. */
    bool has_parent : 1;
    bool lacks_ancestor : 1; /* Under `partial`. */
    bool is_stale : 1;
    bool is_incomplete : 1;
};

enum layer_state {
    LAYER_PENDING,
    LAYER_WAITING,
    LAYER_GOOD,
    LAYER_FAILED,   /* May hold a last good value. */
    LAYER_HELD,     /* Inline in a former version of a file whose present one has failed. */
    LAYER_ABSENT,   /* Inline in a container that failed, or no asset after all. */
    LAYER_SHADOWED, /* Its pack has the key twice, and the other wins. */
};

/* The keys and files that a layer refers to. */
struct mentions {
    size_t count;
    const struct asset_id *items[];
};

struct layer {
    const struct definition *definition;
    uint32_t rank;         /* Of its pack, when the entry was built. */
    _Atomic uint8_t state; /* An enum layer_state. */
    bool is_retired;       /* Its source has been replaced or removed. */
    bool defines;          /* It is not retired, and its definition defines the key. */
    /* Shortcuts to lower layers by their number, since a key can have thousands. */
    bool knows_footing;
    uint32_t footing; /* The next with a value, or else with a cause, or else this one. */
    uint32_t base;    /* For a patch with a value, the one that it patches. Otherwise this one. */
    struct resolved resolved;
    /* Why it failed, is absent or is stale: a problem of its own, or of what it depends on. */
    const struct problem *cause;
    /* Both are NULL if there are none, and are read with layer_problems and layer_mentions. */
    problem_list *problems;
    struct mentions *mentions;
};

struct entry {
    struct item item;
    struct text value;          /* Of the served layer, as it is served. */
    const struct layer *served; /* NULL if no layer has a value. */
    const struct asset_id *id;
    uint32_t index;
    uint32_t layer_count;
    bool is_defined; /* By any layer. */
    struct tag_summary tags;
    struct layer layers[]; /* Followed by a pointer to each, sorted by place. */
};

typedef LIST(const struct entry *) entry_list;

struct entry *entry_new(const struct asset_id *id, size_t layer_count);
/* To be called whenever its layers have been moved, before any is looked for by its place. */
void entry_sort_places(struct entry *entry);
/* Sets the shortcuts of a layer. `footing` is NULL if nothing below has a value or a cause. */
void entry_set_footing(const struct entry *entry, struct layer *layer, const struct layer *footing);

/* Sets `real_children` and `is_typed`. `typed` is empty if the written value is served. */
void resolved_attach(struct resolved *resolved, struct text real_children, struct text typed);
/* The value as a client gets it. None if there is none. */
struct text resolved_served(const struct resolved *resolved);
struct resolved resolved_share(const struct resolved *resolved);
void resolved_clear(struct resolved *resolved);
void layer_clear(struct layer *layer);

const problem_list *layer_problems(const struct layer *layer);
const struct mentions *layer_mentions(const struct layer *layer);
/* Takes over the reference. */
void layer_add_problem(struct layer *layer, struct problem *problem);
void layer_append_problems(struct layer *layer, const problem_list *problems);
/* Makes room for so many more mentions. */
void layer_reserve_mentions(struct layer *layer, size_t count);

/* Takes over the reference. There must be room. */
static inline void layer_add_mention(struct layer *layer, const struct asset_id *id)
{
    layer->mentions->items[layer->mentions->count++] = id;
}

/* The served layer, but under any patches. NULL if no layer has a value. */
static inline const struct layer *entry_base(const struct entry *entry)
{
    return entry->served ? &entry->layers[entry->served->base] : NULL;
}

/* The served layer's value without what typing adds. None if no layer has a value. Accepts NULL. */
static inline struct text entry_written(const struct entry *entry)
{
    return entry && entry->served ? blob_text(entry->served->resolved.value) : NO_TEXT;
}

/* Whether it is its pack's layer of the key, good or not. */
static inline bool layer_is_in_force(const struct layer *layer)
{
    return layer->state == LAYER_GOOD || layer->state == LAYER_FAILED || layer->state == LAYER_HELD;
}

static inline bool layer_is_patch(const struct layer *layer)
{
    return definition_is_patch(layer->definition);
}

static inline bool entry_has_patches(const struct entry *entry)
{
    return entry->layer_count && layer_is_patch(&entry->layers[entry->layer_count - 1]);
}

struct layer_range {
    const struct layer *const *items;
    size_t count;
};

/* The layers that take the place that `source` would, lowest first. A place is that of a pack, or
 * of a patch file. Accepts a NULL entry. */
struct layer_range entry_layers_in_place(const struct entry *entry, const struct source *source);

static inline struct text layer_pack(const struct layer *layer)
{
    return blob_text(layer->definition->source->pack);
}

/* Whether `child` is an asset in this value of its container. */
bool resolved_contains(const struct resolved *container, const struct definition *child);

/* Whether any present file or built-in defines the key, even a broken one. Accepts NULL. */
bool entry_is_defined(const struct entry *entry);

bool entry_has_failed_layer(const struct entry *entry);

/* Whether both have as many layers, and each pair is alike. A NULL `old` has none. */
bool entries_agree(const struct entry *old, const struct entry *entry,
                   bool (*are_alike)(const struct layer *a, const struct layer *b));

/* Changes whenever any pack's own text for the key does, and is the same in every run. It is "0"
 * for a key that nothing defines, and for NULL. For the caller to free. */
char *entry_version(const struct entry *entry);

/* These are NULL where there is none. */
const struct layer *entry_pack_layer(const struct entry *entry, struct text pack);
const struct layer *entry_layer_for(const struct entry *entry, const struct source *source);
const struct layer *entry_value_below(const struct entry *entry, const struct layer *layer);

/* The Tags member of the served value, or none. Accepts NULL. */
struct text entry_tags(const struct entry *entry);

/* The definition that gives the entry its spelling. */
const struct definition *entry_spelling(const struct entry *entry);
void entry_write_address(struct buffer *out, const struct entry *entry);
/* For the caller to free. */
char *entry_address(const struct entry *entry);
/* As the next elements of a JSON array. */
void entries_put_addresses(struct buffer *json, const entry_list *entries);
