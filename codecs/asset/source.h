/* A source is one decoded file. It holds definitions: the file's own asset first, then each object
 * inside that may become an asset.
 *
 *     Door.json  {"Block": {"States": {"Open": {}}}}
 *     defines    Item:Door, Block:Door and Block:*Door_States_Open
 *
 * "May", because a rule can depend on a Type that is inherited: resolving the container settles
 * which of its children are real. A source depends on nothing but its bytes and the ruleset. */
#pragma once

#include "codecs/asset/authors.h"
#include "codecs/json/outline.h"
#include "codecs/model/id.h"

/* One byte, because there is a definition for each asset. */
enum __attribute__((packed)) parent_kind {
    PARENT_NONE,
    PARENT_KEY,
    PARENT_SUPER,
    PARENT_CONTAINER,
    PARENT_MALFORMED,
};

struct definition {
    const struct source *source;
    const struct store_type *type;
    const struct asset_id *id;
    const char *key; /* As it is spelled here. Part of the id. */
    /* Of its body, in the source's JSON. */
    uint32_t body_start;
    uint32_t body_length;

    const struct definition *container; /* NULL for the file's own asset. */
    const struct field_rule *rule;      /* Of the container's field. */
    const struct definition *children;  /* In document order. */
    uint32_t child_count;
    bool is_generated;

    bool parent_is_implied; /* By the mode, so it applies only if the store has it. */
    enum parent_kind parent_kind;
    const char *parent_key; /* As spelled. NULL without a parent. */
};

enum __attribute__((packed)) source_kind {
    SOURCE_ASSET,
    SOURCE_PATCH, /* Its definitions change the assets of those keys. */
    SOURCE_PUT,   /* Likewise, but it creates its own if that is absent. */
};

/* Above what mods use, so that a write has the last word. They also tell these patches apart, and
 * such a patch changes the resolved value under any `patch_rules`. */
enum {
    SAVED_PRIORITY = 1000000000,
    LIVE_PRIORITY,
};

/* What a source was made of, if it is no file but the result of patching one. Holds a reference to
 * each part. */
struct patched {
    const struct source *target; /* NULL if a put created it. */
    const struct source *good;   /* The same, or while that is broken its last good form. */
    const struct problem *stale_cause;
    bool is_incomplete;     /* It imports something whose content is not here. */
    json_file_list patches; /* In the order in which they applied. */
    passage_list passages;
};

/* What few sources have. */
struct source_extras {
    struct patched *patched; /* NULL unless it is a result. */
    json_outline outline;    /* Of a deep document. */
    problem_list problems;
    int64_t priority;        /* Of a patch. */
    struct json_mark *marks; /* For each definition, in a long text that has several. */
};

enum text_form {
    TEXT_PLAIN,
    TEXT_PACKED,
    TEXT_LOCKED, /* Packed, and a thread is at it. */
};

/* One allocation, which ends with the definitions and the strings that they point to. */
struct source {
    struct shared shared;
    const struct ruleset *rules;
    const struct blob *pack;            /* Its name. */
    const char *file;                   /* As shown to people. NULL for a built-in. */
    const struct source_extras *extras; /* Never NULL. */
    /* For source_document. A blob or a packed document, or NULL if the file is broken. */
    void *_Atomic text;
    uint32_t layout_length;
    uint32_t path_start; /* From the start of the source. 0 for none. */
    uint32_t definition_count;
    _Atomic uint8_t form; /* An enum text_form. */
    enum source_kind kind;
    bool patches_text; /* It changes a file's own text. Only its first definition has a layer. */
    struct definition definitions[];
};

typedef LIST(const struct source *) source_list;

struct source_origin {
    const struct ruleset *rules;
    const struct store_type *type;
    const struct blob *pack;
    const char *file;
    struct text key;
    enum source_kind kind;
    const char *path; /* May be NULL. */
};

/* Why the file is broken, or NULL. */
static inline const struct problem *source_failure(const struct source *source)
{
    const problem_list *problems = &source->extras->problems;
    return source->text ? NULL : problems->items[problems->count - 1];
}

/* Inside the pack. May be NULL, and is unless patches go by it. */
static inline const char *source_path(const struct source *source)
{
    return source->path_start ? (const char *)source + source->path_start : NULL;
}

/* A file that inherits, or has inline assets, is mostly repeated in its value. So its text can be
 * packed against that, while only one thread knows the source and nothing points into the text.
 * Any thread can unpack it again, and it then stays plain. */
struct packer;
bool source_may_pack(const struct source *source);
void source_pack(struct source *source, struct packer *packer, const struct blob *value);
void source_unpack(const struct source *source);
/* Gives one that may be packed a new copy of its text, and the caller the old one. */
struct blob *source_move_text(struct source *source);

/* Borrowed for as long as the source lives. Zeroed if the file is broken. */
static inline struct json_document source_document(const struct source *source)
{
    if (atomic_load_explicit(&source->form, memory_order_acquire) != TEXT_PLAIN)
        source_unpack(source);
    return (struct json_document){ source->text, source->layout_length };
}

/* For the caller to clear. It leaves a packed text packed, so it suits a visit to every source. */
struct json_document source_share_document(const struct source *source);

/* Part of the source's JSON. None if the file is broken. */
static inline struct text definition_body(const struct definition *definition)
{
    const struct blob *json = source_document(definition->source).json;
    return json ? (struct text){ json->data + definition->body_start, definition->body_length }
                : NO_TEXT;
}

/* At the start of the body, or a short way before it. */
static inline struct json_mark definition_mark(const struct definition *definition)
{
    const struct source *source = definition->source;
    const struct json_mark *marks = source->extras->marks;
    return marks ? marks[definition - source->definitions] : (struct json_mark){ 0 };
}

/* json_locate in the source's document. */
struct position source_locate(const struct source *source, struct json_mark *mark, const char *at);

static inline bool definition_is_patch(const struct definition *definition)
{
    return definition->source->kind != SOURCE_ASSET;
}

/* Whether it makes an asset where there is none. */
static inline bool definition_defines(const struct definition *definition)
{
    if (definition->source->patches_text)
        return false;
    return !definition_is_patch(definition) || definition->is_generated ||
           (definition->source->kind == SOURCE_PUT && !definition->container);
}

/* Always gives a source: a broken file still defines its key. */
struct source *source_decode(const struct source_origin *origin, struct text bytes);
/* For a file that could not be read. Takes over the reference to `failure`. */
struct source *source_new_broken(const struct source_origin *origin, struct problem *failure);

/* As an earlier one came out. Takes over the document, and the problems, of which a source without
 * a document needs one. */
struct source *source_new_decoded(const struct source_origin *origin, struct json_document document,
                                  problem_list problems);

/* Takes over the document, and what `patched` holds. */
struct source *source_new_patched(const struct source_origin *origin, struct json_document document,
                                  struct patched patched);
/* For a patch file of any kind, where a question wants it as a layer of the origin's key. */
struct source *source_new_text_patch(struct source_origin origin, const struct json_file *patch);

/* Adds a new source for each built-in of the rules. */
void sources_add_builtins(source_list *sources, const struct ruleset *rules);

/* Whether two readings of one file came out the same, positions included. */
bool source_equal(const struct source *a, const struct source *b);

/* A definition lives as long as its source. Both accept NULL. */
const struct definition *definition_ref(const struct definition *definition);
void definition_unref(const struct definition *definition);

/* "Block:Stone", for the caller to free. */
char *definition_address(const struct definition *definition);

/* The pack and file in which the token at `at` was written, without its position. For NULL, the
 * source's own. */
struct place source_author(const struct source *source, const char *at);

/* Its definition of the same key as `other`, or NULL. */
const struct definition *source_find_counterpart(const struct source *source,
                                                 const struct definition *other);

/* A problem at the token of the body that starts at `at`, or with the whole file if that is NULL.
 * `mark` starts as the definition's and makes a series in document order cheap; it may be NULL. */
struct problem *definition_problem(const struct definition *definition, enum problem_code code,
                                   const char *at, struct json_mark *mark, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* A new id for the key that its Parent names. NULL if it names none. */
struct asset_id *definition_parent_id(const struct definition *definition);

/* Where the definition's Parent is written, or else where its body starts. */
const char *definition_parent_token(const struct definition *definition);

/* The children that could be made of the object at `body`, which lie side by side. */
const struct definition *definition_children_at(const struct definition *definition,
                                                const char *body, size_t *count);

bool definition_takes_container_tags(const struct definition *definition);

/* Of two stores that could both take a file, whether the first does. */
bool store_fits_better(const struct store_type *a, const struct store_type *b);
