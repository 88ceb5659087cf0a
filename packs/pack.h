/* A folder or archive as one scan saw it. The next scan makes its own copy, which shares whatever
 * has not changed. */
#pragma once

#include "codecs/asset/source.h"
#include "codecs/game/document.h"
#include "packs/archive.h"
#include "packs/disk/files.h"
#include "packs/manifest.h"
#include "packs/overlay.h"

enum node_kind {
    NODE_FOLDER,
    NODE_SOURCE,
    NODE_COMMON,
    NODE_SKIPPED,
    NODE_DOCUMENT, /* One that is neither under Common/ nor worth a notice. */
};

/* In a folder pack, nodes form its tree. An archive's root holds all its entries, by path. */
struct node {
    struct item item;
    enum node_kind kind;
    struct stamp stamp;
    const struct source *source;     /* NULL if the file went before it could be read. */
    const struct document *document; /* Of any file but a source, if the rules keep them. */
    struct table children;
};

/* A problem with a path that has no source to carry it. */
struct notice {
    struct item item;
    struct problem *problem;
    char *folder; /* For a file in a folder that no store takes, which is reported once. */
};

struct pack {
    struct item item;   /* By path. */
    char *mods_folder;  /* NULL for a listed pack. */
    bool is_added;      /* By PACK.ADD. It is like a listed pack, but goes above the mods. */
    bool is_trial;      /* Only tried out. It replaces any pack of its name. */
    bool is_after_mods; /* Though it is listed. */
    bool is_writable;
    bool is_archive;

    /* Learned by probing. */
    struct file_identity identity;   /* Of a folder. Zeroed to have the next scan walk all of it. */
    struct stamp stamp;              /* Of the archive, or of a folder's manifest. */
    const struct manifest *manifest; /* The last good one, if any. */
    const struct overlay *overlay;   /* The buffers inside a folder, if any. */
    problem_list probe_problems;
    problem_list findings;     /* Of the game's checks, on its manifest and its layout. */
    struct stamp folder_stamp; /* Of the listing that those saw. */
    bool has_manifest_file;
    bool looks_like_pack;
    bool is_unreadable;

    /* Learned by reading it, under this name and these rules. NULL unless it is loaded. */
    const struct blob *name;
    const struct ruleset *rules;
    struct node *root;
    struct table notices;
    struct table common_roots; /* How it has spelled Common. */

    /* During a scan. */
    char *chosen_name;                  /* NULL for a pack that will not be loaded. */
    const struct ruleset *former_rules; /* Set if its tree was read under another name or rules. */
    const struct overlay *former_overlay;
    bool is_replaced; /* By another folder, or by new bytes in an archive. */
    bool is_plugin;   /* It is only code, and is not disabled. */
    struct archive *archive;
};

typedef LIST(struct pack *) pack_list;

/* `old` may be NULL. */
struct pack *pack_new(const char *path, const struct pack *old);

static inline const char *pack_path(const struct pack *pack)
{
    return pack->item.name.data;
}

/* Whether a setting means this pack: by its name, or by its file name. */
bool pack_goes_by(const struct pack *pack, const char *name);
/* A mod that is only code: it satisfies dependencies, but has no layers. */
bool pack_is_code_only(const struct pack *pack);
/* Whether it, or a folder in it, cannot be read. */
bool pack_has_unread_part(const struct pack *pack);

/* A path inside the pack as it is shown to people, for the caller to free. */
char *pack_show(const struct pack *pack, struct text inner);

/* Takes over the reference. NULL clears the path's notice. */
void pack_set_notice(struct pack *pack, struct text inner, struct problem *problem);

/* Of a folder pack, by a path inside it. NULL if the scan found nothing there. */
const struct node *pack_find_node(const struct pack *pack, struct text inner);

struct node *node_new(enum node_kind kind, struct text name);
