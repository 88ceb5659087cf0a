/* What an editor asks about one file of a writable pack, and about a rename. */
#include "server/commands/handlers.h"
#include "server/commands/reload.h"

/* From the arguments "pack address which". */
static struct load_request about_file(const struct call *call, enum load_action action,
                                      struct text text)
{
    bool is_question = action != LOAD_SAVE_FILE;
    return (struct load_request){ action,
                                  .pack = call->arguments[0],
                                  .address = call->arguments[1],
                                  .which = call->arguments[2],
                                  .json = text,
                                  .is_dry_run = is_question,
                                  .trusts_last_scan = is_question };
}

void command_edit_open(struct call *call)
{
    call_load(call, about_file(call, LOAD_OPEN_FILE, NO_TEXT), reply_answer);
}

void command_edit_try(struct call *call)
{
    call_load(call, about_file(call, LOAD_TRY_FILE, call->count > 3 ? call->arguments[3] : NO_TEXT),
              reply_answer);
}

void command_edit_complete(struct call *call)
{
    struct buffer text = { 0 };
    buffer_add(&text, call->arguments[3]);
    buffer_add(&text, call->arguments[4]);
    struct load_request request =
        about_file(call, LOAD_COMPLETE, (struct text){ buffer_string(&text), text.length });
    request.caret = call->arguments[3].length;
    call_load(call, request, reply_answer);
    buffer_clear(&text);
}

static void change_file(struct call *call, struct text text, size_t first_option)
{
    struct load_request request = about_file(call, LOAD_SAVE_FILE, text);
    request.expected_version = call->arguments[3];
    request.is_forced = call->count > first_option;
    if (request.is_forced && !text_is(call->arguments[first_option], "FORCE"))
        call_fail_usage(call);
    else
        call_load(call, request, reply_changes);
}

void command_edit_save(struct call *call)
{
    change_file(call, call->arguments[4], 5);
}

void command_edit_delete(struct call *call)
{
    change_file(call, NO_TEXT, 4);
}

void command_rename_plan(struct call *call)
{
    call_load(call,
              (struct load_request){ LOAD_PLAN_RENAME, .address = call->arguments[0],
                                     .new_key = call->arguments[1], .is_dry_run = true },
              reply_answer);
}

void command_rename_apply(struct call *call)
{
    call_load(call,
              (struct load_request){ LOAD_RENAME, .address = call->arguments[0],
                                     .new_key = call->arguments[1],
                                     .expected_version = call->arguments[2] },
              reply_changes);
}
