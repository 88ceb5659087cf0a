#include "codecs/schema/pattern.h"

#include "codecs/json/scan.h"

enum {
    MATCH_STEPS = 1000000,
    MATCH_HEAP_KIB = 16 << 10,
};

/* PCRE2 10.42 knows Unicode's categories only by their short names. */
static void shorten_categories(struct buffer *out, struct text pattern)
{
    static const char *const names[][2] = {
        { "{Letter}", "{L}" },
        { "{Uppercase_Letter}", "{Lu}" },
        { "{Lowercase_Letter}", "{Ll}" },
        { "{Number}", "{N}" },
        { "{Decimal_Number}", "{Nd}" },
        { "{digit}", "{Nd}" },
        { "{Punctuation}", "{P}" },
        { "{Symbol}", "{S}" },
        { "{Mark}", "{M}" },
    };
    while (pattern.length) {
        struct text piece = { pattern.data, pattern.data[0] == '\\' && pattern.length > 1 ? 2 : 1 };
        buffer_add(out, piece);
        pattern = text_from(pattern, piece.length);
        for (size_t i = 0; text_is(piece, "\\p") && i < COUNT_OF(names); i++) {
            if (text_starts_with(pattern, text_of(names[i][0]))) {
                buffer_add_string(out, names[i][1]);
                pattern = text_from(pattern, strlen(names[i][0]));
                break;
            }
        }
    }
}

pcre2_code *pattern_compile(struct text escaped, struct error *error)
{
    struct buffer written = { 0 };
    struct buffer pattern = { 0 };
    json_unescape(&written, escaped);
    shorten_categories(&pattern, buffer_text(&written));
    int code;
    size_t offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)buffer_string(&pattern), pattern.length,
                                         PCRE2_UTF | PCRE2_ALT_BSUX | PCRE2_DOLLAR_ENDONLY |
                                             PCRE2_ALLOW_EMPTY_CLASS | PCRE2_NEVER_BACKSLASH_C,
                                         &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(code, reason, sizeof reason);
        error_set(error, "this pattern is malformed: %s", (const char *)reason);
    }
    buffer_clear(&written);
    buffer_clear(&pattern);
    return compiled;
}

pcre2_match_context *pattern_limits_new(void)
{
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    if (!limits)
        out_of_memory();
    pcre2_set_match_limit(limits, MATCH_STEPS);
    pcre2_set_heap_limit(limits, MATCH_HEAP_KIB);
    return limits;
}

enum pattern_result pattern_search(const pcre2_code *pattern, pcre2_match_context *limits,
                                   struct text escaped)
{
    struct buffer subject = { 0 };
    json_unescape(&subject, escaped);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!match)
        out_of_memory();
    int result = pcre2_match(pattern, (PCRE2_SPTR)buffer_string(&subject), subject.length, 0, 0,
                             match, limits);
    pcre2_match_data_free(match);
    buffer_clear(&subject);
    return result >= 0                     ? PATTERN_MATCHES
           : result == PCRE2_ERROR_NOMATCH ? PATTERN_MISSES
                                           : PATTERN_GAVE_UP;
}
