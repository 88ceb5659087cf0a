#include "server/commands/reload.h"

#include "codecs/json/write.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/daemon.h"
#include "server/load/operations.h"
#include "server/reload/reloader.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

enum {
    NEW_PROBLEMS_LISTED = 100
};

static void put_addresses(struct buffer *json, const char *name, const entry_list *entries)
{
    json_open(json, name, '[');
    entries_put_addresses(json, entries);
    buffer_add_char(json, ']');
}

/* All that stand, and not only this scan's: the watcher may have been quicker. */
static void put_failures(struct buffer *json, const struct registry *registry)
{
    string_list keys = { 0 };
    string_list files = { 0 };
    report_failures(registry, &keys, &files);
    json_put_strings(json, "failed_keys", &keys);
    json_put_strings(json, "failed_files", &files);
    json_put_bool(json, "failed", keys.count || files.count);
    string_list_clear(&keys);
    string_list_clear(&files);
}

static void put_new_problems(struct buffer *json, const struct change_set *changes)
{
    struct report report = { 0 };
    size_t count = changes->new_problems.count;
    report_some(&report, changes->next, changes->new_problems.items,
                count < NEW_PROBLEMS_LISTED ? count : NEW_PROBLEMS_LISTED);
    report_write_json(json, "new_problems", &report);
    report_clear(&report);
}

static void put_version(struct buffer *json, const struct registry *registry, struct text address)
{
    const struct store_type *type = ruleset_find(registry->rules, text_cut(&address, ':'));
    char *version = entry_version(store_find(&registry->stores[type->number], address));
    json_put_string(json, "version", version);
    free(version);
}

static void reply_result(struct call *call)
{
    command_handler *asked = call->command->run;
    bool is_dry_run = asked == command_reload && call->count;
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_integer(&json, "generation",
                     (int64_t)call->registry->generation -
                         (is_dry_run && call->changes->is_visible));
    put_addresses(&json, "loaded", &call->changes->loaded);
    put_addresses(&json, "removed", &call->changes->removed);
    put_failures(&json, call->registry);
    if (call->changes->new_problems.count)
        put_new_problems(&json, call->changes);
    if (asked == command_asset_put || asked == command_asset_del || asked == command_scene_save)
        put_version(&json, call->registry, call->arguments[1]);
    if (is_dry_run)
        json_put_bool(&json, "dry_run", true);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

static void reply_to_load(struct call *call)
{
    struct buffer json = { 0 };
    if (call->command->run == command_diff) {
        write_diff(&json, call->changes);
    } else if (call->command->run == command_asset_try) {
        write_trial(&json, call->changes, call->arguments[0], call->arguments[1]);
    } else {
        reply_result(call);
        return;
    }
    reply_json(&call->reply, &json);
}

static void on_loaded(void *deferred, const struct change_set *changes, const struct error *error)
{
    deferred_session(deferred)->awaits_load = false;
    if (changes && deferred_call(deferred)->command->run == command_ref_set) {
        command_accept(deferred_call(deferred));
        deferred_finish(deferred);
    } else if (changes) {
        deferred_run(deferred, reply_to_load, changes);
    } else {
        deferred_fail(deferred, error);
    }
}

void call_submit(struct call *call, const struct operation *operation, const struct text *arguments,
                 size_t count)
{
    if (generators_hold_batch(&call->daemon->generators, call->session->id)) {
        reply_error(
            &call->reply,
            "BUSY a commit is waiting for this connection's GENERATE.REPLY, so %s would wait "
            "for itself",
            call->command->name);
        return;
    }
    struct call rephrased = *call;
    rephrased.arguments = arguments;
    rephrased.count = count;
    struct deferred *deferred = call_defer(&rephrased, false);
    call->session->awaits_load = true;
    reloader_request(call->daemon->reloader,
                     &(struct reload_request){ operation, deferred_arguments(deferred), count,
                                               on_loaded, deferred,
                                               deferred_token_name(deferred) });
}

static void submit(struct call *call, const struct operation *operation)
{
    call_submit(call, operation, call->arguments, call->count);
}

void command_reload(struct call *call)
{
    static const struct operation dry_run = { .is_dry_run = true };
    if (call->count && !text_is(call->arguments[0], "DRYRUN"))
        call_fail_usage(call);
    else
        submit(call, call->count ? &dry_run : NULL);
}

/* The answer shows a pack's content, so only a client that may write can name any path. */
void command_diff(struct call *call)
{
    if (text_is(call->arguments[0], "WITH"))
        submit(call, call->session->may_write ? &try_any_pack : &try_allowed_pack);
    else if (text_is(call->arguments[0], "WITHOUT"))
        submit(call, &try_without_pack);
    else
        reply_error(&call->reply, "ERR syntax error; usage: DIFF WITH path, or DIFF WITHOUT pack");
}

void command_asset_put(struct call *call)
{
    submit(call, &put_asset);
}

void command_asset_del(struct call *call)
{
    submit(call, &delete_asset);
}

void command_asset_try(struct call *call)
{
    submit(call, &try_asset);
}

void command_asset_save(struct call *call)
{
    submit(call, &save_asset);
}

void command_asset_revert(struct call *call)
{
    submit(call, &revert_asset);
}

void command_pack_add(struct call *call)
{
    submit(call, &add_pack);
}

void command_pack_create(struct call *call)
{
    submit(call, &create_pack);
}

void command_pack_fill(struct call *call)
{
    submit(call, &fill_pack);
}

void command_pack_remove(struct call *call)
{
    submit(call, &remove_pack);
}

void command_store_register(struct call *call)
{
    submit(call, &register_store);
}

void command_store_unregister(struct call *call)
{
    submit(call, &unregister_store);
}
