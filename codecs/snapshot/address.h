/* Lookups in a snapshot, by addresses as people spell them. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/snapshot/read.h"

enum snapshot_target_kind {
    TARGET_VALUE, /* Or the lack of one. */
    TARGET_TAG,
    TARGET_NO_ADDRESS,
    TARGET_NO_STORE,
    TARGET_NOT_INDEXED,
    TARGET_NO_INTEGER,
};

struct snapshot_target {
    enum snapshot_target_kind kind;
    struct snapshot_store store;
    struct text value; /* A placeholder's too. None if there is none. */
    uint32_t index;    /* Or SNAPSHOT_NONE. */
    struct text tag;   /* As snapshot_tagged takes it. It is in `scratch`. */
};

struct snapshot_target snapshot_look_up(const struct snapshot_view *view, struct text address,
                                        struct buffer *scratch);
