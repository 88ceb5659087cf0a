/* probe_latency SOCKET BLOCKS [own]: asks for a block four times a millisecond until its input
 * ends. Then prints the count, and in milliseconds the 99th percentile and the longest wait. With
 * `own`, it adds the longest that was the loop's own. That is a wait less the time in which the
 * loop or this program was ready to run but had no core. It still has the time for which a virtual
 * machine's host took the core.
 */
#include "codecs/base/list.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum {
    PAUSE_NS = 250000
};

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "probe_latency: %s\n", what);
    exit(1);
}

static int64_t now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int connect_to(const char *path)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int server = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(server, (struct sockaddr *)&address, sizeof address) != 0)
        fail("cannot connect");
    return server;
}

/* What the scheduler has counted for one thread. */
struct turns {
    int64_t running_ns;
    int64_t queued_ns;
};

static int open_turns(pid_t process)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/schedstat", (int)process);
    int file = open(path, O_RDONLY);
    if (file < 0)
        fail("this kernel does not count how long threads wait for a core");
    return file;
}

/* The loop is the daemon's first thread. */
static int open_turns_of_loop(int server)
{
    struct ucred peer;
    if (getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer }) != 0)
        fail("cannot tell the server's process");
    return open_turns(peer.pid);
}

static struct turns read_turns(int file)
{
    char text[96] = { 0 };
    if (pread(file, text, sizeof text - 1, 0) <= 0)
        fail("the server has gone");
    char *rest;
    int64_t running_ns = strtoll(text, &rest, 10);
    return (struct turns){ .running_ns = running_ns, .queued_ns = strtoll(rest, NULL, 10) };
}

/* The two may have been queued at the same time, so it is never less than the loop has run. */
static int64_t own_part(int64_t wait, struct turns loop, struct turns probe)
{
    int64_t unqueued = wait - loop.queued_ns - probe.queued_ns;
    int64_t running = loop.running_ns < wait ? loop.running_ns : wait;
    return unqueued > running ? unqueued : running;
}

static struct turns turns_since(int file, struct turns before)
{
    struct turns now = read_turns(file);
    return (struct turns){ .running_ns = now.running_ns - before.running_ns,
                           .queued_ns = now.queued_ns - before.queued_ns };
}

static int64_t time_lookup(int server, unsigned long long number)
{
    char bytes[1 << 14];
    int length = snprintf(bytes, sizeof bytes, "GET Block:Block_%012llu\r\n", number);
    int64_t started = now_ns();
    if (write(server, bytes, (size_t)length) != length)
        fail("cannot write");
    for (ssize_t got = 0; got < 3 || memcmp(bytes + got - 3, "}\r\n", 3) != 0;) {
        ssize_t count = read(server, bytes + got, sizeof bytes - (size_t)got);
        if (count <= 0 || bytes[0] != '$' || bytes[1] == '-')
            fail("the reply is no value");
        got += count;
    }
    return now_ns() - started;
}

static int compare_waits(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        fail("usage: probe_latency SOCKET BLOCKS [own]");
    int server = connect_to(argv[1]);
    unsigned long long blocks = strtoull(argv[2], NULL, 10);
    int loop = open_turns_of_loop(server);
    int probe = open_turns(getpid());
    int64_t longest_own = 0;
    LIST(int64_t) waits = { 0 };
    puts("probing");
    fflush(stdout);

    struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
    do {
        struct turns loop_before = read_turns(loop);
        struct turns probe_before = read_turns(probe);
        int64_t wait = time_lookup(server, waits.count * 7919 % blocks);
        struct turns of_probe = turns_since(probe, probe_before);
        int64_t own = own_part(wait, turns_since(loop, loop_before), of_probe);
        longest_own = own > longest_own ? own : longest_own;
        /* A long wait also counts for each request that would have been sent meanwhile. */
        for (; wait >= 0; wait -= PAUSE_NS)
            list_add(&waits, wait);
    } while (ppoll(&input, 1, &(struct timespec){ .tv_nsec = PAUSE_NS }, NULL) == 0);

    if (!waits.count)
        fail("the clock ran backwards");
    list_sort(&waits, compare_waits);
    size_t p99 = waits.count * 99 / 100;
    printf("%zu %.3f %.3f", waits.count, (double)waits.items[p99] / 1e6,
           (double)waits.items[waits.count - 1] / 1e6);
    if (argc > 3)
        printf(" %.3f", (double)longest_own / 1e6);
    putchar('\n');
    list_clear(&waits);
    return 0;
}
