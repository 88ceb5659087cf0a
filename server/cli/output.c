#include "server/cli/output.h"

#include "packs/disk/files.h"
#include "server/os/process.h"

#include <errno.h>
#include <stdio.h>

void output_write(struct buffer *out)
{
    if (out->length)
        fwrite(out->data, 1, out->length, stdout);
    out->length = 0;
}

enum exit_status output_finish(struct buffer *out, enum exit_status status)
{
    output_write(out);
    buffer_clear(out);
    if (fflush(stdout) != 0 || ferror(stdout))
        return output_fail(EXIT_USAGE, "cannot write the output: %s", errno_text(errno));
    return status;
}

enum exit_status output_fail(enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    struct buffer line = { 0 };
    buffer_add_string(&line, "assetd: ");
    buffer_add_printable(&line, text_of(message));
    buffer_add_char(&line, '\n');
    stderr_write(buffer_text(&line));
    buffer_clear(&line);
    free(message);
    return status;
}

enum exit_status output_save(const char *path, struct text content)
{
    struct error error = { 0 };
    bool ok = file_write(path, content, &error);
    enum exit_status status = ok ? EXIT_FINE : output_fail(EXIT_USAGE, "%s", error.message);
    struct buffer line = { 0 };
    if (ok) {
        buffer_add_string(&line, "wrote ");
        buffer_add_printable(&line, text_of(path));
        buffer_add_char(&line, '\n');
    }
    error_clear(&error);
    return output_finish(&line, status);
}
