/* Lays a snapshot out, and hands its bytes over in pieces. They depend only on the content. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/hash.h"
#include "codecs/base/list.h"
#include "codecs/snapshot/read.h"

struct snapshot_number {
    uint32_t index;
    struct text name; /* Of one of its store's records. */
};

/* It borrows its texts. The writer sorts its lists. */
struct store_content {
    struct snapshot_store store; /* Its row does not count. */
    LIST(struct snapshot_record) records;
    LIST(struct snapshot_number) numbers;
};

struct snapshot_content {
    LIST(struct store_content) stores;
    const struct content_hash *base_id; /* Of the snapshot that it is a delta to, or NULL. */
};

void snapshot_content_clear(struct snapshot_content *content);

struct snapshot_sink {
    /* Returns false after setting the error. Without one, only the result is worked out. */
    bool (*take)(void *context, struct text bytes, struct error *error);
    void *context;
};

struct snapshot_sink snapshot_sink_into(struct buffer *buffer);

struct snapshot_facts {
    struct content_hash id;
    size_t length;
};

bool snapshot_write(struct snapshot_content *content, struct snapshot_sink sink,
                    struct snapshot_facts *out, struct error *error);
