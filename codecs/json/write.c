#include "codecs/json/write.h"

#include "codecs/json/scan.h"

#include <math.h>
#include <stdio.h>

static void separate(struct buffer *out)
{
    char last = (char)(out->length ? out->data[out->length - 1] : '[');
    if (last != '{' && last != '[' && last != ':')
        buffer_add_char(out, ',');
}

void json_put(struct buffer *out, const char *name)
{
    separate(out);
    if (name) {
        json_write_string(out, text_of(name));
        buffer_add_char(out, ':');
    }
}

void json_put_escaped(struct buffer *out, struct text name)
{
    separate(out);
    buffer_add_char(out, '"');
    buffer_add(out, name);
    buffer_add(out, TEXT("\":"));
}

void json_open(struct buffer *out, const char *name, char bracket)
{
    json_put(out, name);
    buffer_add_char(out, bracket);
}

void json_put_string(struct buffer *out, const char *name, const char *string)
{
    json_put(out, name);
    if (string)
        json_write_string(out, text_of(string));
    else
        buffer_add(out, TEXT("null"));
}

void json_put_strings(struct buffer *out, const char *name, const string_list *strings)
{
    json_open(out, name, '[');
    list_each (string, strings)
        json_put_string(out, NULL, *string);
    buffer_add_char(out, ']');
}

void json_put_integer(struct buffer *out, const char *name, int64_t value)
{
    json_put(out, name);
    buffer_add_integer(out, value);
}

void json_put_positive(struct buffer *out, const char *name, uint64_t value)
{
    if (value)
        json_put_integer(out, name, (int64_t)value);
    else
        json_put_json(out, name, NO_TEXT);
}

void json_put_double(struct buffer *out, const char *name, double value)
{
    json_put(out, name);
    if (isfinite(value))
        json_write_double(out, value);
    else
        buffer_add(out, TEXT("null"));
}

void json_put_float(struct buffer *out, const char *name, float value)
{
    char printed[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(printed, sizeof printed, "%.*g", digits, (double)value);
        if (strtof(printed, NULL) == value)
            break;
    }
    json_put_double(out, name, strtod(printed, NULL));
}

void json_put_floats(struct buffer *out, const char *name, const float *values, size_t count)
{
    json_open(out, name, '[');
    for (size_t i = 0; i < count; i++)
        json_put_float(out, NULL, values[i]);
    buffer_add_char(out, ']');
}

void json_put_bool(struct buffer *out, const char *name, bool value)
{
    json_put_json(out, name, value ? TEXT("true") : TEXT("false"));
}

void json_put_json(struct buffer *out, const char *name, struct text json)
{
    json_put(out, name);
    buffer_add(out, json.data ? json : TEXT("null"));
}

static void escape_well_formed(struct buffer *out, struct text text)
{
    static const char meanings[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *plain = text.data;
    for (const char *at = plain; at < text_end(text); at++) {
        if ((uint8_t)*at >= 0x20 && *at != '"' && *at != '\\')
            continue;
        buffer_add(out, text_between(plain, at));
        plain = at + 1;
        const char *meaning = *at ? strchr(meanings, *at) : NULL;
        if (meaning)
            buffer_add(out, (struct text){ (char[]){ '\\', letters[meaning - meanings] }, 2 });
        else
            buffer_format(out, "\\u%04x", (unsigned)*at);
    }
    buffer_add(out, text_between(plain, text_end(text)));
}

void json_escape(struct buffer *out, struct text text)
{
    while (text.length) {
        size_t valid = text_valid_utf8(text);
        escape_well_formed(out, (struct text){ text.data, valid });
        if (valid == text.length)
            return;
        buffer_add_character(out, 0xFFFD);
        text = text_from(text, valid + 1);
    }
}

void json_write_string(struct buffer *out, struct text text)
{
    buffer_add_char(out, '"');
    json_escape(out, text);
    buffer_add_char(out, '"');
}

/* `digits` with the decimal point after `point` of them, padded with zeros on either side. */
static void write_decimal(struct buffer *out, struct text digits, int point)
{
    int count = (int)digits.length;
    for (int i = point > 0 ? 0 : point - 1; i < count || i <= point; i++) {
        if (i == point)
            buffer_add_char(out, '.');
        buffer_add_char(out, (char)(i >= 0 && i < count ? digits.data[i] : '0'));
    }
}

/* Numbers that people type have few decimals. Dividing two exact doubles rounds as reading the
 * decimal does, which proves the digits without printing and parsing them. */
static bool write_few_decimals(struct buffer *out, double value)
{
    double scale = 1;
    for (int decimals = 0; decimals <= 4 && value * scale < 1e15; decimals++) {
        int64_t scaled = llrint(value * scale);
        if ((double)scaled / scale == value) {
            char digits[24];
            char *end = digits + sizeof digits;
            char *start = end;
            do
                *--start = (char)('0' + scaled % 10);
            while (scaled /= 10);
            write_decimal(out, text_between(start, end), (int)(end - start) - decimals);
            return true;
        }
        scale *= 10;
    }
    return false;
}

void json_write_double(struct buffer *out, double value)
{
    if (signbit(value))
        buffer_add_char(out, '-');
    value = fabs(value);
    if (write_few_decimals(out, value))
        return;

    /* Fifteen digits survive the round trip, except among the subnormal numbers. */
    char printed[32];
    for (int decimals = isnormal(value) ? 14 : 0; decimals <= 16; decimals++) {
        snprintf(printed, sizeof printed, "%#.*e", decimals, value);
        if (strtod(printed, NULL) == value)
            break;
    }
    const char *mark = strchr(printed, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    printed[1] = printed[0];
    struct text digits = text_between(printed + 1, mark);
    while (digits.length > 1 && digits.data[digits.length - 1] == '0')
        digits.length--;
    if (exponent >= -4 && exponent < 16) {
        write_decimal(out, digits, exponent + 1);
        return;
    }
    if (digits.length == 1)
        buffer_add(out, digits);
    else
        write_decimal(out, digits, 1);
    buffer_format(out, "e%d", exponent);
}

static void new_line(struct buffer *out, const struct json_style *style, size_t depth,
                     size_t max_length)
{
    buffer_add(out, style->newline);
    for (; depth && out->length <= max_length; depth--)
        buffer_add(out, style->indent);
}

bool json_write_styled(struct buffer *out, struct text json, const struct json_style *style,
                       size_t max_length)
{
    size_t depth = 0;
    const char *end = text_end(json);
    for (const char *at = json.data; at < end && out->length <= max_length;) {
        const char *after = json_token_end(at, end);
        bool opens = *at == '{' || *at == '[';
        if (opens && (*after == '}' || *after == ']')) {
            opens = false;
            after++;
        }
        if (*at == '}' || *at == ']')
            new_line(out, style, --depth, max_length);
        buffer_add(out, text_between(at, after));
        depth += opens;
        if (opens || *at == ',')
            new_line(out, style, depth, max_length);
        else if (*at == ':')
            buffer_add(out, style->space);
        at = after;
    }
    return out->length <= max_length;
}

void json_write_indented(struct buffer *out, struct text json)
{
    json_write_styled(out, json, &(struct json_style){ TEXT("  "), TEXT("\n"), TEXT(" ") },
                      SIZE_MAX);
    buffer_add_char(out, '\n');
}
