/* replay TARGET: runs the target on each file of its corpus, so that a finding is a test in every
 * build. */
#include "packs/disk/files.h"
#include "tests/fuzz/targets.h"

#include <fcntl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    fuzz_target *target = fuzz_target_find(argc == 2 ? argv[1] : NULL);
    char *path = xformat("tests/fuzz/corpus/%s", argv[1]);
    int folder = open(path, O_RDONLY | O_DIRECTORY);
    folder_listing listing = { 0 };
    REQUIRE(folder_list(folder, &listing) == 0 && listing.count);
    list_each (entry, &listing) {
        struct buffer bytes = { 0 };
        fprintf(stderr, "%s/%s\n", path, entry->name);
        REQUIRE(file_read(folder, entry->name, SIZE_MAX, &bytes, &(struct stamp){ 0 }) == 0);
        target(buffer_text(&bytes));
        buffer_clear(&bytes);
    }
    folder_listing_clear(&listing);
    free(path);
    return 0;
}
