#include "codecs/schema/pattern.h"

#include "codecs/json/scan.h"
#include "codecs/schema/ecmascript.h"

enum {
    MATCH_STEPS = 1000000,
    MATCH_HEAP_KIB = 16 << 10,
    /* PCRE2 counts steps afresh for each place where it tries, and a run of characters as one step.
     * So [a-z]+\d costs the square of a string's length, and a long one has to be metered. */
    LONG_STRING_BYTES = 4096,
    TRAVEL_BYTES = 32 << 20,
    TRAVEL_PER_BYTE = 20,
};

/* NULL with a reason in `code`. */
static pcre2_code *compile(struct buffer *pattern, uint32_t options, int *code)
{
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (!context)
        out_of_memory();
    pcre2_set_compile_extra_options(context,
                                    PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    size_t offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)buffer_string(pattern), pattern->length,
                      options | PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF |
                          PCRE2_ALLOW_EMPTY_CLASS | PCRE2_NEVER_BACKSLASH_C,
                      code, &offset, context);
    pcre2_compile_context_free(context);
    return compiled;
}

static pcre2_code *compile_escaped(struct text escaped, uint32_t options, int *code)
{
    struct buffer written = { 0 };
    struct buffer pattern = { 0 };
    json_unescape(&written, escaped);
    ecmascript_translate(&pattern, buffer_text(&written));
    pcre2_code *compiled = compile(&pattern, options, code);
    /* A group is copied for each repeat, so (.|\n){1,2000} has room only for PCRE2's own dot. */
    if (!compiled && *code == PCRE2_ERROR_PATTERN_TOO_LARGE)
        compiled = compile(&written, options, code);
    buffer_clear(&written);
    buffer_clear(&pattern);
    return compiled;
}

pcre2_code *pattern_compile(struct text escaped, struct error *error)
{
    int code;
    pcre2_code *compiled = compile_escaped(escaped, 0, &code);
    if (!compiled) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(code, reason, sizeof reason);
        error_set(error, "this pattern is %s: %s",
                  code == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH ? "not supported" : "malformed",
                  (const char *)reason);
    }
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

static enum pattern_result match(const pcre2_code *pattern, pcre2_match_context *limits,
                                 struct buffer *subject)
{
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    if (!data)
        out_of_memory();
    int result = pcre2_match(pattern, (PCRE2_SPTR)buffer_string(subject), subject->length, 0, 0,
                             data, limits);
    pcre2_match_data_free(data);
    return result >= 0                     ? PATTERN_MATCHES
           : result == PCRE2_ERROR_NOMATCH ? PATTERN_MISSES
                                           : PATTERN_GAVE_UP;
}

struct meter {
    size_t at;
    int64_t left;
};

static int on_step(pcre2_callout_block *step, void *context)
{
    struct meter *meter = context;
    meter->left -= 1 + llabs((long long)step->current_position - (long long)meter->at);
    meter->at = step->current_position;
    return meter->left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

/* A pattern that reports each step is slower, and so is compiled only for this. */
static enum pattern_result match_metered(const struct branch *branch, struct buffer *subject)
{
    struct meter meter = { .left = TRAVEL_BYTES + TRAVEL_PER_BYTE * (int64_t)subject->length };
    pcre2_code *metered = compile_escaped(branch->name, PCRE2_AUTO_CALLOUT, &(int){ 0 });
    pcre2_match_context *limits = pattern_limits_new();
    pcre2_set_callout(limits, on_step, &meter);
    enum pattern_result result = match(metered ? metered : branch->pattern, limits, subject);
    pcre2_match_context_free(limits);
    pcre2_code_free(metered);
    return result;
}

enum pattern_result pattern_search(const struct branch *branch, pcre2_match_context *limits,
                                   struct text escaped)
{
    struct buffer subject = { 0 };
    json_unescape(&subject, escaped);
    enum pattern_result result = subject.length > LONG_STRING_BYTES
                                     ? match_metered(branch, &subject)
                                     : match(branch->pattern, limits, &subject);
    buffer_clear(&subject);
    return result;
}
