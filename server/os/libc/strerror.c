/* Windows' own has no words for half of these. Some say what the number stands for in our Windows
 * code, and the others are worded as on Linux. */
#include <errno.h>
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
        [ECONNREFUSED] = "Connection refused",
        [EEXIST] = "That name is taken, perhaps in another case, which Windows takes for the same",
        [EFBIG] = "File too large",
        [EHOSTUNREACH] = "A network share is used only if the command line, the editor or a "
                         "trusted configuration names it",
        [EILSEQ] = "Windows allows no such name: no device such as CON or NUL, none of "
                   "< > : \" | ? * \\, and no dot or space at the end",
        [EINVAL] = "Invalid argument",
        [EIO] = "Input/output error",
        [EISDIR] = "Is a directory",
        [ELOOP] = "It is a link or a junction",
        [EMFILE] = "Too many open files",
        [ENAMETOOLONG] = "File name too long",
        [ENODATA] = "No data available",
        [ENOENT] = "No such file or directory",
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
