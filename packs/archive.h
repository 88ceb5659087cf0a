/* A .zip or .jar, through libzip. Opening reads only its directory. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/list.h"

#include <stdio.h>

struct archive_entry {
    char *name;       /* As in the archive, but with forward slashes. */
    const char *path; /* Part of the name: inside the pack. NULL outside a wrapping folder. */
    uint64_t number;
    uint64_t size;
    uint64_t deflated_size; /* 0 unless it is plainly deflated. */
    uint32_t checksum;
    bool is_unsafe; /* A link, or a name that leads outside. */
};

struct archive {
    LIST(struct archive_entry) entries; /* Files only, without litter, sorted by name. */
    struct text wrapper;                /* The folder around the pack, with its slash, or none. */
    struct archive_reader *reader;
};

/* 0, or an errno: EIO for a file that is no sound archive. */
int archive_open(const char *path, struct archive **out, struct error *error);
/* Takes over the file, even if it fails. With its path, the archive lets go of the file between
 * reads, as file_let_go does, so that the user can replace it. */
struct archive *archive_adopt(FILE *file, const char *path, struct error *error);
void archive_close(struct archive *archive);

/* Keeps the file for a run of reads, until archive_let_go. False if it cannot be had again. */
bool archive_hold(const struct archive *archive);
void archive_let_go(const struct archive *archive);

/* By its path inside the pack. NULL if there is none, or it is unsafe. */
const struct archive_entry *archive_find(const struct archive *archive, struct text path);

/* Up to `length` bytes, whose checksum cannot be checked. */
bool archive_read_start(const struct archive *archive, const struct archive_entry *entry,
                        size_t length, struct buffer *out, struct error *error);

/* Reads no more than the entry declares. Threads may share an archive. */
bool archive_read(const struct archive *archive, const struct archive_entry *entry,
                  struct buffer *out, struct error *error);

#define PIECE_BYTES ((size_t)64 << 10)

/* Takes the next piece of a file. Returns false to have no more. */
typedef bool piece_taker(void *context, struct text piece);

/* Reads as archive_read does, a piece at a time. Other threads wait for the archive meanwhile. */
bool archive_stream(const struct archive *archive, const struct archive_entry *entry,
                    piece_taker *take, void *context, struct error *error);
