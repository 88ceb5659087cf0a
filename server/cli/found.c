#include "server/cli/found.h"

#include "codecs/json/compare.h"
#include "server/cli/forms.h"
#include "server/cli/output.h"

#include <utf8proc.h>

enum {
    WIDEST_CELL = 60
};

/* JSON values, row by row, with the heading first. A missing field is none. */
struct grid {
    LIST(struct text) cells;
    size_t width;
};

static struct grid read_grid(struct text json)
{
    struct grid grid = { 0 };
    list_add(&grid.cells, TEXT("\"Key\""));
    for (struct json_cursor field = json_enter(member(json, "fields")); json_step(&field);)
        if (is_json_string(field.value))
            list_add(&grid.cells, field.value);
    grid.width = grid.cells.count;
    for (struct json_cursor row = json_enter(member(json, "rows")); json_step(&row);) {
        struct text values = member(row.value, "values");
        list_add(&grid.cells, member(row.value, "key"));
        for (size_t column = 1; column < grid.width; column++) {
            struct text cell = json_member(values, json_unquote(grid.cells.items[column]));
            list_add(&grid.cells, cell);
        }
    }
    return grid;
}

static void warn_of_gaps(const struct grid *grid, struct text json)
{
    size_t stale = 0;
    for (struct json_cursor row = json_enter(member(json, "rows")); json_step(&row);)
        stale += is_set(row.value, "stale");
    if (grid->cells.count == grid->width)
        output_fail(EXIT_FINE, "no asset passes the filter, of %lld that were searched",
                    (long long)number_of(json, "searched"));
    if (number_of(json, "failed"))
        output_fail(EXIT_FINE, "not searched, since they fail: %lld; `assetd check` shows why",
                    (long long)number_of(json, "failed"));
    if (stale)
        output_fail(EXIT_FINE, "rows that show a last good value: %zu; `assetd check` shows why",
                    stale);
    for (size_t column = 1; column < grid->width && grid->cells.count > grid->width; column++) {
        size_t at = column + grid->width;
        while (at < grid->cells.count && !grid->cells.items[at].data)
            at += grid->width;
        if (at >= grid->cells.count)
            output_fail(EXIT_FINE, "no row has the field %.*s",
                        TEXT_SHOWN(grid->cells.items[column]));
    }
}

/* Leaves the text in `shown`, cut short unless it is whole, and gives its width on a terminal. */
static size_t show_cell(struct buffer *shown, struct text cell, bool is_whole)
{
    shown->length = 0;
    write_plain(shown, cell.data ? cell : TEXT("-"));
    size_t width = 0;
    for (size_t at = 0; at < shown->length;) {
        int32_t c;
        if (width >= WIDEST_CELL && !is_whole) {
            shown->length = at;
            buffer_add_string(shown, "...");
            return width + strlen("...");
        }
        /* What is printable is valid UTF-8. */
        at += (size_t)utf8proc_iterate((const uint8_t *)shown->data + at,
                                       (utf8proc_ssize_t)(shown->length - at), &c);
        width += (size_t)utf8proc_charwidth(c);
    }
    return width;
}

struct column {
    size_t width;
    bool has_text; /* Otherwise it is set to the right, so that the digits line up. */
};

static void write_columns(struct buffer *out, const struct grid *grid)
{
    struct column *columns = xcalloc(grid->width, sizeof *columns);
    struct buffer shown = { 0 };
    for (size_t at = 0; at < grid->cells.count; at++) {
        struct text cell = grid->cells.items[at];
        struct column *column = &columns[at % grid->width];
        size_t width = show_cell(&shown, cell, column == columns);
        column->width = width > column->width ? width : column->width;
        column->has_text |= at >= grid->width && cell.data && !is_json_number(cell);
    }
    for (size_t at = 0; at < grid->cells.count; at++) {
        const struct column *column = &columns[at % grid->width];
        bool is_last = (at + 1) % grid->width == 0;
        int gap =
            (int)(column->width - show_cell(&shown, grid->cells.items[at], column == columns));
        buffer_format(out, "%*s%s%*s%s", column->has_text ? 0 : gap, "", buffer_string(&shown),
                      column->has_text && !is_last ? gap : 0, "", is_last ? "\n" : "  ");
    }
    buffer_clear(&shown);
    free(columns);
}

void write_found_table(struct buffer *out, struct text json)
{
    struct grid grid = read_grid(json);
    if (grid.width == 1) {
        for (size_t at = 1; at < grid.cells.count; at++) {
            write_plain(out, grid.cells.items[at]);
            buffer_add_char(out, '\n');
        }
    } else if (grid.cells.count > grid.width) {
        write_columns(out, &grid);
    }
    warn_of_gaps(&grid, json);
    list_clear(&grid.cells);
}

/* A spreadsheet would run a text that starts like a formula, so that gets an apostrophe. Line
 * breaks stay, and other control characters are spelled out. */
static void write_csv_cell(struct buffer *out, struct text cell)
{
    struct buffer text = { 0 };
    if (is_json_string(cell))
        json_unescape(&text, json_unquote(cell));
    else
        buffer_add(&text, cell);
    struct text start = text_trim(buffer_text(&text));
    bool is_like_formula =
        is_json_string(cell) && start.length && start.data[0] && strchr("=+-@", start.data[0]);
    bool is_quoted = is_like_formula || strcspn(buffer_string(&text), "\",;\n") < text.length;
    buffer_add_string(out, is_like_formula ? "\"'" : is_quoted ? "\"" : "");
    for (struct text rest = buffer_text(&text); rest.length;) {
        size_t plain = 0;
        while (plain < rest.length && rest.data[plain] != '"' && rest.data[plain] != '\n')
            plain++;
        buffer_add_printable(out, (struct text){ rest.data, plain });
        if (plain < rest.length)
            buffer_add_string(out, rest.data[plain++] == '"' ? "\"\"" : "\n");
        rest = text_from(rest, plain);
    }
    buffer_add_string(out, is_quoted ? "\"" : "");
    buffer_clear(&text);
}

void write_found_csv(struct buffer *out, struct text json)
{
    struct grid grid = read_grid(json);
    for (size_t at = 0; at < grid.cells.count; at++) {
        write_csv_cell(out, grid.cells.items[at]);
        buffer_add_char(out, (at + 1) % grid.width ? ',' : '\n');
    }
    warn_of_gaps(&grid, json);
    list_clear(&grid.cells);
}
