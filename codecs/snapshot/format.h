/* Where things stand in a snapshot. docs/reference/snapshot-format.md explains them.
 *
 *     header | a row for each store | slots | each store's keys and numbers | records | trailer
 */
#pragma once

#include <stdint.h>

#define SNAPSHOT_MAGIC "ASSETDSN"
/* Offsets fit a Java int, and the file one of its buffers. */
#define SNAPSHOT_MAX_BYTES INT32_MAX
/* In place of an index, or of a value's length. */
#define SNAPSHOT_NONE UINT32_MAX

enum {
    SNAPSHOT_FORMAT = 1,
    SNAPSHOT_ID_BYTES = 32,
    SNAPSHOT_HASH_KEY_BYTES = 16,
    /* No search looks at more slots. */
    SNAPSHOT_MAX_PROBES = 128,
};

enum snapshot_kind {
    SNAPSHOT_WHOLE,
    SNAPSHOT_DELTA,
};

enum snapshot_header {
    HEADER_FORMAT = 8,
    HEADER_KIND = 12,
    HEADER_LENGTH = 16,
    HEADER_STORE_COUNT = 20,
    HEADER_SLOT_COUNT = 24,
    HEADER_HASH_KEY = 32,
    HEADER_BASE_ID = 48,
    HEADER_BYTES = 80,
};

enum snapshot_row {
    ROW_RECORD = 0,
    ROW_KEYS = 4,
    ROW_KEY_COUNT = 8,
    ROW_NUMBERS = 12,
    ROW_NUMBER_COUNT = 16,
    ROW_INDEX_COUNT = 20,
    ROW_BYTES = 24,
};

enum snapshot_record_head {
    RECORD_NAME_LENGTH = 0,
    RECORD_KEY_LENGTH = 4,
    RECORD_VALUE_LENGTH = 8,
    RECORD_INDEX = 12,
    RECORD_HEAD_BYTES = 16,
};

enum {
    /* Where a record starts. */
    OFFSET_BYTES = 4,
    /* A slot or a number: a word, and then an offset. */
    PAIR_BYTES = 8,
    /* The checksum and four zeros, after the id. */
    TRAILER_CHECK_BYTES = 8,
    TRAILER_BYTES = SNAPSHOT_ID_BYTES + TRAILER_CHECK_BYTES,
};
