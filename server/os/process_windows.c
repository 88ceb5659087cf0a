#include "server/os/process.h"

#include "packs/disk/paths.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <uv.h>

/* That header needs a macro that our uv.h has taken back. */
#define far
#include <timeapi.h>

enum {
    MOST_STREAMS = 2048,
    LARGEST_WRITE = 16 << 10,
    STATUS_OF_BAD_USAGE = 2,
};

/* MinGW's start-up code would otherwise be free to expand the * of a key, as in Block:*Door. */
int _dowildcard = 0; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static UINT former_code_page;

/* The terminal keeps its code page after we have gone. */
static void restore_terminal(void)
{
    fflush(NULL);
    SetConsoleOutputCP(former_code_page);
}

static bool understands_escapes(DWORD stream)
{
    DWORD mode;
    HANDLE handle = GetStdHandle(stream);
    return GetConsoleMode(handle, &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING ||
            SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
}

void process_prepare(void)
{
    /* The manifest asks for this. Without it, an argument could silently become another name. */
    if (GetACP() != CP_UTF8) {
        fputs("assetd: error: this needs Windows 10, version 1903, or later\n", stderr);
        exit(STATUS_OF_BAD_USAGE);
    }
    /* What is printed is then the same as on Linux, byte for byte. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* A terminal would otherwise get each byte of a character on its own. */
    setvbuf(stdout, NULL, _IOFBF, LARGEST_WRITE);
    former_code_page = GetConsoleOutputCP();
    if (former_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_terminal);
    /* A scan has a stream for each archive. */
    _setmaxstdio(MOST_STREAMS);
    /* A wait of 2 ms would otherwise take 16. */
    timeBeginPeriod(1);
}

void process_prepare_to_serve(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_ABOVE_NORMAL);
}

void process_list_data_folders(string_list *out)
{
    const char *data = getenv("APPDATA");
    path_allow_share(text_of(data));
    if (data && *data)
        list_add(out, xstrdup(data));
}

size_t process_descriptor_limit(void)
{
    return SIZE_MAX;
}

void process_raise_descriptor_limit(void)
{
}

bool stdout_is_terminal(void)
{
    return understands_escapes(STD_OUTPUT_HANDLE);
}

bool stderr_is_terminal(void)
{
    return understands_escapes(STD_ERROR_HANDLE);
}

void stderr_write(struct text text)
{
    DWORD count;
    while (text.length &&
           WriteFile(GetStdHandle(STD_ERROR_HANDLE), text.data,
                     text.length < LARGEST_WRITE ? (DWORD)text.length : LARGEST_WRITE, &count,
                     NULL))
        text = text_from(text, count);
}

void service_notify(enum service_state state)
{
    (void)state;
}
