/* An archive: the names of its entries, and unpacking them. */
#include "packs/archive.h"
#include "tests/fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

static void require_inside(struct text path)
{
    while (path.data) {
        struct text step = text_cut(&path, '/');
        REQUIRE(step.length && !text_equal(step, TEXT("..")) && !text_contains(step, TEXT("\\")));
    }
}

void fuzz_archive(struct text input)
{
    int file = memfd_create("archive", 0);
    REQUIRE(write(file, input.data, input.length) == (ssize_t)input.length);
    REQUIRE(lseek(file, 0, SEEK_SET) == 0);
    struct error error = { 0 };
    struct buffer bytes = { 0 };
    struct archive *archive = archive_adopt(fdopen(file, "r"), NULL, &error);
    for (size_t i = 0; archive && i < archive->entries.count; i++) {
        const struct archive_entry *entry = &archive->entries.items[i];
        if (entry->path && !entry->is_unsafe)
            require_inside(text_of(entry->path));
        if (entry->size < 1 << 20 && archive_read(archive, entry, &bytes, &error))
            REQUIRE(bytes.length == entry->size);
    }
    archive_close(archive);
    buffer_clear(&bytes);
    error_clear(&error);
}
