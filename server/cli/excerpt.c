#include "server/cli/excerpt.h"

#include "packs/archive.h"
#include "packs/files.h"

#include <fcntl.h>
#include <utf8proc.h>

/* Characters on either side of the caret. A minified file is one long line. */
enum {
    MARGIN = 60
};

static void read_from_archive(struct excerpts *excerpts, const char *path, const char *name,
                              size_t max_bytes)
{
    struct error error = { 0 };
    if (!text_equal(text_of(excerpts->archive_path), text_of(path))) {
        archive_close(excerpts->archive);
        string_replace(&excerpts->archive_path, xstrdup(path));
        int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        excerpts->archive = file < 0 ? NULL : archive_open(file, &error);
    }
    if (excerpts->archive)
        list_each (entry, &excerpts->archive->entries)
            if (strcmp(entry->name, name) == 0 && entry->size <= max_bytes)
                archive_read(excerpts->archive, entry, &excerpts->bytes, &error);
    error_clear(&error);
}

/* The length of the part of a path that names an archive, or 0. */
static size_t archive_prefix(const char *file)
{
    struct stat status;
    for (const char *slash = file; (slash = strchr(slash + 1, '/'));) {
        char *path = text_copy(text_between(file, slash));
        bool is_archive = stat(path, &status) == 0 && S_ISREG(status.st_mode);
        free(path);
        if (is_archive)
            return (size_t)(slash - file);
    }
    return 0;
}

static void read_file(struct excerpts *excerpts, const char *file, size_t max_bytes)
{
    string_replace(&excerpts->file, xstrdup(file));
    excerpts->bytes.length = 0;
    buffer_clear(&excerpts->text.converted);
    excerpts->text = (struct unicode_text){ 0 };
    size_t prefix = archive_prefix(file);
    char *archive = text_copy((struct text){ file, prefix });
    if (prefix)
        read_from_archive(excerpts, archive, file + prefix + 1, max_bytes);
    else
        file_read(AT_FDCWD, file, max_bytes, &excerpts->bytes, &(struct stamp){ 0 });
    free(archive);
    encoding_decode(buffer_text(&excerpts->bytes), &excerpts->text);
}

/* None if the text has no such line. */
static struct text find_line(struct text text, uint32_t number)
{
    for (size_t start = 0, end = 0; start <= text.length; start = ++end) {
        while (end < text.length && text.data[end] != '\n' && text.data[end] != '\r')
            end++;
        if (!--number)
            return (struct text){ text.data + start, end - start };
        end += text_starts_with(text_from(text, end), TEXT("\r\n"));
    }
    return NO_TEXT;
}

/* Returns how many cells of a terminal stand before the column. */
static size_t write_window(struct buffer *out, struct text line, uint32_t column)
{
    size_t cells = 0;
    if (column > MARGIN + 1) {
        buffer_add_string(out, "...");
        cells = 3;
    }
    for (uint32_t at = 1; line.length && at <= column + MARGIN; at++) {
        int32_t c;
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)line.data, (utf8proc_ssize_t)line.length, &c);
        struct text character = { line.data, width > 0 ? (size_t)width : 1 };
        line = text_from(line, character.length);
        if (at + MARGIN < column)
            continue;
        size_t start = out->length;
        buffer_add_printable(out, c == '\t' ? TEXT("    ") : character);
        if (at < column)
            cells += out->length - start == character.length ? (size_t)utf8proc_charwidth(c)
                                                             : out->length - start;
    }
    buffer_add_string(out, line.length ? "...\n" : "\n");
    return cells;
}

void excerpt_write(struct buffer *out, struct excerpts *excerpts, const struct registry *registry,
                   const struct problem *problem, const char *colour)
{
    if (!problem->file || !problem->position.line)
        return;
    if (!text_equal(text_of(excerpts->file), text_of(problem->file)))
        read_file(excerpts, problem->file, registry->rules->limits.file_bytes);
    struct text line = find_line(excerpts->text.text, problem->position.line);
    if (text_is_empty(line))
        return;
    buffer_format(out, "%5u | ", problem->position.line);
    size_t cells = write_window(out, line, problem->position.column);
    buffer_format(out, "      | %*s%s^%s\n", (int)cells, "", colour, *colour ? "\033[0m" : "");
}

void excerpts_clear(struct excerpts *excerpts)
{
    free(excerpts->file);
    free(excerpts->archive_path);
    buffer_clear(&excerpts->bytes);
    buffer_clear(&excerpts->text.converted);
    archive_close(excerpts->archive);
}
