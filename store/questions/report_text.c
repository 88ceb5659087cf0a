/* The findings of a report, as lines and as JSON. */
#include "codecs/base/suggest.h"
#include "codecs/json/write.h"
#include "store/questions/report.h"

enum {
    AFFECTED_LISTED = 100
};

void finding_write_message(struct buffer *out, const struct finding *finding)
{
    buffer_add_string(out, finding->problem->message);
    suggestion_append(&(struct suggestion){ .best = finding->suggestion }, out);
    size_t down_count = finding->affected.count - finding->stale_count;
    if (down_count) {
        buffer_add_string(out, " (takes down ");
        buffer_add_count(out, down_count, "other asset");
    }
    if (finding->stale_count) {
        buffer_add_string(out, down_count ? "; leaves " : " (leaves ");
        buffer_add_count(out, finding->stale_count, "other asset");
        buffer_add_string(out, " stale");
    }
    if (finding->affected.count)
        buffer_add_char(out, ')');
}

void finding_write_line(struct buffer *out, const struct finding *finding)
{
    const struct problem *problem = finding->problem;
    struct buffer line = { 0 };
    if (problem->file)
        buffer_add_string(&line, problem->file);
    else if (problem->address)
        buffer_format(&line, "built-in %s", problem->address);
    if (problem->position.line)
        buffer_format(&line, ":%u:%u", problem->position.line, problem->position.column);
    buffer_format(&line, "%s%s: ", line.length ? ": " : "", severity_name(problem->severity));
    finding_write_message(&line, finding);
    buffer_format(&line, " [%s]", problem_kinds[problem->code].name);
    buffer_add_printable(out, buffer_text(&line));
    buffer_clear(&line);
}

static void put_if_given(struct buffer *out, const char *name, const char *string)
{
    if (string)
        json_put_string(out, name, string);
}

static void put_affected(struct buffer *out, const struct finding *finding)
{
    json_put_integer(out, "count", (int64_t)finding->affected.count);
    json_open(out, "affected", '[');
    entry_list first = finding->affected;
    first.count = first.count < AFFECTED_LISTED ? first.count : AFFECTED_LISTED;
    entries_put_addresses(out, &first);
    buffer_add_char(out, ']');
}

void finding_open_json(struct buffer *out, const struct finding *finding)
{
    const struct problem *problem = finding->problem;
    struct buffer message = { 0 };
    finding_write_message(&message, finding);
    json_open(out, NULL, '{');
    json_put_string(out, "severity", severity_name(problem->severity));
    json_put_string(out, "code", problem_kinds[problem->code].name);
    json_put_string(out, "message", buffer_string(&message));
    put_if_given(out, "pack", problem->pack);
    put_if_given(out, "file", problem->file);
    if (problem->position.line) {
        json_put_integer(out, "line", problem->position.line);
        json_put_integer(out, "column", problem->position.column);
    }
    put_if_given(out, "address", problem->address);
    put_if_given(out, "field", problem->field);
    put_if_given(out, "store", problem->wanted_store);
    put_if_given(out, "key", problem->wanted_store ? problem->wanted : NULL);
    put_if_given(out, "suggestion", finding->suggestion);
    if (finding->affected.count)
        put_affected(out, finding);
    if (problem->excused)
        json_put_bool(out, "excused", true);
    buffer_clear(&message);
}

void report_write_json(struct buffer *out, const char *name, const struct report *report)
{
    json_open(out, name, '[');
    list_each (finding, &report->findings) {
        finding_open_json(out, finding);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}
