#include "codecs/json/write.h"
#include "server/commands/dispatch.h"
#include "server/commands/handlers.h"
#include "server/daemon.h"
#include "server/reload/reloader.h"
#include "store/report.h"

static void put_addresses(struct buffer *json, const char *name, const entry_list *entries)
{
    json_open(json, name, '[');
    entries_put_addresses(json, entries);
    buffer_add_char(json, ']');
}

/* The failures are all that stand, and not only this scan's: the watcher may have been quicker. */
static void reply_result(struct call *call)
{
    string_list keys = { 0 };
    string_list files = { 0 };
    report_failures(call->registry, &keys, &files);
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_integer(&json, "generation", (int64_t)call->registry->generation);
    put_addresses(&json, "loaded", &call->changes->loaded);
    put_addresses(&json, "removed", &call->changes->removed);
    json_put_strings(&json, "failed_keys", &keys);
    json_put_strings(&json, "failed_files", &files);
    json_put_bool(&json, "failed", keys.count || files.count);
    buffer_add_char(&json, '}');
    string_list_clear(&keys);
    string_list_clear(&files);
    reply_json(&call->reply, &json);
}

static void on_reloaded(void *deferred, const struct change_set *changes, const char *error)
{
    if (changes)
        deferred_run(deferred, reply_result, changes);
    else
        deferred_fail(deferred, error);
}

void command_reload(struct call *call)
{
    reloader_rescan(call->daemon->reloader, on_reloaded, call_defer(call));
}
