/* A document is a file of a pack that belongs to no store: an NPC role, a language file, a model, a
 * plugin's own file. It is never served as an asset. The game's checks read it, and so do patches.
 *
 *     Server/NPC/Roles/Moth.json           declares its path, and the role Moth
 *     Server/Languages/en-US/server.lang   declares its path, and each translation key
 *
 * Like a source, it depends only on its bytes and the ruleset, and does not change. */
#pragma once

#include "codecs/game/names.h"
#include "codecs/json/layout.h"

/* The base game. Its files answer references, and are not judged. */
#define GAME_PACK "Hytale:Hytale"

/* Checking a file stops at so many. */
#define MAX_FILE_PROBLEMS 1000

enum document_kind {
    DOCUMENT_OTHER,  /* Only its path is known. */
    DOCUMENT_PLUGIN, /* JSON in a folder that the game does not read. */
    DOCUMENT_WORLD,  /* JSON that the game reads, and of which we know only that. */
    DOCUMENT_ROLE,
    DOCUMENT_LANGUAGE,
    DOCUMENT_MARKUP,
    DOCUMENT_MODEL,
    DOCUMENT_ANIMATION,
    DOCUMENT_PREFAB,
    DOCUMENT_IMAGE,
    DOCUMENT_SOUND,
    DOCUMENT_PATCH, /* A .patch or .put outside every store. */
    DOCUMENT_BATCH,
    DOCUMENT_VARS,
    DOCUMENT_HYTALOR,
    DOCUMENT_KIND_COUNT,
};

/* A name that a document gives a meaning. */
struct declaration {
    struct item item;                /* By file and spelling. */
    const struct document *document; /* Which owns it. */
    const struct item *name;         /* As name_write has it. */
    enum name_space space;
    const char *spelling;
};

struct document {
    struct item item; /* By its file, as that is shown to people. */
    const struct blob *pack;
    char *path; /* Inside the pack. */
    enum document_kind kind;
    bool was_read;
    struct json_document json; /* Zeroed unless it is JSON, and well-formed. */
    const void *content;       /* A shared object, if its kind decodes to one. */
    problem_list problems;
    LIST(struct declaration *) declarations;
    /* After document_remember, it has one of these. */
    const struct blob *bytes;
    const struct blob *hash;
};

typedef LIST(const struct document *) document_list;

/* Of a file that no store takes, by its path inside the pack. */
enum document_kind document_kind_of(const struct ruleset *rules, struct text path);

bool document_is_patch(const struct document *document);

enum document_appetite {
    READS_NOTHING,
    READS_START, /* DOCUMENT_START_BYTES of it. */
    READS_ALL,
};

#define DOCUMENT_START_BYTES 512

enum document_appetite document_appetite(const struct ruleset *rules,
                                         const struct document *document);

/* Not yet read. It declares what its path says. */
struct document *document_new(const struct blob *pack, const char *file, struct text path,
                              enum document_kind kind);

/* Keeps what it was decoded from, or only the hash of a kind that is large and merely checked. */
void document_remember(struct document *document, struct text bytes);

/* The key of the role at a path, or none for a file that the game skips. */
struct text role_key_of(struct text path);

/* For decoders. */
void document_declare(struct document *document, enum name_space space, struct text spelling);
struct place document_place(const struct document *document, struct position position);

static inline struct text document_json(const struct document *document)
{
    return document ? blob_text(document->json.json) : NO_TEXT;
}

static inline bool pack_is_the_game(const struct blob *pack)
{
    return text_equal(blob_text(pack), TEXT(GAME_PACK));
}
