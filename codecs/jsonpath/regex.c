#include "codecs/jsonpath/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MATCH_HEAP_KIB = 16 << 10,
    /* An item of a pattern takes about as long to try as this many bytes take to read. */
    STEPS_PER_ITEM = 8,
};

struct regex {
    pcre2_code *code;
};

struct regex *regex_compile(struct text pattern, struct regex_options options, struct error *error)
{
    uint32_t flags =
        PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT |
        (options.is_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0) |
        (options.ignores_case ? PCRE2_CASELESS : 0) | (options.is_multiline ? PCRE2_MULTILINE : 0) |
        (options.dot_matches_all ? PCRE2_DOTALL : 0) | (options.has_comments ? PCRE2_EXTENDED : 0);
    int failure;
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.length, flags, &failure, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(failure, reason, sizeof reason);
        error_set(error, "%s", (const char *)reason);
        return NULL;
    }
    struct regex *regex = xmalloc(sizeof *regex);
    regex->code = code;
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

struct meter {
    int64_t steps;
    int64_t at;
};

/* PCRE2's own limit starts afresh at each place where it tries, and takes a run as one step. */
static int on_item(pcre2_callout_block *item, void *context)
{
    struct meter *meter = context;
    meter->steps -= STEPS_PER_ITEM + llabs((int64_t)item->current_position - meter->at);
    meter->at = (int64_t)item->current_position;
    return meter->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

bool regex_matches(const struct regex *regex, struct text subject, int64_t *steps)
{
    struct meter meter = { .steps = *steps - (int64_t)subject.length };
    pcre2_match_context *context = pcre2_match_context_create(NULL);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    if (!context || !data)
        out_of_memory();
    pcre2_set_heap_limit(context, MATCH_HEAP_KIB);
    pcre2_set_callout(context, on_item, &meter);
    int result =
        pcre2_match(regex->code, (PCRE2_SPTR)subject.data, subject.length, 0, 0, data, context);
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
    *steps = result >= PCRE2_ERROR_NOMATCH ? meter.steps : -1;
    return result >= 0;
}
