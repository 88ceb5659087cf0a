#include "codecs/jsonpath/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MATCH_HEAP_KIB = 16 << 10,
    /* An item of a pattern takes about as long to try as this many bytes take to read. */
    STEPS_PER_ITEM = 8,
    /* A class is searched from its start for each character, so a long one costs more. */
    ITEM_BYTES_PER_STEP = 16,
    MOST_REPEATS = 65535,
};

struct regex {
    pcre2_code *code;
    int64_t steps_per_byte;
    /* So many characters an item such as a{900} can read and then fail, without moving on. */
    int64_t longest_repeat;
};

struct weighing {
    struct regex *regex;
    struct text pattern;
};

static int weigh_item(pcre2_callout_enumerate_block *block, void *context)
{
    const struct weighing *weighing = context;
    struct regex *regex = weighing->regex;
    struct text item = text_from(weighing->pattern, block->pattern_position);
    item.length = block->next_item_length < item.length ? block->next_item_length : item.length;
    int64_t steps = 1 + (int64_t)item.length / ITEM_BYTES_PER_STEP;
    regex->steps_per_byte = steps > regex->steps_per_byte ? steps : regex->steps_per_byte;
    const char *brace = text_find_last(item, '{');
    int64_t repeat = 0;
    while (brace && ++brace < text_end(item) && ascii_is_digit(*brace) && repeat < MOST_REPEATS)
        repeat = repeat * 10 + (*brace - '0');
    regex->longest_repeat = repeat > regex->longest_repeat ? repeat : regex->longest_repeat;
    return 0;
}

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
        bool is_backward = failure == PCRE2_ERROR_QUANTIFIER_OUT_OF_ORDER ||
                           failure == PCRE2_ERROR_CLASS_RANGE_ORDER;
        error_set_kind(error, is_backward ? ERROR_INVALID : ERROR_OTHER, "%s",
                       (const char *)reason);
        return NULL;
    }
    struct regex *regex = xmalloc(sizeof *regex);
    *regex = (struct regex){ .code = code, .steps_per_byte = 1 };
    pcre2_callout_enumerate(code, weigh_item, &(struct weighing){ regex, pattern });
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

struct meter {
    const struct regex *regex;
    int64_t steps;
    int64_t at;
};

/* PCRE2's own limit starts afresh at each place where it tries, and takes a run as one step. */
static int on_item(pcre2_callout_block *item, void *context)
{
    struct meter *meter = context;
    int64_t left = (int64_t)(item->subject_length - item->current_position);
    int64_t ahead = left < meter->regex->longest_repeat ? left : meter->regex->longest_repeat;
    int64_t moved = llabs((int64_t)item->current_position - meter->at);
    meter->steps -= STEPS_PER_ITEM + meter->regex->steps_per_byte * (1 + moved + ahead);
    meter->at = (int64_t)item->current_position;
    return meter->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

bool regex_matches(const struct regex *regex, struct text subject, int64_t *steps)
{
    struct meter meter = { .regex = regex,
                           .steps = *steps - regex->steps_per_byte * (int64_t)subject.length };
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
