/* An I-Regexp is nearly a pattern of PCRE2 already. So this mostly checks its grammar, which has no
 * \d, no lazy repeats and no (?...), and copies it. */
#include "codecs/jsonpath/regex.h"

static bool take(struct text *rest, char c)
{
    bool is_there = rest->length && rest->data[0] == c;
    *rest = text_from(*rest, is_there);
    return is_there;
}

static bool take_one_of(struct text *rest, const char *set)
{
    return rest->length && ascii_is_one_of(rest->data[0], set) && take(rest, rest->data[0]);
}

static bool take_digits(struct text *rest)
{
    size_t before = rest->length;
    while (take_one_of(rest, "0123456789"))
        continue;
    return rest->length < before;
}

/* \p{Lu} or \P{L}. */
static bool take_category(struct text *rest)
{
    static const char *const categories[] = { "Llmotu", "Mcen",  "Ndlo", "Pcdefios",
                                              "Zlps",   "Sckmo", "Ccfno" };
    struct text after = *rest;
    if (!take(&after, '\\') || !take_one_of(&after, "pP") || !take(&after, '{'))
        return false;
    for (size_t i = 0; i < COUNT_OF(categories); i++) {
        if (!take(&after, categories[i][0]))
            continue;
        take_one_of(&after, categories[i] + 1);
        if (!take(&after, '}'))
            return false;
        *rest = after;
        return true;
    }
    return false;
}

/* An escaped character, or any but the special ones. */
static bool take_character(struct text *rest, const char *special)
{
    if (take(rest, '\\'))
        return take_one_of(rest, "()*+-.?[\\]^nrt{|}");
    if (!rest->length || ascii_is_one_of(rest->data[0], special))
        return false;
    do
        *rest = text_from(*rest, 1);
    while (rest->length && (rest->data[0] & 0xc0) == 0x80);
    return true;
}

static bool take_class_item(struct text *rest)
{
    if (take_category(rest))
        return true;
    if (!take_character(rest, "-[]"))
        return false;
    return text_starts_with(*rest, TEXT("-]")) || !take(rest, '-') || take_character(rest, "-[]");
}

/* After its bracket. */
static bool copy_class(struct buffer *out, struct text *rest)
{
    buffer_add_string(out, take(rest, '^') ? "[^" : "[");
    /* Or PCRE2 would take [:a:] for a class of POSIX. */
    if (rest->length && ascii_is_one_of(rest->data[0], ":.="))
        buffer_add_char(out, '\\');
    const char *start = rest->data;
    if (!take(rest, '-') && !take_class_item(rest))
        return false;
    while (!take(rest, ']')) {
        if (text_starts_with(*rest, TEXT("-]")))
            take(rest, '-');
        else if (!take_class_item(rest))
            return false;
    }
    buffer_add(out, text_between(start, rest->data));
    return true;
}

static bool copy_repeat(struct buffer *out, struct text *rest)
{
    const char *start = rest->data;
    if (take(rest, '{')) {
        if (!take_digits(rest))
            return false;
        if (take(rest, ','))
            take_digits(rest);
        if (!take(rest, '}'))
            return false;
    } else {
        take_one_of(rest, "*+?");
    }
    buffer_add(out, text_between(start, rest->data));
    return true;
}

static bool copy_atom(struct buffer *out, struct text *rest)
{
    const char *start = rest->data;
    if (take(rest, '['))
        return copy_class(out, rest);
    /* The standard's own mapping to PCRE leaves ^ and $ as anchors, and its test suite agrees. */
    if (take(rest, '^'))
        buffer_add_string(out, "(?:\\A)");
    else if (take(rest, '$'))
        buffer_add_string(out, "(?:\\z)");
    else if (take(rest, '.'))
        buffer_add_string(out, "[^\\n\\r]");
    else if (take_category(rest) || take_character(rest, "()*+?[]{|}"))
        buffer_add(out, text_between(start, rest->data));
    else
        return false;
    return true;
}

/* PCRE2 refuses {2,1} and [z-a], which the grammar lets pass. */
bool iregexp_translate(struct buffer *out, struct text pattern, bool is_whole)
{
    size_t open = 0;
    size_t branch_start = out->length;
    while (pattern.length) {
        /* A search tries each place anyway, so a leading .* would only square its work. */
        if (!is_whole && out->length == branch_start && text_starts_with(pattern, TEXT(".*"))) {
            pattern = text_from(pattern, 2);
        } else if (take(&pattern, '(')) {
            buffer_add_string(out, "(?:");
            open++;
        } else if (take(&pattern, '|')) {
            buffer_add_char(out, '|');
            branch_start = open ? branch_start : out->length;
        } else if (open && take(&pattern, ')')) {
            buffer_add_char(out, ')');
            open--;
            if (!copy_repeat(out, &pattern))
                return false;
        } else if (!copy_atom(out, &pattern) || !copy_repeat(out, &pattern)) {
            return false;
        }
    }
    return !open;
}
