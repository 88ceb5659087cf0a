/* man: the tables of the command line, the settings and the commands, as roff. */
#include "server/cli/output.h"
#include "server/cli/tables.h"

/* One line. What stands between backticks is bold. */
static void write_line(struct buffer *out, struct text text)
{
    bool is_bold = false;
    buffer_add_string(out, "\\&");
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '`')
            buffer_add_string(out, (is_bold = !is_bold) ? "\\fB" : "\\fR");
        else if (c == '-' || (c == '\\' && (i + 1 == text.length || text.data[i + 1] != '|')))
            buffer_add_string(out, c == '-' ? "\\-" : "\\e");
        else if (c != '\\')
            buffer_add_char(out, c);
    }
    buffer_add_char(out, '\n');
}

/* Frees the term. */
static void write_item(struct buffer *out, char *term, const char *meaning)
{
    buffer_add_string(out, ".TP\n");
    write_line(out, text_of(term));
    write_line(out, text_of(meaning));
    free(term);
}

static struct text take_cell(struct text *row)
{
    size_t length = 0;
    while (length < row->length &&
           (row->data[length] != '|' || (length && row->data[length - 1] == '\\')))
        length++;
    struct text cell = text_trim((struct text){ row->data, length });
    *row = text_from(*row, length < row->length ? length + 1 : length);
    return cell;
}

/* The first cell is the term and the last its meaning. Those between follow, under their titles. */
static void write_row(struct buffer *out, struct text row, struct text titles)
{
    struct buffer rest = { 0 };
    buffer_add_string(out, ".TP\n");
    write_line(out, take_cell(&row));
    take_cell(&titles);
    while (row.length) {
        struct text cell = take_cell(&row);
        struct text title = take_cell(&titles);
        if (cell.length && row.length)
            buffer_format(&rest, "%s%.*s: %.*s.", rest.length ? " " : "", (int)title.length,
                          title.data, (int)cell.length, cell.data);
        else if (cell.length)
            write_line(out, cell);
    }
    if (rest.length)
        write_line(out, buffer_text(&rest));
    buffer_clear(&rest);
}

static void write_topic(struct buffer *out, const char *heading, const char *topic)
{
    struct buffer markdown = { 0 };
    struct text titles = NO_TEXT;
    help_write_topic(&markdown, topic);
    buffer_format(out, ".SH %s\n", heading);
    for (struct text rest = buffer_text(&markdown); rest.length;) {
        struct text line = text_cut(&rest, '\n');
        if (text_starts_with(line, TEXT("## "))) {
            buffer_add_string(out, ".SS ");
            write_line(out, text_from(line, 3));
        } else if (text_starts_with(rest, TEXT("|---"))) {
            titles = text_from(line, 1);
        } else if (text_starts_with(line, TEXT("| "))) {
            write_row(out, text_from(line, 1), titles);
        }
    }
    buffer_clear(&markdown);
}

static void write_takers(struct buffer *out, const struct option *option)
{
    struct buffer takers = { 0 };
    size_t count = 0;
    each_subcommand (each)
        if (subcommand_takes(each, option))
            buffer_format(&takers, "%s`%s`", count++ ? ", " : "For ", each->name);
    buffer_add_char(&takers, '.');
    if (count < subcommand_count)
        write_line(out, buffer_text(&takers));
    buffer_clear(&takers);
}

static void write_program(struct buffer *out)
{
    buffer_add_string(
        out, ".SH SYNOPSIS\n.B assetd\n.I SUBCOMMAND\n.RI [ OPTION ]...\n.SH DESCRIPTION\n");
    write_line(
        out,
        TEXT("assetd loads layered packs of JSON into typed stores, reloads them as they are "
             "edited, and answers plugins in the Redis protocol and over HTTP. It reads "
             "`./assetd.yaml` if that is there, and otherwise takes the packs for Hytale mods."));
    buffer_add_string(out, ".SH SUBCOMMANDS\n");
    each_subcommand (each)
        write_item(out, xformat("`%s` %s", each->name, each->operands), each->summary);
    buffer_add_string(out, ".SH OPTIONS\n");
    each_option (option, NULL) {
        write_item(out,
                   xformat("`%s%s%s` %s", option->alias ? option->alias : "",
                           option->alias ? ", " : "", option->name,
                           option->value ? option->value : ""),
                   option->summary);
        write_takers(out, option);
    }
    buffer_add_string(out, ".SH SIGNALS\n");
    write_item(out, xstrdup("`SIGHUP`"),
               "Scans the packs, and reads the configuration and the tokens again.");
    write_item(out, xstrdup("`SIGTERM`, `SIGINT`"), "Closes the sockets and ends.");
    buffer_add_string(out, ".SH EXIT STATUS\n" EXIT_STATUS_HELP "\n");
}

static void write_settings(struct buffer *out)
{
    buffer_add_string(out, ".SH DESCRIPTION\nA YAML file. Paths are relative to it, and a running "
                           "daemon follows its edits.\n");
    write_topic(out, "SETTINGS", "settings");
    write_topic(out, "BUILT\\-IN COMPONENTS", "components");
}

static void write_protocol(struct buffer *out)
{
    buffer_add_string(out, ".SH DESCRIPTION\n");
    write_line(out, TEXT("Any Redis client can send these commands. An address is `Store:Key`, or "
                         "`Store#12` by index."));
    write_topic(out, "COMMANDS", "commands");
    write_topic(out, "HTTP ROUTES", "routes");
    write_topic(out, "PROBLEM CODES", "problems");
}

enum exit_status run_man(struct invocation *invocation)
{
    static const struct {
        const char *section;
        const char *name;
        const char *summary;
        void (*write)(struct buffer *out);
    } pages[] = {
        { "1", "assetd", "a content server for games", write_program },
        { "5", "assetd.yaml", "the configuration of assetd", write_settings },
        { "7", "assetd\\-protocol", "the commands, routes and problem codes of assetd",
          write_protocol },
    };
    size_t page = 0;
    while (page < COUNT_OF(pages) &&
           strcmp(pages[page].section, invocation->operands.items[0]) != 0)
        page++;
    if (page == COUNT_OF(pages))
        return output_fail(EXIT_USAGE, "the man pages are in the sections 1, 5 and 7");
    struct buffer out = { 0 };
    buffer_format(&out,
                  ".TH %s %s \"\" \"assetd " ASSETD_VERSION "\"\n.nh\n.ad l\n.SH NAME\n%s \\- %s\n",
                  pages[page].name, pages[page].section, pages[page].name, pages[page].summary);
    pages[page].write(&out);
    buffer_add_string(&out, ".SH SEE ALSO\n");
    for (size_t other = 0, count = 0; other < COUNT_OF(pages); other++)
        if (other != page)
            buffer_format(&out, ".BR %s (%s)%s\n", pages[other].name, pages[other].section,
                          count++ ? "" : ",");
    return output_finish(&out, EXIT_FINE);
}
