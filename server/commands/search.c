/* The commands that give a page of assets, of files or of problems. */

#include "codecs/json/write.h"
#include "server/commands/address.h"
#include "server/commands/file_list.h"
#include "server/commands/handlers.h"
#include "server/report/excerpt.h"
#include "store/questions/report.h"

enum {
    USUAL_PAGE = 100,
    LARGEST_PAGE = 1000,
    MAX_OPTION_BYTES = 16 << 10
};

struct option {
    const char *name;
    struct text *value;
    bool is_flag;
};

static bool read_options(struct call *call, const struct option *options, size_t count)
{
    for (size_t at = 0; at < call->count; at++) {
        const struct option *option = options;
        while (option < options + count && !text_is(call->arguments[at], option->name))
            option++;
        if (option == options + count || (!option->is_flag && ++at == call->count) ||
            call->arguments[at].length > MAX_OPTION_BYTES)
            return call_fail_usage(call);
        *option->value = call->arguments[at];
    }
    return true;
}

/* Leaves `out` as it is if there is no text. */
static bool read_number(struct call *call, struct text text, int64_t least, int64_t most,
                        size_t *out)
{
    int64_t number;
    if (!text.data)
        return true;
    if (!text_to_integer(text, &number) || number < least || number > most) {
        reply_error(&call->reply, "ERR '%.*s' is not a number from %lld to %lld", TEXT_SHOWN(text),
                    (long long)least, (long long)most);
        return false;
    }
    *out = (size_t)number;
    return true;
}

bool search_read_request(struct call *call, struct search_request *out)
{
    struct text store = NO_TEXT;
    struct text count = NO_TEXT;
    struct text offset = NO_TEXT;
    struct text failed = NO_TEXT;
    *out = (struct search_request){ .count = USUAL_PAGE };
    const struct option options[] = { { "TEXT", &out->words },    { "STORE", &store },
                                      { "TAG", &out->tag },       { "AFTER", &out->after },
                                      { "OFFSET", &offset },      { "COUNT", &count },
                                      { "FAILED", &failed, true } };
    bool ok = read_options(call, options, COUNT_OF(options)) &&
              read_number(call, count, 1, LARGEST_PAGE, &out->count) &&
              read_number(call, offset, 0, INT32_MAX, &out->offset) &&
              (!store.data || address_find_store(call, store, &out->store));
    out->takes_failed = failed.data != NULL;
    return ok;
}

void command_search(struct call *call)
{
    struct search_request request;
    struct buffer json = { 0 };
    if (!search_read_request(call, &request))
        return;
    search_write(&json, call->registry, &request);
    reply_json(&call->reply, &json);
}

bool file_list_read_request(struct call *call, struct file_page *out)
{
    struct text count = NO_TEXT;
    *out = (struct file_page){ .prefix = TEXT(""), .after = TEXT(""), .count = USUAL_PAGE };
    const struct option options[] = { { "PREFIX", &out->prefix },
                                      { "AFTER", &out->after },
                                      { "COUNT", &count } };
    return read_options(call, options, COUNT_OF(options)) &&
           read_number(call, count, 1, LARGEST_PAGE, &out->count);
}

static void put_source_line(struct buffer *json, struct excerpts *excerpts,
                            const struct registry *registry, const struct problem *problem)
{
    struct excerpt excerpt = excerpt_find(excerpts, registry, problem);
    if (!excerpt.text.data)
        return;
    json_open(json, "source", '{');
    json_put(json, "text");
    json_write_string(json, excerpt.text);
    json_put_integer(json, "first_column", excerpt.first_column);
    json_put_bool(json, "cut", excerpt.is_cut);
    buffer_add_char(json, '}');
}

void command_problem_search(struct call *call)
{
    struct text offset = NO_TEXT;
    struct text count = NO_TEXT;
    struct report_page page = { .count = USUAL_PAGE };
    const struct option options[] = { { "TEXT", &page.words },
                                      { "ADDRESS", &page.address },
                                      { "OFFSET", &offset },
                                      { "COUNT", &count } };
    if (!read_options(call, options, COUNT_OF(options)) ||
        !read_number(call, count, 0, LARGEST_PAGE, &page.count) ||
        !read_number(call, offset, 0, INT32_MAX, &page.offset))
        return;
    struct report report = { 0 };
    struct excerpts excerpts = { .keeps_to_packs = true };
    struct buffer json = { 0 };
    report_page(&report, call->registry, &page);
    buffer_add_char(&json, '{');
    json_put_integer(&json, "total", (int64_t)page.total);
    json_open(&json, "counts", '{');
    for (enum severity severity = SEVERITY_COUNT; severity--;)
        json_put_integer(&json, severity_name(severity), (int64_t)page.counts[severity]);
    json_put_integer(&json, "excused", (int64_t)page.excused_count);
    buffer_add_char(&json, '}');
    json_open(&json, "problems", '[');
    list_each (finding, &report.findings) {
        finding_open_json(&json, finding);
        put_source_line(&json, &excerpts, call->registry, finding->problem);
        buffer_add_char(&json, '}');
    }
    buffer_add_string(&json, "]}");
    excerpts_clear(&excerpts);
    report_clear(&report);
    reply_json(&call->reply, &json);
}
