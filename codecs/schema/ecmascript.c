#include "codecs/schema/ecmascript.h"

#include <utf8proc.h>

enum {
    LAST_CHARACTER = 0x10FFFF,
    NO_CHARACTER = -1,
};

/* PCRE2 10.42 knows Unicode's categories only by their short names. */
static const char *const categories[][2] = {
    { "Other", "C" },
    { "Control", "Cc" },
    { "cntrl", "Cc" },
    { "Format", "Cf" },
    { "Unassigned", "Cn" },
    { "Private_Use", "Co" },
    { "Surrogate", "Cs" },
    { "Letter", "L" },
    { "LC", "L&" },
    { "Cased_Letter", "L&" },
    { "Lowercase_Letter", "Ll" },
    { "Modifier_Letter", "Lm" },
    { "Other_Letter", "Lo" },
    { "Titlecase_Letter", "Lt" },
    { "Uppercase_Letter", "Lu" },
    { "Mark", "M" },
    { "Combining_Mark", "M" },
    { "Spacing_Mark", "Mc" },
    { "Enclosing_Mark", "Me" },
    { "Nonspacing_Mark", "Mn" },
    { "Number", "N" },
    { "Decimal_Number", "Nd" },
    { "digit", "Nd" },
    { "Letter_Number", "Nl" },
    { "Other_Number", "No" },
    { "Punctuation", "P" },
    { "punct", "P" },
    { "Connector_Punctuation", "Pc" },
    { "Dash_Punctuation", "Pd" },
    { "Close_Punctuation", "Pe" },
    { "Final_Punctuation", "Pf" },
    { "Initial_Punctuation", "Pi" },
    { "Other_Punctuation", "Po" },
    { "Open_Punctuation", "Ps" },
    { "Symbol", "S" },
    { "Currency_Symbol", "Sc" },
    { "Modifier_Symbol", "Sk" },
    { "Math_Symbol", "Sm" },
    { "Other_Symbol", "So" },
    { "Separator", "Z" },
    { "Line_Separator", "Zl" },
    { "Paragraph_Separator", "Zp" },
    { "Space_Separator", "Zs" },
    { "Assigned", "^Cn" },
};

/* What \s matches. */
static const int32_t spaces[][2] = {
    { '\t', '\r' },     { ' ', ' ' },       { 0xA0, 0xA0 },     { 0x1680, 0x1680 },
    { 0x2000, 0x200A }, { 0x2028, 0x2029 }, { 0x202F, 0x202F }, { 0x205F, 0x205F },
    { 0x3000, 0x3000 }, { 0xFEFF, 0xFEFF },
};

static bool skip(struct text *rest, const char *prefix)
{
    bool is_there = text_starts_with(*rest, text_of(prefix));
    *rest = text_from(*rest, is_there ? strlen(prefix) : 0);
    return is_there;
}

static int32_t take_character(struct text *rest)
{
    int32_t c = 0;
    utf8proc_ssize_t width =
        utf8proc_iterate((const uint8_t *)rest->data, (utf8proc_ssize_t)rest->length, &c);
    *rest = text_from(*rest, width > 0 ? (size_t)width : rest->length);
    return c;
}

static void copy_character(struct buffer *out, struct text *rest)
{
    const char *start = rest->data;
    take_character(rest);
    buffer_add(out, text_between(start, rest->data));
}

/* Up to and with `end`, or else all. */
static void copy_through(struct buffer *out, struct text *rest, struct text end)
{
    const char *found = text_find(*rest, end);
    struct text part = found ? text_between(rest->data, found + end.length) : *rest;
    buffer_add(out, part);
    *rest = text_from(*rest, part.length);
}

/* Of an escape such as \u00e9 at the start, or NO_CHARACTER. */
static int32_t unit_at(struct text text)
{
    int32_t unit = skip(&text, "\\u") && text.length >= 4 ? 0 : NO_CHARACTER;
    for (size_t i = 0; unit >= 0 && i < 4; i++)
        unit = ascii_hex_value(text.data[i]) < 0 ? NO_CHARACTER
                                                 : unit * 16 + ascii_hex_value(text.data[i]);
    return unit;
}

/* Two escapes that are the halves of one character. */
static int32_t take_surrogates(struct text *rest)
{
    size_t width = strlen("\\uD83D");
    int32_t high = unit_at(*rest);
    int32_t low = high >= 0xD800 && high < 0xDC00 ? unit_at(text_from(*rest, width)) : NO_CHARACTER;
    if (low < 0xDC00 || low > 0xDFFF)
        return NO_CHARACTER;
    *rest = text_from(*rest, 2 * width);
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

static void write_character(struct buffer *out, int32_t c)
{
    buffer_format(out, "\\u{%x}", (unsigned)c);
}

static void write_range(struct buffer *out, int32_t first, int32_t last)
{
    write_character(out, first);
    buffer_add_char(out, '-');
    write_character(out, last);
}

/* As the members of a class. */
static void write_spaces(struct buffer *out, bool is_negated)
{
    int32_t next = 0;
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        write_range(out, is_negated ? next : spaces[i][0],
                    is_negated ? spaces[i][0] - 1 : spaces[i][1]);
        next = spaces[i][1] + 1;
    }
    if (is_negated)
        write_range(out, next, LAST_CHARACTER);
}

/* What follows \p{ or \P{. */
static void translate_property(struct buffer *out, struct text *rest)
{
    if (!skip(rest, "General_Category="))
        skip(rest, "gc=");
    for (size_t i = 0; i < COUNT_OF(categories); i++) {
        struct text after = *rest;
        if (skip(&after, categories[i][0]) && text_starts_with(after, TEXT("}"))) {
            buffer_add_string(out, categories[i][1]);
            *rest = after;
            break;
        }
    }
    copy_through(out, rest, TEXT("}"));
}

/* `rest` starts with a backslash, and has more. */
static void translate_escape(struct buffer *out, struct text *rest, bool is_in_class)
{
    char letter = rest->data[1];
    int32_t paired = take_surrogates(rest);
    if (paired != NO_CHARACTER) {
        write_character(out, paired);
        return;
    }
    *rest = text_from(*rest, 1);
    if (skip(rest, "s") || skip(rest, "S")) {
        buffer_add_string(out, is_in_class ? "" : "[");
        write_spaces(out, letter == 'S');
        buffer_add_string(out, is_in_class ? "" : "]");
    } else if (skip(rest, "v")) {
        write_character(out, '\v');
    } else if (skip(rest, "p{") || skip(rest, "P{")) {
        buffer_format(out, "\\%c{", letter);
        translate_property(out, rest);
    } else if (skip(rest, "Q")) {
        buffer_add_string(out, "\\Q");
        copy_through(out, rest, TEXT("\\E"));
    } else {
        /* These letters stand for themselves, where PCRE2 would refuse them. */
        buffer_add_string(out, ascii_is_one_of(letter, "ijlmqyFIJLMOTY") ? "" : "\\");
        copy_character(out, rest);
        if (letter == 'c')
            copy_character(out, rest);
    }
}

static bool starts_escape(struct text rest)
{
    return rest.length > 1 && rest.data[0] == '\\';
}

/* Whether the next member of a class stands for many characters, and so cannot end a range. */
static bool starts_set(struct text rest)
{
    return starts_escape(rest) && ascii_is_one_of(rest.data[1], "dDsSwWpP");
}

static bool starts_posix_set(struct text rest)
{
    if (!skip(&rest, "[:"))
        return false;
    skip(&rest, "^");
    while (rest.length && ascii_is_letter(rest.data[0]))
        rest = text_from(rest, 1);
    return skip(&rest, ":]");
}

/* What follows the opening bracket. */
static void translate_class(struct buffer *out, struct text *rest)
{
    for (bool follows_set = false; rest->length && rest->data[0] != ']';) {
        bool is_set = starts_set(*rest);
        char first = rest->data[0];
        if (starts_escape(*rest))
            translate_escape(out, rest, true);
        else if (starts_posix_set(*rest))
            copy_through(out, rest, TEXT(":]"));
        /* PCRE2 reads more into these than ECMAScript does. */
        else if (ascii_is_one_of(first, "[:.=") ||
                 (first == '-' && (follows_set || starts_set(text_from(*rest, 1)))))
            write_character(out, take_character(rest));
        else
            copy_character(out, rest);
        follows_set = is_set;
    }
}

/* Whether the group that starts here lets a dot match the end of a line, as (?s) does. */
static bool sets_dot_all(struct text rest)
{
    if (!skip(&rest, "(?"))
        return false;
    while (rest.length && ascii_is_one_of(rest.data[0], "imx"))
        rest = text_from(rest, 1);
    return skip(&rest, "s");
}

void ecmascript_translate(struct buffer *out, struct text pattern)
{
    /* It cannot decide a search, and as it stands PCRE2 knows not to try it at every place. */
    if (skip(&pattern, ".*"))
        buffer_add_string(out, ".*");
    for (bool keeps_dots = false; pattern.length;) {
        keeps_dots = keeps_dots || sets_dot_all(pattern);
        if (starts_escape(pattern)) {
            translate_escape(out, &pattern, false);
        } else if (text_starts_with(pattern, TEXT("(?#"))) {
            copy_through(out, &pattern, TEXT(")"));
        } else if (skip(&pattern, "[")) {
            buffer_add_char(out, '[');
            translate_class(out, &pattern);
        } else if (!keeps_dots && skip(&pattern, ".")) {
            buffer_add_string(out, "[^\\n\\r\\u2028\\u2029]");
        } else {
            copy_character(out, &pattern);
        }
    }
}
