/* The command's streams are files in memory, each under its number as a descriptor. */
#include "server/os/filter.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 127
};

static _Noreturn void become_command(const struct filter *filter, const int streams[STREAM_COUNT])
{
    string_list words = { 0 };
    filter_fill_in(filter, "/proc/self/fd/0", "/proc/self/fd/3", &words);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ filter->max_output_bytes, filter->max_output_bytes });
    /* None of them is below 3, so each is copied before its number is taken. */
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams[i], i);
    if (words.items[0] && (!filter->folder.length || chdir(text_copy(filter->folder)) == 0))
        execvp(words.items[0], words.items);
    fprintf(stderr, "it cannot be run: %s", errno_text(errno));
    _exit(CANNOT_RUN);
}

/* Up to `max_bytes` from the end. */
static bool read_stream(int stream, size_t max_bytes, struct buffer *out)
{
    struct stat status;
    size_t size = fstat(stream, &status) == 0 ? (size_t)status.st_size : 0;
    size_t length = size < max_bytes ? size : max_bytes;
    ssize_t count = pread(stream, buffer_reserve(out, length), length, (off_t)(size - length));
    out->length = count > 0 ? (size_t)count : 0;
    return out->length > 0;
}

static bool judge(const struct filter *filter, int status, int errors, struct error *error)
{
    const char *name = filter->words->items[0];
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ)
        return error_set(error, "limit: %s wrote more than %s", name, filter->limit_name);
    if (WIFSIGNALED(status))
        return error_set(error, "%s crashed with SIG%s", name, sigabbrev_np(WTERMSIG(status)));
    if (!WEXITSTATUS(status))
        return true;
    struct buffer complaint = { 0 };
    read_stream(errors, FILTER_COMPLAINT_BYTES, &complaint);
    error_set(error, "%s ended with status %d: %.*s", name, WEXITSTATUS(status),
              TEXT_SHOWN(text_trim(buffer_text(&complaint))));
    buffer_clear(&complaint);
    return false;
}

bool filter_run(const struct filter *filter, struct buffer *out, struct error *error)
{
    int streams[STREAM_COUNT];
    bool ok = true;
    for (size_t i = 0; i < STREAM_COUNT; i++)
        ok = (streams[i] = memfd_create("importer", MFD_CLOEXEC)) >= 0 && ok;
    ok = ok && pwrite(streams[STREAM_INPUT], filter->input.data, filter->input.length, 0) ==
                   (ssize_t)filter->input.length;
    pid_t child = ok ? fork() : -1;
    if (child == 0)
        become_command(filter, streams);
    int status;
    ok = child > 0 && waitpid(child, &status, 0) == child
             ? judge(filter, status, streams[STREAM_ERRORS], error)
             : error_set(error, "cannot start %s: %s", filter->words->items[0], errno_text(errno));
    if (ok && !read_stream(streams[STREAM_NAMED_OUTPUT], SIZE_MAX, out))
        read_stream(streams[STREAM_OUTPUT], SIZE_MAX, out);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return ok;
}
