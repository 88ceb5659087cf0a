/* What the steps of a scan share: recording edits, and reading the files that have changed. */
#pragma once

#include "packs/disk/folder.h"
#include "packs/pack.h"
#include "packs/scan.h"
#include "packs/strays.h"
#include "packs/zone.h"

/* Ends each problem of a pack that cannot be read. */
#define STILL_SERVED "; what it last held is still served"

/* A definition file, or a document, that is queued to be read. */
struct reading {
    struct node *node;         /* New, and so far without a source. */
    struct document *document; /* The node's. */
    const struct source *old;
    const struct store_type *type;
    char *path; /* Inside the pack. */
    size_t key_length;
    const struct archive_entry *entry;
    const struct blob *text; /* A buffer's, borrowed from the pack's overlay. */
    enum source_kind kind;
    bool is_past_limit; /* A document that its archive has no room for. */
    bool may_pack;
    const struct source *new; /* Once read, if it differs from the old. */
};

struct scanner {
    const struct scan_request *request;
    struct edits *edits;
    size_t grace_budget_ms;
    located_buffers buffers;
    LIST(struct reading) readings;
    size_t begun_count;            /* So many of those were handed to scanner_read_ahead. */
    struct read_ahead *read_ahead; /* The last that it started, or NULL. */
};

/* A file met in a folder or archive. */
struct found_file {
    struct pack *pack;
    const struct zone *zone;
    struct text path; /* Inside the pack. */
    struct text node_name;
    const struct node *old; /* May be NULL. */
    struct stamp stamp;     /* Zeroed if unknown. */
    const struct archive_entry *entry;
    const struct blob *text; /* Of a buffer that stands in for it. */
};

/* The node for a plain file, with a reference for the caller, or NULL if it is no content. A
 * changed definition file is queued for scanner_read. */
struct node *scanner_take_file(struct scanner *scanner, const struct found_file *found);
/* A node in place of something that cannot be used, with a notice that says why. */
struct node *scanner_skip(struct scanner *scanner, const struct found_file *found,
                          enum problem_code code, const char *message);
/* Gives a file that no store takes its notice. */
void scanner_note_stray(const struct found_file *found, struct stray stray);

/* Records that a node has gone, with all below it. Accepts NULL. */
void scanner_forget(struct scanner *scanner, struct pack *pack, const struct node *node,
                    struct text path);

/* Keeps another thread at the queue while the walk of a folder pack goes on. */
void scanner_read_ahead(struct scanner *scanner, const struct pack *pack,
                        const struct folder *root);
/* Reads and decodes what is queued, in parallel. `root` is NULL for an archive. */
void scanner_read(struct scanner *scanner, const struct pack *pack, const struct folder *root);

/* Gives a file that has just gone its grace, out of the scan's budget. */
bool scanner_comes_back(struct scanner *scanner, const struct folder *folder, const char *name);

struct problem *file_too_large(struct place place, const struct ruleset *rules);

/* For bytes that come from memory, and so were not bounded as they were read. */
struct source *decode_within_limit(const struct source_origin *origin, struct text bytes);
