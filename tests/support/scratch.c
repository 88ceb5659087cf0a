#include "tests/support/scratch.h"

#include "packs/disk/folder.h"

#include <time.h>
#include <uv.h>
#include <zip.h>

enum {
    LINK_MODE = 0120777
};

static int64_t seconds_ahead;

/* Takes the place of libuv's, which is the clock of the disk layer. */
int uv_gettimeofday(uv_timeval64_t *tv)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    tv->tv_sec = now.tv_sec + seconds_ahead;
    tv->tv_usec = (int32_t)(now.tv_nsec / 1000);
    return 0;
}

void age_all_files(void)
{
    seconds_ahead = 3600;
}

int scratch_enter(void **state)
{
    seconds_ahead = 0;
    char outer[MAX_PATH_BYTES];
    if (uv_os_tmpdir(outer, &(size_t){ sizeof outer }) != 0)
        return -1;
    uv_fs_t request;
    char *pattern = xformat("%s/assetd-test-XXXXXX", outer);
    int result = uv_fs_mkdtemp(NULL, &request, pattern, NULL);
    *state = xstrdup(request.path);
    uv_fs_req_cleanup(&request);
    free(pattern);
    return result < 0 ? -1 : uv_chdir(*state);
}

int scratch_leave(void **state)
{
    int result = uv_chdir("..");
    remove_path(*state);
    free(*state);
    return result;
}

void put_folder(const char *path)
{
    assert_true(folders_make(path, &(struct error){ 0 }));
}

void put_outer_folder(const char *path)
{
    char *folder = path_outer_folder(path);
    put_folder(folder);
    free(folder);
}

void put_file(const char *path, const char *text)
{
    put_outer_folder(path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void put_archive(const char *path, const char *const entries[])
{
    put_outer_folder(path);
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (; *entries; entries += 2) {
        const char *text = entries[1];
        int64_t number =
            zip_file_add(zip, *entries, zip_source_buffer(zip, text, strlen(text), 0), 0);
        assert_true(number >= 0);
        if (text_starts_with(text_of(text), TEXT("->")))
            zip_file_set_external_attributes(zip, (uint64_t)number, 0, ZIP_OPSYS_UNIX,
                                             (uint32_t)LINK_MODE << 16);
    }
    assert_int_equal(zip_close(zip), 0);
}

void remove_path(const char *path)
{
    uv_fs_t request;
    if (path_kind(path, LINKS_NOT_FOLLOWED) != PATH_FOLDER) {
        assert_int_equal(file_remove(path), 0);
        return;
    }
    assert_true(uv_fs_scandir(NULL, &request, path, 0, NULL) >= 0);
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;) {
        char *inner = xformat("%s/%s", path, entry.name);
        remove_path(inner);
        free(inner);
    }
    uv_fs_req_cleanup(&request);
    assert_int_equal(folder_remove_child(folder_current(), path), 0);
}

void assert_file(const char *path, const char *expected)
{
    struct buffer bytes = { 0 };
    assert_int_equal(file_read_named(path, SIZE_MAX, &bytes), 0);
    assert_buffer(&bytes, expected);
}

char *join_strings(string_list *strings)
{
    struct buffer joined = { 0 };
    list_each (string, strings)
        buffer_format(&joined, "%s%s", joined.length ? ", " : "", *string);
    string_list_clear(strings);
    return buffer_take(&joined);
}

void assert_taken(char *string, const char *expected)
{
    assert_string_equal(string ? string : "none", expected);
    free(string);
}

void assert_error(struct error *error, const char *part)
{
    assert_contains(error->message ? error->message : "no error", part);
    error_clear(error);
}
