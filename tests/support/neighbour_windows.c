/* Another Windows program, for the tests under Wine. It prints "ok" or "failed", and keeps what it
 * has opened until its input ends.
 *
 *     neighbour hold FILE         as a virus scanner may, shared with nobody
 *     neighbour map FILE          as a reader of snapshots does
 *     neighbour move FROM TO      as an editor or a download does
 *     neighbour ping PIPE         as a plugin does
 *
 * Or it is an importer: `shout` copies its input in capitals, and `flood` writes without end. */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

static HANDLE open_as(const char *path, DWORD access, DWORD sharing)
{
    return CreateFileA(path, access, sharing, NULL, OPEN_EXISTING, 0, NULL);
}

static bool map(const char *path)
{
    HANDLE file =
        open_as(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
    HANDLE section = CreateFileMappingA(file, NULL, PAGE_READONLY, 0, 0, NULL);
    return MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0);
}

static bool ping(const char *name)
{
    HANDLE pipe = open_as(name, GENERIC_READ | GENERIC_WRITE, 0);
    char reply[16] = "";
    DWORD count;
    return WriteFile(pipe, "PING\r\n", 6, &count, NULL) &&
           ReadFile(pipe, reply, sizeof reply - 1, &count, NULL) && strcmp(reply, "+PONG\r\n") == 0;
}

static bool act(const char *verb, char **words)
{
    if (strcmp(verb, "hold") == 0)
        return open_as(words[0], GENERIC_READ, 0) != INVALID_HANDLE_VALUE;
    if (strcmp(verb, "move") == 0)
        return MoveFileExA(words[0], words[1], MOVEFILE_REPLACE_EXISTING);
    return strcmp(verb, "map") == 0 ? map(words[0]) : ping(words[0]);
}

int main(int count, char **words)
{
    if (count > 2) {
        puts(act(words[1], words + 2) ? "ok" : "failed");
        fflush(stdout);
    }
    while (count == 2 && strcmp(words[1], "flood") == 0)
        puts("more");
    for (int c; (c = getchar()) != EOF;)
        putchar(toupper(c));
    return 0;
}
