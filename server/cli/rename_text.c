/* What `assetd rename` prints. */
#include "server/cli/rename.h"

enum {
    /* Bytes on either side of a change. A minified file is one long line. */
    MARGIN = 80
};

static bool is_line_end(char c)
{
    return c == '\r' || c == '\n';
}

static bool is_inside_character(char c)
{
    return (c & 0xc0) == 0x80;
}

/* The part of its line around a span. */
static struct span surroundings(struct text text, struct span span)
{
    struct span part = span;
    while (part.start && !is_line_end(text.data[part.start - 1]) &&
           (span.start - part.start < MARGIN || is_inside_character(text.data[part.start])))
        part.start--;
    while (part.end < text.length && !is_line_end(text.data[part.end]) &&
           (part.end - span.end < MARGIN || is_inside_character(text.data[part.end])))
        part.end++;
    return part;
}

static void write_marked(struct buffer *out, char mark, struct text text, bool is_cut_before,
                         bool is_cut_after)
{
    while (text.length) {
        struct text line = text_cut(&text, '\n');
        line.length -= text_ends_with(line, TEXT("\r"));
        buffer_format(out, "  %c %s", mark, is_cut_before ? "..." : "");
        for (; line.length && line.data[0] == '\t'; line = text_from(line, 1))
            buffer_add_char(out, '\t');
        buffer_add_printable(out, line);
        buffer_add_string(out, is_cut_after ? "...\n" : "\n");
    }
}

/* Shows the first edit with those beside it, and returns how many that were. */
static size_t write_hunk(struct buffer *out, const char *file, const struct lines *lines,
                         const struct text_edit *edits, size_t count)
{
    struct text text = lines->text;
    bool adds_lines = strchr(edits->text, '\n');
    struct span part = adds_lines ? edits->span : surroundings(text, edits->span);
    size_t shown = 1;
    while (shown < count && edits[shown].span.start < part.end)
        part.end = surroundings(text, edits[shown++].span).end;
    struct buffer after = { 0 };
    text_edits_apply(&after, text, part, edits, shown);
    bool is_cut_before = !adds_lines && part.start && !is_line_end(text.data[part.start - 1]);
    bool is_cut_after = !adds_lines && part.end < text.length && !is_line_end(text.data[part.end]);
    buffer_add_printable(out, text_of(file));
    buffer_format(out, ":%u\n", lines_position(lines, edits->span.start).line);
    write_marked(out, '-', text_between(text.data + part.start, text.data + part.end),
                 is_cut_before, is_cut_after);
    write_marked(out, '+', buffer_text(&after), is_cut_before, is_cut_after);
    buffer_clear(&after);
    return shown;
}

static void write_arrow(struct buffer *out, const char *verb, const char *from, const char *to)
{
    char *line = xformat("%s %s -> %s", verb, from, to);
    buffer_add_printable(out, text_of(line));
    buffer_add_char(out, '\n');
    free(line);
}

void rename_write_preview(struct buffer *out, const struct renaming *renaming)
{
    const struct rename_plan *plan = &renaming->plan;
    list_each (renamed, &plan->names) {
        char *address = xformat("%s:%s", ADDRESS_OF((*renamed)->from));
        write_arrow(out, "key", address, (*renamed)->to.text.data);
        free(address);
    }
    list_each (file, &plan->files)
        if ((*file)->new_file)
            write_arrow(out, "move", (*file)->item.name.data, (*file)->new_file);
    list_each (file, &plan->files) {
        const char *name = (*file)->item.name.data;
        const text_edit_list *edits = &(*file)->edits;
        for (size_t done = 0; done < edits->count;)
            done += write_hunk(out, name, workspace_read(renaming->workspace, name),
                               edits->items + done, edits->count - done);
    }
    buffer_add_string(out, plan->leftovers.count ? "\nLeft to you:\n" : "");
    list_each (leftover, &plan->leftovers) {
        leftover_write_line(out, leftover);
        buffer_add_char(out, '\n');
    }
    buffer_add_string(out, renaming->new_problems.findings.count ? "\nNew problems:\n" : "");
    list_each (finding, &renaming->new_problems.findings) {
        finding_write_line(out, finding);
        buffer_add_char(out, '\n');
    }
    buffer_add_char(out, '\n');
    if (renaming->lines_to_add.length) {
        renaming_write_alias_advice(out, renaming);
        buffer_add_char(out, '\n');
    }
}

void rename_write_last_line(struct buffer *out, const struct renaming *renaming, bool is_dry_run)
{
    size_t moves = 0;
    size_t uses = 0;
    list_each (file, &renaming->plan.files) {
        moves += (*file)->new_file != NULL;
        uses += (*file)->pack ? (*file)->edits.count : 0;
    }
    const struct renamed *first = renaming->plan.names.items[0];
    buffer_format(out, "%s %s:%s to %s%s (", is_dry_run ? "would rename" : "renamed",
                  ADDRESS_OF(first->from), first->to.text.data,
                  renaming_is_complete(renaming) ? "" : " only in part");
    buffer_add_count(out, moves, "file");
    buffer_add_string(out, ", ");
    buffer_add_count(out, uses, "use");
    buffer_add_char(out, ')');
    struct buffer reservations = { 0 };
    renaming_write_reservations(&reservations, renaming);
    buffer_format(out, "%s%s\n", reservations.length ? "; see above for " : "",
                  buffer_string(&reservations));
    buffer_clear(&reservations);
}

void rename_write_json(struct buffer *out, const struct renaming *renaming, bool is_dry_run)
{
    buffer_add_char(out, '{');
    renaming_put_json(out, renaming, is_dry_run);
    buffer_add_string(out, "}\n");
}
