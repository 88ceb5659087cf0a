/* A wait on a standard stream cannot always be ended on Windows. So each has a thread to do the
 * waiting, which is left behind if need be, and ends with the process. */
#include "server/os/streams.h"

#include "codecs/base/heap.h"

#include <io.h>
#include <stdio.h>
#include <uv.h>

enum {
    PUMP_BYTES = 64 << 10
};

struct pump {
    HANDLE stream;
    bool reads;
    HANDLE asked;
    HANDLE done;
    DWORD length; /* Wanted, and then moved. */
    char bytes[PUMP_BYTES];
};

struct streams {
    HANDLE stopped;
};

static struct pump input = { .reads = true };
static struct pump output;

static HANDLE event_new(bool stays_set)
{
    HANDLE event = CreateEventW(NULL, stays_set, FALSE, NULL);
    if (!event)
        out_of_memory();
    return event;
}

static void keep_pumping(void *context)
{
    struct pump *pump = context;
    while (WaitForSingleObject(pump->asked, INFINITE) == WAIT_OBJECT_0) {
        DWORD count = 0;
        bool ok = pump->reads ? ReadFile(pump->stream, pump->bytes, pump->length, &count, NULL)
                              : WriteFile(pump->stream, pump->bytes, pump->length, &count, NULL);
        pump->length = ok ? count : 0;
        SetEvent(pump->done);
    }
}

static void start_pump(struct pump *pump, DWORD stream)
{
    HANDLE self = GetCurrentProcess();
    DuplicateHandle(self, GetStdHandle(stream), self, &pump->stream, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    pump->asked = event_new(false);
    pump->done = event_new(false);
    if (uv_thread_create(&(uv_thread_t){ 0 }, keep_pumping, pump) != 0)
        out_of_memory();
}

struct streams *streams_open(void)
{
    struct streams *streams = xmalloc(sizeof *streams);
    streams->stopped = event_new(true);
    start_pump(&input, STD_INPUT_HANDLE);
    start_pump(&output, STD_OUTPUT_HANDLE);
    _dup2(_fileno(stderr), _fileno(stdout));
    return streams;
}

/* Writes the bytes, unless they are NULL and it is to read. */
static size_t run_pump(const struct streams *streams, struct pump *pump, const char *bytes,
                       size_t length)
{
    if (WaitForSingleObject(streams->stopped, 0) == WAIT_OBJECT_0)
        return 0;
    pump->length = length < PUMP_BYTES ? (DWORD)length : PUMP_BYTES;
    if (bytes)
        memcpy(pump->bytes, bytes, pump->length);
    SetEvent(pump->asked);
    HANDLE waits[] = { pump->done, streams->stopped };
    return WaitForMultipleObjects(COUNT_OF(waits), waits, FALSE, INFINITE) == WAIT_OBJECT_0
               ? pump->length
               : 0;
}

size_t streams_read(const struct streams *streams, char *room, size_t size)
{
    size_t count = run_pump(streams, &input, NULL, size);
    memcpy(room, input.bytes, count);
    return count;
}

size_t streams_write(const struct streams *streams, struct text text)
{
    return run_pump(streams, &output, text.data, text.length);
}

void streams_stop(const struct streams *streams)
{
    SetEvent(streams->stopped);
}

void streams_close(struct streams *streams)
{
    CloseHandle(streams->stopped);
    free(streams);
}
