#include "store/questions/questions.h"
#include "server/commands/handlers.h"

static void answer(struct call *call, question *ask)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    if (ask(call->registry, call->arguments, call->count, &json, &error))
        reply_value(&call->reply, buffer_text(&json));
    else
        call_fail(call, &error);
    buffer_clear(&json);
}

void command_explain(struct call *call)
{
    answer(call, ask_explain);
}

void command_conflicts(struct call *call)
{
    answer(call, ask_conflicts);
}

void command_uses(struct call *call)
{
    answer(call, ask_uses);
}

void command_used_by(struct call *call)
{
    answer(call, ask_used_by);
}

void command_audit(struct call *call)
{
    answer(call, ask_audit);
}

void command_asset_layers(struct call *call)
{
    answer(call, ask_layers);
}

void command_asset_links(struct call *call)
{
    answer(call, ask_links);
}
