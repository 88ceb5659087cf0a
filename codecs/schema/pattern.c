#include "codecs/schema/pattern.h"

#include "codecs/json/scan.h"
#include "codecs/schema/ecmascript.h"

enum {
    MATCH_STEPS = 1000000,
    MATCH_HEAP_KIB = 16 << 10,
};

/* NULL with a reason in `code`. */
static pcre2_code *compile(struct buffer *pattern, int *code)
{
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (!context)
        out_of_memory();
    pcre2_set_compile_extra_options(context,
                                    PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    size_t offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)buffer_string(pattern), pattern->length,
                      PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF |
                          PCRE2_ALLOW_EMPTY_CLASS | PCRE2_NEVER_BACKSLASH_C,
                      code, &offset, context);
    pcre2_compile_context_free(context);
    return compiled;
}

pcre2_code *pattern_compile(struct text escaped, struct error *error)
{
    struct buffer written = { 0 };
    struct buffer pattern = { 0 };
    json_unescape(&written, escaped);
    ecmascript_translate(&pattern, buffer_text(&written));
    int code;
    pcre2_code *compiled = compile(&pattern, &code);
    /* A group is copied for each repeat, so (.|\n){1,2000} has room only for PCRE2's own dot. */
    if (!compiled && code == PCRE2_ERROR_PATTERN_TOO_LARGE)
        compiled = compile(&written, &code);
    if (!compiled) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(code, reason, sizeof reason);
        error_set(error, "this pattern is %s: %s",
                  code == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH ? "not supported" : "malformed",
                  (const char *)reason);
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
