#include "server/cli/forms.h"

enum {
    LONGEST_VALUE = 100,
    BEFORE_A_DIFFERENCE = 30,
};

void write_plain(struct buffer *out, struct text value)
{
    char *string = json_string_copy(value);
    buffer_add_printable(out, string ? text_of(string) : value);
    free(string);
}

static void write_value(struct buffer *out, struct text value)
{
    struct text start = { value.data, value.length > LONGEST_VALUE ? LONGEST_VALUE : value.length };
    start.length = text_valid_utf8(start);
    buffer_add_printable(out, value.data ? start : TEXT("(nothing)"));
    if (start.length < value.length)
        buffer_add_string(out, "...");
}

void write_value_against(struct buffer *out, struct text value, struct text other)
{
    size_t same = 0;
    while (same < value.length && same < other.length && value.data[same] == other.data[same])
        same++;
    if (same > LONGEST_VALUE - BEFORE_A_DIFFERENCE &&
        (value.length > LONGEST_VALUE || other.length > LONGEST_VALUE)) {
        size_t start = same - BEFORE_A_DIFFERENCE;
        while (start < same && (value.data[start] & 0xc0) == 0x80)
            start++;
        buffer_add_string(out, "...");
        value = text_from(value, start);
    }
    write_value(out, value);
}

void write_form(struct buffer *out, const char *form, struct text object)
{
    while (*form) {
        size_t length =
            *form == '%' || *form == '=' ? strspn(form + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
        if (length)
            (*form == '%' ? write_plain : write_value)(
                out, json_member(object, (struct text){ form + 1, length }));
        else
            buffer_add_char(out, *form);
        form += length + 1;
    }
}

void write_changed_fields(struct buffer *out, struct text change)
{
    for (struct json_cursor field = json_enter(member(change, "fields")); json_step(&field);) {
        struct text before = member(field.value, "before");
        struct text after = member(field.value, "after");
        write_form(out, "    %field: ", field.value);
        write_value_against(out, before, after);
        buffer_add_string(out, " -> ");
        write_value_against(out, after, before);
        buffer_add_char(out, '\n');
    }
}

void write_problem(struct buffer *out, struct text problem)
{
    if (member(problem, "file").data)
        write_form(out,
                   member(problem, "line").data ? "%file:%line:%column: " : "%file: ", problem);
    write_form(out, "%severity: %message [%code]\n", problem);
}

void write_each(struct buffer *out, const char *label, struct text strings)
{
    for (struct json_cursor string = json_enter(strings); json_step(&string);) {
        buffer_add_string(out, label);
        write_plain(out, string.value);
        buffer_add_char(out, '\n');
    }
}

void write_count(struct buffer *out, int64_t count, const char *noun)
{
    buffer_format(out, "%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}
