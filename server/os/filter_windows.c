/* The command's streams are temporary files. Windows cannot limit their size, so it is watched. */
#include "server/os/filter.h"

#include "packs/disk/files.h"
#include "packs/disk/open_file.h"
#include "server/os/program_windows.h"
#include "server/os/scratch.h"

enum {
    LOOK_MS = 10
};

struct run {
    const struct filter *filter;
    char *paths[STREAM_COUNT];
    uv_process_t process;
    uv_timer_t timer;
    int64_t status;
};

static bool has_written_too_much(const struct run *run)
{
    for (size_t i = STREAM_OUTPUT; i < STREAM_COUNT; i++) {
        struct file_status status;
        path_status(run->paths[i], LINKS_NOT_FOLLOWED, &status);
        if (status.size > run->filter->max_output_bytes)
            return true;
    }
    return false;
}

static void on_timer(uv_timer_t *timer)
{
    struct run *run = timer->data;
    if (has_written_too_much(run))
        uv_process_kill(&run->process, SIGKILL);
}

static void on_exit(uv_process_t *process, int64_t status, int signal_number)
{
    (void)signal_number;
    struct run *run = process->data;
    run->status = status;
    uv_close((uv_handle_t *)&run->timer, NULL);
    uv_close((uv_handle_t *)process, NULL);
}

/* Returns 0 or libuv's error. */
static int run_to_end(struct run *run, uv_stdio_container_t streams[STREAM_NAMED_OUTPUT])
{
    uv_loop_t loop;
    string_list words = { 0 };
    if (uv_loop_init(&loop) != 0)
        out_of_memory();
    filter_fill_in(run->filter, run->paths[STREAM_INPUT], run->paths[STREAM_NAMED_OUTPUT], &words);
    char *folder = run->filter->folder.length ? text_copy(run->filter->folder) : NULL;
    uv_timer_init(&loop, &run->timer);
    run->timer.data = run->process.data = run;
    int failure = uv_spawn(&loop, &run->process,
                           &(uv_process_options_t){ .exit_cb = on_exit,
                                                    .file = words.items[0],
                                                    .args = words.items,
                                                    .cwd = folder,
                                                    .flags = UV_PROCESS_WINDOWS_HIDE,
                                                    .stdio_count = STREAM_NAMED_OUTPUT,
                                                    .stdio = streams });
    if (failure)
        on_exit(&run->process, 0, 0);
    else
        uv_timer_start(&run->timer, on_timer, LOOK_MS, LOOK_MS);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    string_list_clear(&words);
    free(folder);
    return failure;
}

static int run_on_files(struct run *run)
{
    uv_fs_t request;
    uv_stdio_container_t streams[STREAM_NAMED_OUTPUT];
    int failure = 0;
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        int flags = i == STREAM_INPUT ? UV_FS_O_RDONLY : UV_FS_O_WRONLY | UV_FS_O_CREAT;
        int file = uv_fs_open(NULL, &request, run->paths[i], flags, 0600, NULL);
        uv_fs_req_cleanup(&request);
        streams[i] = (uv_stdio_container_t){ .flags = UV_INHERIT_FD, .data.fd = file };
        failure = file < 0 ? file : failure;
    }
    if (!failure)
        failure = run_to_end(run, streams);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i].data.fd >= 0)
            uv_fs_close(NULL, &request, streams[i].data.fd, NULL);
    return failure;
}

/* Up to `max_bytes` from the end. */
static bool read_stream(const char *path, size_t max_bytes, struct buffer *out)
{
    struct open_file *file;
    struct file_status status;
    out->length = 0;
    if (open_file_open(path, &file) == 0 && open_file_status(file, &status) == 0) {
        size_t length = status.size < max_bytes ? status.size : max_bytes;
        open_file_read(file, status.size - length, length, out);
    }
    open_file_close(file);
    return out->length > 0;
}

static bool judge(const struct run *run, int failure, struct error *error)
{
    const char *name = run->filter->words->items[0];
    if (failure)
        return error_set(error, "%s cannot be run: %s", name, uv_strerror(failure));
    if (has_written_too_much(run))
        return error_set(error, "limit: %s wrote more than %s", name, run->filter->limit_name);
    if (!run->status)
        return true;
    struct buffer complaint = { 0 };
    read_stream(run->paths[STREAM_ERRORS], FILTER_COMPLAINT_BYTES, &complaint);
    error_set(error, "%s ended with status %lld: %.*s", name, (long long)run->status,
              TEXT_SHOWN(text_trim(buffer_text(&complaint))));
    buffer_clear(&complaint);
    return false;
}

bool filter_run(const struct filter *filter, struct buffer *out, struct error *error)
{
    static const char *const names[STREAM_COUNT] = { "input", "stdout", "stderr", "output" };
    struct run run = { .filter = filter };
    char *folder = scratch_of_process(GetCurrentProcessId());
    for (size_t i = 0; i < STREAM_COUNT; i++)
        run.paths[i] = xformat("%s/%s", folder, names[i]);
    scratch_remove(folder);
    bool ok = file_write(run.paths[STREAM_INPUT], filter->input, error) &&
              judge(&run, run_on_files(&run), error);
    if (ok && !read_stream(run.paths[STREAM_NAMED_OUTPUT], SIZE_MAX, out))
        read_stream(run.paths[STREAM_OUTPUT], SIZE_MAX, out);
    scratch_remove(folder);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        free(run.paths[i]);
    free(folder);
    return ok;
}
