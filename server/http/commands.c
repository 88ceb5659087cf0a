/* /v1/commands: any command of the table, with its arguments in the query or the body. */
#include "server/commands/command.h"
#include "server/commands/services.h"
#include "server/http/response.h"
#include "server/http/routes.h"

static bool is_fit(struct exchange *exchange, text_list words)
{
    size_t unused;
    const struct command *command =
        words.count ? command_find(words.items, words.count, &unused) : NULL;
    if (!words.count)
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

/* One command in each step, so that a long transaction is sliced like a pipeline. */
static void queue_next(struct exchange *exchange)
{
    struct posted *posted = &exchange->posted;
    bool is_spoiled = exchange->session.transaction.is_spoiled;
    if (!is_spoiled)
        exchange->replies.length = 0;
    if (is_spoiled || posted->next == posted->ends.count) {
        exchange_ask(exchange, &TEXT("EXEC"), 1, respond_with_reply);
        return;
    }
    text_list words = posted_command(posted, posted->next++);
    exchange_ask(exchange, words.items, words.count, queue_next);
}

static void check_next(struct exchange *exchange)
{
    struct posted *posted = &exchange->posted;
    if (posted->next == posted->ends.count) {
        posted->next = 0;
        exchange_ask(exchange, &TEXT("MULTI"), 1, queue_next);
    } else if (is_fit(exchange, posted_command(posted, posted->next++))) {
        exchange->stage = EXCHANGE_ASKING;
        exchange->conclude = check_next;
    }
}

static void run_posted(struct exchange *exchange)
{
    const struct posted *posted = &exchange->posted;
    text_list first = posted_command(posted, 0);
    if (posted->complaint)
        respond_error(exchange, STATUS_BAD_REQUEST, "ERR %s", posted->complaint);
    else if (posted->is_transaction && !exchange->session.may_read)
        respond_refusal(exchange, TEXT("NOAUTH Authentication required."));
    else if (posted->is_transaction)
        check_next(exchange);
    else if (is_fit(exchange, first))
        exchange_ask(exchange, first.items, first.count, respond_with_reply);
}

static void read_body(struct exchange *exchange)
{
    struct text body = buffer_text(&exchange->request.body);
    if (text_is(http_header(&exchange->request, "Content-Type"), OCTET_STREAM))
        posted_add_word(&exchange->posted, body);
    else if (body.length)
        posted_read(&exchange->posted, body);
    posted_close(&exchange->posted);
}

void serve_commands(const struct visit *visit)
{
    struct exchange *exchange = visit->exchange;
    struct posted *posted = &exchange->posted;
    for (struct text name = buffer_text(&visit->steps[0]); name.length;)
        posted_add_word(posted, text_cut(&name, ' '));
    list_each (parameter, &visit->parameters)
        posted_add_word(posted, buffer_text(&parameter->value));
    posted->max_nesting = exchange->session.services->registry->rules->limits.nesting + 2;
    exchange_work(exchange, exchange->request.body.length, read_body, run_posted);
}
