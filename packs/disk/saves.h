/* Follows each file through its save, to tell a finished one from one in progress.
 *
 *     open, truncate    write      write      close
 *     FILE_WRITTEN      ...        ...        FILE_CLOSED
 *     (------------ unfinished ------------)  finished
 *
 * A scan leaves the unfinished files out, and is spoilt if a write begins where it reads. It takes
 * no lock and reads no clock. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/table.h"
#include "packs/disk/folder_events.h"

enum {
    /* A writer that keeps its file open is waited for until it has paused, or taken, this long. */
    LONGEST_WRITER_PAUSE_MS = 1000,
    LONGEST_WRITE_MS = 10000,
};

struct saved_path {
    const char *outer;
    struct text inner;
    bool is_content; /* Then they are a pack and a path, as in hints. Otherwise every scan reads it.
                      */
};

struct saves {
    struct table unfinished;
    /* Since the last scan began. */
    struct table touched; /* Only the first few. */
    bool has_other_news;  /* Than those. */
    bool has_new_draft;   /* The last event made a file that is no content. */

    struct table scope; /* The hints of a scan that can be spoilt. */
    bool is_scope_everywhere;
    bool can_be_spoilt;
    struct table spoilers;
    string_list
        fresh_paths; /* Of the touched files that it reads, which may well be saved again. */
};

/* What the events since the last scan amount to. */
enum save_progress {
    SAVES_NOTHING,    /* But files that are still being written. */
    SAVES_UNFINISHED, /* Some are, and something else has changed too. */
    SAVES_ONE,        /* A single file was saved, and that is finished. */
    SAVES_OTHER,
};

void saves_clear(struct saves *saves);

/* Returns whether the event is news. More writes to a file that has been left out are not. */
bool saves_note(struct saves *saves, struct saved_path path, enum folder_change change,
                uint64_t now_ms);
/* An editor or a copy has made a hidden file, which it may rename. */
void saves_note_draft(struct saves *saves);
void saves_note_loss(struct saves *saves);

bool saves_are_one(const struct saves *saves);
/* Also looks at the disk, where it finds which new names are links, and whether the one is empty.
 */
enum save_progress saves_review(struct saves *saves);
/* Other changes no longer wait for the files that are unfinished now. */
void saves_stop_waiting(struct saves *saves);
/* Gives up on writers that have had their time, and hints their files. False if there are none. */
bool saves_expire(struct saves *saves, struct table *hints, uint64_t now_ms);

struct scan_caution {
    bool is_everywhere;
    bool can_be_spoilt;
    bool avoids_spoilers; /* Of the last scan. They stay in `later`. */
};

/* Takes the unfinished files out of `hints`. Each is hinted again when it is finished. */
void saves_begin_scan(struct saves *saves, struct table *hints, struct table *later,
                      struct scan_caution caution);
void saves_end_scan(struct saves *saves);

static inline bool saves_spoil_scan(const struct saves *saves)
{
    return saves->can_be_spoilt && saves->spoilers.count;
}
