#include "server/state/ids.h"

#include "packs/disk/files.h"
#include "server/os/log.h"

#include <errno.h>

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
    if (!file_write_below(folder, IDS_FILE, text_of(content), &error))
        log_line("warning: %s; the ids of entities rest on the clock alone", error.message);
    error_clear(&error);
    free(content);
}

static uint64_t choose_first(const char *folder)
{
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    uint64_t by_clock = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec + 1;
    uint64_t saved = read_ceiling(folder);
    return saved > by_clock ? saved : by_clock;
}

uint64_t ids_take(struct ids *ids, size_t count)
{
    uv_mutex_lock(&ids->lock);
    uint64_t first = ids->next ? ids->next : choose_first(ids->state_folder);
    ids->next = first + count;
    if (ids->next > ids->ceiling)
        save_ceiling(ids->state_folder, ids->ceiling = ids->next + RESERVED_AT_ONCE);
    uv_mutex_unlock(&ids->lock);
    return first;
}

static void reserve(uv_work_t *work)
{
    ids_take(work->data, 0);
}

void ids_start(struct ids *ids, uv_loop_t *loop, const char *state_folder)
{
    *ids = (struct ids){ .state_folder = state_folder, .work.data = ids };
    uv_mutex_init(&ids->lock);
    uv_queue_work(loop, &ids->work, reserve, NULL);
}
