/* /v1/commands: any command of the table, with its arguments in the query or the body. */
#include "codecs/json/decode.h"
#include "codecs/json/scan.h"
#include "server/commands/command.h"
#include "server/commands/services.h"
#include "server/http/response.h"
#include "server/http/routes.h"

typedef LIST(const struct blob *) word_list;

/* A string stands for its content, and any other value for its JSON. */
static void add_elements(word_list *words, struct text array)
{
    struct buffer text = { 0 };
    for (struct json_cursor element = json_enter(array); json_step(&element);) {
        text.length = 0;
        if (is_json_string(element.value))
            json_unescape(&text, json_unquote(element.value));
        list_add(words,
                 blob_new(is_json_string(element.value) ? buffer_text(&text) : element.value));
    }
    buffer_clear(&text);
}

static bool is_fit(struct exchange *exchange, const text_list *words)
{
    size_t unused;
    const struct command *command =
        words->count ? command_find(words->items, words->count, &unused) : NULL;
    if (!words->count)
        respond_error(exchange, STATUS_BAD_REQUEST, "ERR no command is named");
    else if (command && (command->flags & COMMAND_NEEDS_SOCKET))
        respond_error(exchange, STATUS_BAD_REQUEST,
                      "ERR %s is for the Redis protocol; HTTP has a bearer header, /v1/events, and "
                      "an array of commands for a transaction",
                      command->name);
    else if (command && command->access.level == FOR_WRITERS &&
             exchange->request.method != METHOD_POST)
        respond_error_with(
            exchange, (struct response){ STATUS_METHOD_NOT_ALLOWED, .headers = "Allow: POST\r\n" },
            TEXT("ERR a command that writes needs POST"));
    else
        return true;
    return false;
}

/* Clears the words. */
static bool ask(struct exchange *exchange, word_list *words, bool only_checks)
{
    text_list texts = { 0 };
    list_each (word, words)
        list_add(&texts, blob_text(*word));
    bool ok = is_fit(exchange, &texts);
    if (ok && !only_checks)
        exchange_ask(exchange, texts.items, texts.count, respond_with_reply);
    list_clear(&texts);
    shared_list_clear(words);
    return ok;
}

static bool ask_each(struct exchange *exchange, struct text batch, bool only_checks)
{
    for (struct json_cursor command = json_enter(batch); json_step(&command);) {
        word_list words = { 0 };
        add_elements(&words, is_json_array(command.value) ? command.value : NO_TEXT);
        if (!ask(exchange, &words, only_checks))
            return false;
    }
    return true;
}

static void ask_in_transaction(struct exchange *exchange, struct text batch)
{
    if (!exchange->session.may_read) {
        respond_refusal(exchange, TEXT("NOAUTH Authentication required."));
    } else if (ask_each(exchange, batch, true)) {
        exchange_ask(exchange, &TEXT("MULTI"), 1, respond_with_reply);
        ask_each(exchange, batch, false);
        exchange_ask(exchange, &TEXT("EXEC"), 1, respond_with_reply);
    }
}

static bool read_body(struct exchange *exchange, struct json_document *out)
{
    struct json_dialect dialect = { exchange->session.services->config->rules->limits.nesting + 2,
                                    .accepts_any_value = true };
    problem_list problems = { 0 };
    json_decode(buffer_text(&exchange->request.body), dialect, (struct place){ 0 }, out, &problems);
    bool ok = !problems.count && is_json_array(blob_text(out->json));
    if (!ok)
        respond_error(exchange, STATUS_BAD_REQUEST,
                      "ERR the body must be a JSON array, such as [\"GET\", \"Block:Stone\"]%s%s",
                      problems.count ? ": " : "", problems.count ? problems.items[0]->message : "");
    shared_list_clear(&problems);
    return ok;
}

void serve_commands(const struct visit *visit)
{
    struct exchange *exchange = visit->exchange;
    struct text body = buffer_text(&exchange->request.body);
    bool is_raw = text_is(http_header(&exchange->request, "Content-Type"), OCTET_STREAM);
    struct json_document array = { 0 };
    word_list words = { 0 };
    for (struct text name = buffer_text(&visit->steps[0]); name.length;)
        list_add(&words, blob_new(text_cut(&name, ' ')));
    list_each (parameter, &visit->parameters)
        list_add(&words, blob_new(buffer_text(&parameter->value)));
    if (is_raw)
        list_add(&words, blob_new(body));
    if (is_raw || !body.length || read_body(exchange, &array)) {
        if (!words.count && text_starts_with(blob_text(array.json), TEXT("[["))) {
            ask_in_transaction(exchange, blob_text(array.json));
        } else {
            add_elements(&words, blob_text(array.json));
            ask(exchange, &words, false);
        }
    }
    shared_list_clear(&words);
    json_document_clear(&array);
}
