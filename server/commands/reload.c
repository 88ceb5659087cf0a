#include "server/commands/reload.h"

#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/load_reply.h"
#include "server/commands/services.h"
#include "server/reload/reloader.h"
#include "store/questions/questions.h"

/* The subject of a call that waits for its load. */
struct pending_load {
    struct shared shared;
    struct load_request *request;
    command_handler *answer;
    const struct config *config; /* Once loaded. It says what the token may be told. */
    struct gate_outcome gate;
    struct buffer json; /* The load's own answer. */
};

static void pending_load_clear(void *object)
{
    struct pending_load *pending = object;
    free(pending->request);
    shared_unref(pending->config);
    buffer_clear(&pending->json);
}

static const struct load_request *request_of(const struct call *call)
{
    return ((const struct pending_load *)call->subject)->request;
}

void reply_changes(struct call *call)
{
    const struct pending_load *pending = call->subject;
    reply_load(call, pending->request, pending->gate,
               permissions_find(&pending->config->permissions, pending->request->token_name));
}

void reply_answer(struct call *call)
{
    reply_json(&call->reply, &((struct pending_load *)call->subject)->json);
}

static void reply_diff(struct call *call)
{
    struct buffer json = { 0 };
    write_diff(&json, call->changes);
    reply_json(&call->reply, &json);
}

static void reply_trial(struct call *call)
{
    struct buffer json = { 0 };
    write_trial(&json, call->changes, request_of(call)->pack, request_of(call)->address);
    reply_json(&call->reply, &json);
}

/* Right after the load, so the hold is the one that it left. */
static struct gate_outcome judge(const struct services *services,
                                 const struct load_request *request,
                                 const struct change_set *changes)
{
    const struct hold *hold = services->hold;
    struct gate_outcome gate = { .rolled_back_to = hold_rollback(hold),
                                 .inexact_count = hold ? hold->inexact_count : 0 };
    if (request->is_dry_run)
        gate.reason = reloader_dry_verdict(services->reloader);
    else if (hold_has_change(hold) && hold->changes == changes) {
        gate.reason = hold->reason;
        gate.id = hold->id;
    }
    gate.is_in_use = hold || gate.reason != HOLD_NONE || services->config->commit != COMMIT_AUTO ||
                     request->action == LOAD_COMMIT || request->action == LOAD_RESUME;
    return gate;
}

static void on_loaded(void *deferred, const struct change_set *changes, const struct error *error)
{
    struct pending_load *pending = deferred_call(deferred)->subject;
    pending->config = shared_ref(deferred_session(deferred)->services->config);
    deferred_session(deferred)->awaits_load = false;
    if (!changes) {
        deferred_fail(deferred, error);
        return;
    }
    pending->gate = judge(deferred_session(deferred)->services, pending->request, changes);
    if (pending->answer || pending->gate.reason != HOLD_NONE) {
        deferred_run(deferred, pending->answer ? pending->answer : reply_changes, changes);
    } else {
        reply_ok(&deferred_call(deferred)->reply);
        deferred_finish(deferred);
    }
}

static void take_answer(void *deferred, const struct load *load, uint64_t milliseconds)
{
    (void)milliseconds;
    struct pending_load *pending = deferred_call(deferred)->subject;
    if (load->answer.length)
        buffer_add(&pending->json, buffer_text(&load->answer));
}

static bool is_abandoned(void *deferred)
{
    return deferred_is_abandoned(deferred);
}

void call_load(struct call *call, struct load_request request, command_handler *answer)
{
    if (generators_hold_batch(&call->services->generators, call->session->id)) {
        reply_error(
            &call->reply,
            "BUSY a commit is waiting for this connection's GENERATE.REPLY, so %s would wait "
            "for itself",
            call->command->name);
        return;
    }
    size_t bytes;
    struct pending_load *pending = shared_new(sizeof *pending, pending_load_clear);
    request.command = call->command->name;
    request.token_name = blob_text(call->session->token_name);
    pending->request = load_request_copy(&request, &bytes);
    pending->answer = answer;
    call->session->awaits_load = !request.is_dry_run;
    bool only_rescans = request.action == LOAD_RESCAN && !request.is_dry_run;
    reloader_request(
        call->services->reloader,
        &(struct reload_request){ .load = only_rescans ? NULL : pending->request,
                                  .done = on_loaded,
                                  .is_abandoned = is_abandoned,
                                  .examine = take_answer,
                                  .context = call_defer_subject(call, pending, bytes) });
    shared_unref(pending);
}

void call_write(struct call *call, struct load_request request, size_t first_option)
{
    for (size_t i = first_option; i < call->count; i++) {
        if (text_is(call->arguments[i], "FORCE")) {
            request.is_forced = true;
        } else if (text_is(call->arguments[i], "IFVERSION") && i + 1 < call->count) {
            request.expected_version = call->arguments[++i];
        } else {
            reply_error(&call->reply,
                        "ERR syntax error; the options are IFVERSION version and FORCE");
            return;
        }
    }
    call_load(call, request, reply_changes);
}

void command_reload(struct call *call)
{
    if (call->count && !text_is(call->arguments[0], "DRYRUN"))
        call_fail_usage(call);
    else
        call_load(call, (struct load_request){ LOAD_RESCAN, .is_dry_run = call->count > 0 },
                  reply_changes);
}

void command_diff(struct call *call)
{
    struct load_request request = { .is_dry_run = true };
    if (text_is(call->arguments[0], "WITH")) {
        request.action = LOAD_WITH_PACK;
        request.path = call->arguments[1];
        /* The answer shows the pack's content. */
        request.may_name_any_path = call->session->may_write;
    } else if (text_is(call->arguments[0], "WITHOUT")) {
        request.action = LOAD_WITHOUT_PACK;
        request.pack = call->arguments[1];
    } else {
        reply_error(&call->reply, "ERR syntax error; usage: DIFF WITH path, or DIFF WITHOUT pack");
        return;
    }
    call_load(call, request, reply_diff);
}

/* From the arguments "pack address". */
static struct load_request about_asset(const struct call *call, enum load_action action)
{
    return (struct load_request){ action, .pack = call->arguments[0],
                                  .address = call->arguments[1] };
}

void command_asset_put(struct call *call)
{
    struct load_request request = about_asset(call, LOAD_PUT_ASSET);
    request.json = call->arguments[2];
    call_write(call, request, 3);
}

void command_asset_del(struct call *call)
{
    call_write(call, about_asset(call, LOAD_DELETE_ASSET), 2);
}

void command_asset_try(struct call *call)
{
    struct load_request request = about_asset(call, LOAD_PUT_ASSET);
    request.json = call->arguments[2];
    request.is_dry_run = request.trusts_last_scan = true;
    call_load(call, request, reply_trial);
}

void command_asset_save(struct call *call)
{
    call_load(call, about_asset(call, LOAD_SAVE_ASSET), reply_changes);
}

void command_pack_fill(struct call *call)
{
    if (call->count % 2 == 0) {
        reply_error(&call->reply, "ERR wrong number of arguments: each address needs its JSON");
        return;
    }
    struct load_request request = { LOAD_FILL_PACK, .pack = call->arguments[0] };
    for (size_t i = 1; i < call->count; i += 2)
        list_add(&request.assets,
                 (struct asset_text){ call->arguments[i], call->arguments[i + 1] });
    call_load(call, request, reply_changes);
    list_clear(&request.assets);
}

void command_asset_revert(struct call *call)
{
    call_load(call, (struct load_request){ LOAD_REVERT_ASSET, .address = call->arguments[0] },
              reply_changes);
}

/* After the first argument, PERSIST may follow. */
static void change_packs(struct call *call, struct load_request request)
{
    request.persists = call->count > 1;
    if (request.persists && !text_is(call->arguments[1], "PERSIST"))
        reply_error(&call->reply, "ERR syntax error; the only option is PERSIST");
    else
        call_load(call, request, reply_changes);
}

void command_pack_add(struct call *call)
{
    change_packs(call, (struct load_request){ LOAD_ADD_PACK, .path = call->arguments[0] });
}

void command_pack_create(struct call *call)
{
    if (!permissions_allow_any(call->permissions, RIGHT_WRITE, CATEGORY_STORES))
        reply_error(&call->reply,
                    "NOPERM this token may write no store, and so may not make a pack");
    else
        call_load(call, (struct load_request){ LOAD_CREATE_PACK, .pack = call->arguments[0] },
                  reply_changes);
}

void command_pack_remove(struct call *call)
{
    change_packs(call, (struct load_request){ LOAD_REMOVE_PACK, .pack = call->arguments[0] });
}

void command_pack_forget(struct call *call)
{
    call_load(call, (struct load_request){ LOAD_FORGET_PACK, .pack = call->arguments[0] },
              reply_changes);
}

void command_store_register(struct call *call)
{
    call_load(call,
              (struct load_request){ LOAD_REGISTER_STORE, .store = call->arguments[0],
                                     .settings = call->arguments[1] },
              reply_changes);
}

void command_store_unregister(struct call *call)
{
    call_load(call, (struct load_request){ LOAD_UNREGISTER_STORE, .store = call->arguments[0] },
              reply_changes);
}

void command_generation_commit(struct call *call)
{
    call_load(call,
              (struct load_request){ LOAD_COMMIT, .expected_version =
                                                      call->count ? call->arguments[0] : NO_TEXT },
              reply_changes);
}

void command_generation_rollback(struct call *call)
{
    call_load(call, (struct load_request){ LOAD_ROLLBACK, .generation = call->arguments[0] },
              reply_changes);
}

void command_generation_resume(struct call *call)
{
    call_load(call, (struct load_request){ .action = LOAD_RESUME }, reply_changes);
}
