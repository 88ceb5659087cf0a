#include "server/cli/paging.h"

#include "codecs/json/write.h"
#include "server/cli/asking.h"
#include "server/cli/forms.h"
#include "server/cli/output.h"

enum {
    PAGE_COUNT = 1000
};

static bool read_count(const char *given, size_t *count)
{
    int64_t number = 0;
    if (strcmp(given, "all") != 0 && (!text_to_integer(text_of(given), &number) || number < 1))
        return false;
    *count = (size_t)number;
    return true;
}

static enum exit_status ask_for_page(struct remote *remote, const struct invocation *invocation,
                                     const struct paged_question *question, const char *cursor,
                                     size_t count, struct buffer *page)
{
    const char *words[COUNT_OF(question->words) + 5] = { 0 };
    char *digits = xformat("%zu", count < PAGE_COUNT ? count : PAGE_COUNT);
    size_t length = 0;
    for (; length < COUNT_OF(question->words) && question->words[length]; length++)
        words[length] = question->words[length];
    memcpy(words + length, (const char *[]){ "CURSOR", cursor, "COUNT", digits },
           4 * sizeof *words);
    enum exit_status status = ask_remote_for_json(remote, invocation, words, words[0], page);
    free(digits);
    return status;
}

static void join(struct buffer *json, struct text first_page, const char *list,
                 struct text elements, const char *cursor)
{
    buffer_add_char(json, '{');
    for (struct json_cursor each = json_enter(first_page); json_step(&each);) {
        if (text_equal(each.name, TEXT("cursor"))) {
            json_put_string(json, "cursor", cursor);
            continue;
        }
        json_put_escaped(json, each.name);
        buffer_add(json, text_equal(each.name, text_of(list)) ? elements : each.value);
    }
    buffer_add_char(json, '}');
}

enum exit_status ask_for_list(struct remote *remote, const struct invocation *invocation,
                              const struct paged_question *question, struct buffer *json)
{
    size_t count = question->count;
    if (invocation->count && !read_count(invocation->count, &count))
        return output_fail(EXIT_USAGE, "--count needs a number from 1 up, or `all`, and not \"%s\"",
                           invocation->count);
    struct buffer first = { 0 };
    struct buffer elements = { 0 };
    char *cursor = xstrdup(invocation->cursor ? invocation->cursor : "0");
    enum exit_status status = EXIT_FINE;
    buffer_add_char(&elements, '[');
    for (size_t left = count ? count : SIZE_MAX; left && cursor && status == EXIT_FINE;) {
        struct buffer page = { 0 };
        status = ask_for_page(remote, invocation, question, cursor, left, &page);
        for (struct json_cursor each = json_enter(member(buffer_text(&page), question->list));
             left && json_step(&each); left--)
            json_put_json(&elements, NULL, each.value);
        string_replace(&cursor, json_string_copy(member(buffer_text(&page), "cursor")));
        if (!first.length)
            buffer_add(&first, buffer_text(&page));
        buffer_clear(&page);
    }
    buffer_add_char(&elements, ']');
    join(json, buffer_text(&first), question->list, buffer_text(&elements), cursor);
    buffer_clear(&first);
    buffer_clear(&elements);
    free(cursor);
    return status;
}
