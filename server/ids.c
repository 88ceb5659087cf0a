#include "server/ids.h"

#include "packs/files.h"
#include "packs/write.h"
#include "server/log.h"

#include <errno.h>
#include <time.h>

#define IDS_FILE "ids"
#define HEADER "assetd ids, format 1"

enum {
    RESERVED_AT_ONCE = 1 << 24
};

static uint64_t read_ceiling(const char *folder)
{
    struct buffer bytes = { 0 };
    int64_t ceiling = 0;
    int failure = file_read_below(folder, TEXT(IDS_FILE), 256, false, &bytes);
    struct text rest = buffer_text(&bytes);
    bool is_good = !failure && text_equal(text_cut(&rest, '\n'), TEXT(HEADER)) &&
                   text_to_integer(text_trim(rest), &ceiling) && ceiling > 0 &&
                   ceiling < INT64_C(1) << 53;
    if (!is_good && failure != ENOENT)
        log_line("warning: %s/" IDS_FILE
                 " cannot be read, so the ids of entities rest on the clock alone",
                 folder);
    buffer_clear(&bytes);
    return is_good ? (uint64_t)ceiling : 0;
}

static void save_ceiling(const char *folder, uint64_t ceiling)
{
    struct error error = { 0 };
    char *content = xformat(HEADER "\n%llu\n", (unsigned long long)ceiling);
    if (!pack_write_file(folder, IDS_FILE, text_of(content), &error))
        log_line("warning: %s; the ids of entities rest on the clock alone", error.message);
    error_clear(&error);
    free(content);
}

uint64_t ids_take(struct ids *ids, const char *state_folder, size_t count)
{
    if (!ids->next) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        uint64_t by_clock = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000 + 1;
        uint64_t saved = read_ceiling(state_folder);
        ids->next = saved > by_clock ? saved : by_clock;
    }
    ids->next += count;
    if (ids->next > ids->ceiling)
        save_ceiling(state_folder, ids->ceiling = ids->next + RESERVED_AT_ONCE);
    return ids->next - count;
}
