/* An archive ends with its directory, two more records if it is ZIP64, and an end record. These say
 * where the directory should be, and the prefix is how much later it really is. */
#include "packs/archive_prefix.h"

#include "codecs/media/binary.h"
#include "packs/disk/files.h"

enum {
    END_BYTES = 22,
    END_SIZE_OFFSET = 12,
    ZIP64_BYTES = 56 + 20,
    ZIP64_SIZE_OFFSET = 40,
    TAIL_BYTES = ZIP64_BYTES + END_BYTES + UINT16_MAX, /* With the longest comment. */
};

/* `tail` starts at `tail_offset` in the file, and has an end record at `end`. */
static uint64_t measure_from_end(struct text tail, uint64_t tail_offset, size_t end)
{
    bool is_zip64 = end >= ZIP64_BYTES && binary_has(tail, end - ZIP64_BYTES, "PK\6\6");
    size_t record = is_zip64 ? end - ZIP64_BYTES : end;
    struct text rest = text_from(tail, record + (is_zip64 ? ZIP64_SIZE_OFFSET : END_SIZE_OFFSET));
    uint64_t size = is_zip64 ? binary_take_u64(&rest) : binary_take_u32(&rest);
    uint64_t offset = is_zip64 ? binary_take_u64(&rest) : binary_take_u32(&rest);
    uint64_t directory_end = tail_offset + record;
    return size && size <= directory_end && offset <= directory_end - size
               ? directory_end - size - offset
               : 0;
}

static uint64_t measure_from_tail(FILE *file)
{
    int64_t start = file_seek_tail(file, TAIL_BYTES);
    if (start < 0)
        return 0;
    char *bytes = xmalloc(TAIL_BYTES);
    struct text tail = { bytes, fread(bytes, 1, TAIL_BYTES, file) };
    size_t after = tail.length;
    while (after >= END_BYTES && !binary_has(tail, after - END_BYTES, "PK\5\6"))
        after--;
    uint64_t prefix =
        after >= END_BYTES ? measure_from_end(tail, (uint64_t)start, after - END_BYTES) : 0;
    free(bytes);
    return prefix;
}

uint64_t archive_measure_prefix(FILE *file)
{
    char first[4];
    struct text start = { first, fread(first, 1, sizeof first, file) };
    /* Half a copy of an archive may end in another that is stored in it, and must not pass for
     * that. */
    uint64_t prefix = binary_has(start, 0, "PK\3\4") ? 0 : measure_from_tail(file);
    rewind(file);
    return prefix;
}
