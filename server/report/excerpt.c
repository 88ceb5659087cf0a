#include "server/report/excerpt.h"

#include "packs/archive.h"
#include "packs/disk/files.h"
#include "packs/disk/folder.h"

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
        excerpts->archive = archive_open(path, &error);
    }
    const struct archive *archive = excerpts->archive;
    const struct archive_entry *entry =
        archive && text_starts_with(text_of(name), archive->wrapper)
            ? archive_find(archive, text_of(name + archive->wrapper.length))
            : NULL;
    if (entry && entry->size <= max_bytes)
        archive_read(archive, entry, &excerpts->bytes, &error);
    error_clear(&error);
}

/* The length of the part of a path that names an archive, or 0. */
static size_t archive_prefix(const char *file)
{
    for (const char *slash = file; (slash = strchr(slash + 1, '/'));) {
        char *path = text_copy(text_between(file, slash));
        bool is_archive = path_kind(path, LINKS_FOLLOWED) == PATH_FILE;
        free(path);
        if (is_archive)
            return (size_t)(slash - file);
    }
    return 0;
}

static void read_anywhere(struct excerpts *excerpts, const char *file, size_t max_bytes)
{
    size_t prefix = archive_prefix(file);
    char *archive = text_copy((struct text){ file, prefix });
    if (prefix)
        read_from_archive(excerpts, archive, file + prefix + 1, max_bytes);
    else
        folder_read_file(folder_current(), file, max_bytes, &excerpts->bytes, &(struct stamp){ 0 });
    free(archive);
}

static void read_in_pack(struct excerpts *excerpts, const struct pack_info *pack, const char *file,
                         size_t max_bytes)
{
    const char *inner = pack && pack->path ? pack_inner_path(pack, file) : NULL;
    if (inner && pack->is_archive)
        read_from_archive(excerpts, pack->path, inner, max_bytes);
    else if (inner)
        file_read_below(pack->path, text_of(inner), max_bytes, false, &excerpts->bytes);
}

struct text excerpts_read(struct excerpts *excerpts, const struct registry *registry,
                          const char *pack, const char *file)
{
    size_t max_bytes = registry->rules->limits.file_bytes;
    if (text_equal(text_of(excerpts->file), text_of(file)))
        return excerpts->text.text;
    string_replace(&excerpts->file, xstrdup(file));
    buffer_clear(&excerpts->bytes);
    buffer_clear(&excerpts->text.converted);
    excerpts->text = (struct unicode_text){ 0 };
    if (excerpts->keeps_to_packs)
        read_in_pack(excerpts, pack_order_find(registry->packs, text_of(pack)), file, max_bytes);
    else
        read_anywhere(excerpts, file, max_bytes);
    if (excerpts->bytes.data)
        encoding_decode(buffer_text(&excerpts->bytes), &excerpts->text);
    return excerpts->text.text;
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

static struct text take_character(struct text *text, int32_t *c)
{
    utf8proc_ssize_t width =
        utf8proc_iterate((const uint8_t *)text->data, (utf8proc_ssize_t)text->length, c);
    struct text character = { text->data, width > 0 ? (size_t)width : 1 };
    *text = text_from(*text, character.length);
    return character;
}

struct excerpt excerpt_find(struct excerpts *excerpts, const struct registry *registry,
                            const struct problem *problem)
{
    struct position at = problem->position;
    struct text file = problem->file && at.line
                           ? excerpts_read(excerpts, registry, problem->pack, problem->file)
                           : NO_TEXT;
    struct text rest = file.data ? find_line(file, at.line) : NO_TEXT;
    if (text_is_empty(rest))
        return (struct excerpt){ 0 };
    struct excerpt excerpt = { .first_column = at.column > MARGIN ? at.column - MARGIN : 1 };
    int32_t unused;
    for (uint32_t column = 1; rest.length && column < excerpt.first_column; column++)
        take_character(&rest, &unused);
    const char *start = rest.data;
    for (uint32_t column = excerpt.first_column; rest.length && column <= at.column + MARGIN;
         column++)
        take_character(&rest, &unused);
    excerpt.text = text_between(start, rest.data);
    excerpt.is_cut = rest.length > 0;
    return excerpt;
}

/* Returns how many cells of a terminal stand before the column. */
static size_t write_window(struct buffer *out, struct excerpt excerpt, uint32_t column)
{
    size_t cells = excerpt.first_column > 1 ? 3 : 0;
    buffer_add_string(out, cells ? "..." : "");
    for (uint32_t at = excerpt.first_column; excerpt.text.length; at++) {
        int32_t c;
        struct text character = take_character(&excerpt.text, &c);
        size_t start = out->length;
        buffer_add_printable(out, c == '\t' ? TEXT("    ") : character);
        if (at < column)
            cells += out->length - start == character.length ? (size_t)utf8proc_charwidth(c)
                                                             : out->length - start;
    }
    buffer_add_string(out, excerpt.is_cut ? "...\n" : "\n");
    return cells;
}

void excerpt_write(struct buffer *out, struct excerpts *excerpts, const struct registry *registry,
                   const struct problem *problem, const char *colour)
{
    struct excerpt excerpt = excerpt_find(excerpts, registry, problem);
    if (!excerpt.text.data)
        return;
    buffer_format(out, "%5u | ", problem->position.line);
    size_t cells = write_window(out, excerpt, problem->position.column);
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
