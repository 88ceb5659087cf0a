#include "store/questions/questions.h"
#include "config/permissions.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/load/conflicts.h"

static void conclude(struct call *call, bool is_answered, struct buffer *json, struct error *error)
{
    if (is_answered)
        reply_value(&call->reply, buffer_text(json));
    else
        call_fail(call, error);
    buffer_clear(json);
}

static void answer(struct call *call, question *ask)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    conclude(call, ask(call->registry, call->arguments, call->count, &json, &error), &json, &error);
}

void command_explain(struct call *call)
{
    answer(call, ask_explain);
}

static void answer_conflicts(struct call *call)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    conclude(
        call,
        conflicts_write(&json, call->registry, call->subject, call->arguments, call->count, &error),
        &json, &error);
}

void command_conflicts(struct call *call)
{
    struct call with_packs = *call;
    with_packs.subject = call->services->inventory;
    deferred_run(call_defer(&with_packs, true), answer_conflicts, NULL);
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

static bool may_read(const void *permissions, const struct store_type *store)
{
    return store ? permissions_allow_store(permissions, store)
                 : permissions_allow_files(permissions, RIGHT_READ);
}

void command_asset_links(struct call *call)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    struct sight sight = { .sees = may_read, .context = call->permissions };
    conclude(call, ask_links(call->registry, call->arguments[0], sight, &json, &error), &json,
             &error);
}
