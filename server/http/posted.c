#include "server/http/posted.h"

#include "codecs/json/decode.h"
#include "codecs/json/scan.h"

void posted_add_word(struct posted *posted, struct text word)
{
    buffer_add(&posted->bytes, word);
    list_add(&posted->words, (struct text){ .length = word.length });
}

/* A string stands for its content, and any other value for its JSON. */
static void add_elements(struct posted *posted, struct text array)
{
    for (struct json_cursor element = json_enter(array); json_step(&element);) {
        size_t start = posted->bytes.length;
        if (is_json_string(element.value))
            json_unescape(&posted->bytes, json_unquote(element.value));
        else
            buffer_add(&posted->bytes, element.value);
        list_add(&posted->words, (struct text){ .length = posted->bytes.length - start });
    }
}

void posted_read(struct posted *posted, struct text body)
{
    struct json_dialect dialect = { posted->max_nesting, .accepts_any_value = true };
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    json_decode(body, dialect, (struct place){ 0 }, &document, &problems);
    struct text array = blob_text(document.json);
    if (problems.count || !is_json_array(array)) {
        posted->complaint =
            xformat("the body must be a JSON array, such as [\"GET\", \"Block:Stone\"]%s%s",
                    problems.count ? ": " : "", problems.count ? problems.items[0]->message : "");
    } else if (posted->words.count || !text_starts_with(array, TEXT("[["))) {
        add_elements(posted, array);
    } else {
        posted->is_transaction = true;
        for (struct json_cursor command = json_enter(array); json_step(&command);) {
            add_elements(posted, is_json_array(command.value) ? command.value : NO_TEXT);
            list_add(&posted->ends, posted->words.count);
        }
    }
    shared_list_clear(&problems);
    json_document_clear(&document);
}

void posted_close(struct posted *posted)
{
    if (!posted->is_transaction)
        list_add(&posted->ends, posted->words.count);
    const char *at = buffer_text(&posted->bytes).data;
    list_each (word, &posted->words) {
        word->data = at;
        at += word->length;
    }
}

text_list posted_command(const struct posted *posted, size_t number)
{
    size_t start = number ? posted->ends.items[number - 1] : 0;
    size_t count = posted->ends.items[number] - start;
    return (text_list){ .items = count ? posted->words.items + start : NULL, .count = count };
}

size_t posted_bytes(const struct posted *posted)
{
    return posted->bytes.length + posted->words.count * sizeof(struct text) +
           posted->ends.count * sizeof(size_t);
}

void posted_clear(struct posted *posted)
{
    buffer_clear(&posted->bytes);
    list_clear(&posted->words);
    list_clear(&posted->ends);
    free(posted->complaint);
    *posted = (struct posted){ 0 };
}
