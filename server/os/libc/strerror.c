/* Windows' own has no words for half of these. Some say what the number stands for in our Windows
 * code, and the others are worded as on Linux. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

char *strerror(int number)
{
    static char *const texts[] = {
        [0] = "Success",
        [EACCES] = "Permission denied",
        [EAGAIN] = "Resource temporarily unavailable",
        [EBADF] = "Bad file descriptor",
        [EBUSY] = "Another program has it open",
        [ECANCELED] = "Operation canceled",
        [ECONNABORTED] = "Software caused connection abort",
        [ECONNREFUSED] = "Connection refused",
        [ECONNRESET] = "Connection reset by peer",
        [EEXIST] = "That name is taken, perhaps in another case, which Windows takes for the same",
        [EFBIG] = "File too large",
        [EHOSTUNREACH] = "No route to host",
        [EILSEQ] = ("Windows allows no such name: no device such as CON or NUL, none of "
                    "< > : \" | ? * \\, and no dot or space at the end"),
        [EINVAL] = "Invalid argument",
        [EIO] = "Input/output error",
        [EISDIR] = "Is a directory",
        [ELOOP] = "It is a link or a junction",
        [EMFILE] = "Too many open files",
        [ENAMETOOLONG] = "File name too long",
        [ENETUNREACH] = "Network is unreachable",
        [ENODATA] = "No data available",
        [ENOENT] = "No such file or directory",
        [ENOLINK] = ("A network share is used only if the command line, the editor or a "
                     "trusted configuration names it"),
        [ENOMEM] = "Cannot allocate memory",
        [ENOSPC] = "No space left on device",
        [ENOTDIR] = "Not a directory",
        [ENOTEMPTY] = "Directory not empty",
        [ENOTSUP] = "Operation not supported",
        [EPERM] = "Operation not permitted",
        [EPIPE] = "Broken pipe",
        [EROFS] = "Read-only file system",
        [ETIMEDOUT] = "Connection timed out",
        [EXDEV] = "It is on another drive",
    };
    size_t at = (size_t)number;
    return at < sizeof texts / sizeof *texts && texts[at] ? texts[at] : "Unknown error";
}

static errno_t copy_text(char *out, size_t size, int number)
{
    snprintf(out, size, "%s", strerror(number));
    return 0;
}

/* hiredis and libzip call this one, by the name that it has as an import. */
errno_t (*const imported_strerror_s)(char *, size_t, int) __asm__("__imp_strerror_s") = copy_text;
