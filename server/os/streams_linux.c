#include "server/os/streams.h"

#include "codecs/base/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>
#include <uv.h>

struct streams {
    int output;
    int stop[2];
};

struct streams *streams_open(void)
{
    struct streams *streams = xmalloc(sizeof *streams);
    signal(SIGPIPE, SIG_IGN);
    streams->output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    /* One that is closed would have its number taken by the next file. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (uv_pipe(streams->stop, 0, 0) != 0)
        out_of_memory();
    return streams;
}

static bool wait_for(const struct streams *streams, int descriptor, short event)
{
    struct pollfd waits[] = { { streams->stop[0], POLLIN, 0 }, { descriptor, event, 0 } };
    while (descriptor >= 0 && poll(waits, COUNT_OF(waits), -1) < 0 && errno == EINTR)
        continue;
    return waits[1].revents && !waits[0].revents;
}

size_t streams_read(const struct streams *streams, char *room, size_t size)
{
    while (wait_for(streams, STDIN_FILENO, POLLIN)) {
        ssize_t count = read(STDIN_FILENO, room, size);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count > 0 ? (size_t)count : 0;
    }
    return 0;
}

/* A pipe with any room has room for PIPE_BUF, so this waits only where it can be stopped. Making
 * the descriptor non-blocking would do so for all who share it. */
size_t streams_write(const struct streams *streams, struct text text)
{
    while (wait_for(streams, streams->output, POLLOUT)) {
        ssize_t count =
            write(streams->output, text.data, text.length < PIPE_BUF ? text.length : PIPE_BUF);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count > 0 ? (size_t)count : 0;
    }
    return 0;
}

void streams_stop(const struct streams *streams)
{
    close(streams->stop[1]);
}

void streams_close(struct streams *streams)
{
    close(streams->stop[0]);
    if (streams->output >= 0)
        close(streams->output);
    free(streams);
}
