/* probe_latency SOCKET BLOCKS: asks for a block four times a millisecond until its input ends.
 * Then prints the count, the 99th percentile and the longest wait, in milliseconds. */
#include "codecs/base/list.h"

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
    if (argc != 3)
        fail("usage: probe_latency SOCKET BLOCKS");
    int server = connect_to(argv[1]);
    unsigned long long blocks = strtoull(argv[2], NULL, 10);
    LIST(int64_t) waits = { 0 };
    puts("probing");
    fflush(stdout);

    struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
    do {
        /* A long wait also counts for each request that would have been sent meanwhile. */
        for (int64_t wait = time_lookup(server, waits.count * 7919 % blocks); wait >= 0;
             wait -= PAUSE_NS)
            list_add(&waits, wait);
    } while (ppoll(&input, 1, &(struct timespec){ .tv_nsec = PAUSE_NS }, NULL) == 0);

    if (!waits.count)
        fail("the clock ran backwards");
    list_sort(&waits, compare_waits);
    size_t p99 = waits.count * 99 / 100;
    printf("%zu %.3f %.3f\n", waits.count, (double)waits.items[p99] / 1e6,
           (double)waits.items[waits.count - 1] / 1e6);
    list_clear(&waits);
    return 0;
}
