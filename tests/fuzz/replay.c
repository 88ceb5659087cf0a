/* replay TARGET: runs the target on each file of its corpus, so that a finding is a test in every
 * build. */
#include "packs/disk/folder.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    fuzz_target *target = fuzz_target_find(argc == 2 ? argv[1] : NULL);
    char *path = xformat("tests/fuzz/corpus/%s", argv[1]);
    struct folder *folder;
    REQUIRE(folder_open(path, &folder) == 0);
    folder_listing listing = { 0 };
    REQUIRE(folder_list(folder, &listing) == 0 && listing.count);
    list_each (entry, &listing) {
        struct buffer bytes = { 0 };
        fprintf(stderr, "%s/%s\n", path, entry->name);
        REQUIRE(folder_read_file(folder, entry->name, SIZE_MAX, &bytes, &(struct stamp){ 0 }) == 0);
        target(buffer_text(&bytes));
        buffer_clear(&bytes);
    }
    folder_listing_clear(&listing);
    folder_close(folder);
    free(path);
    return 0;
}
