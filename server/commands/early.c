#include "server/commands/early.h"

#include "codecs/base/fold.h"
#include "codecs/snapshot/address.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"

enum {
    MAX_MEMBERS = 20000
};

static const struct snapshot_view *view_of(const struct call *call)
{
    return &call->services->early.snapshot->view;
}

static struct snapshot_target look_up(struct call *call, size_t argument)
{
    return snapshot_look_up(view_of(call), call->arguments[argument], call->scratch);
}

static bool reply_values(struct call *call)
{
    size_t bytes = 0;
    for (size_t i = 0; i < call->count; i++) {
        struct snapshot_target target = look_up(call, i);
        if (target.kind != TARGET_VALUE || (bytes += target.value.length) > SLOW_COPY_BYTE_COUNT)
            return false;
        reply_value(&call->reply, target.value);
    }
    return true;
}

static bool early_mget(struct call *call)
{
    reply_array(&call->reply, call->count);
    return reply_values(call);
}

static bool early_json_get(struct call *call)
{
    struct snapshot_target target = look_up(call, 0);
    if (target.kind != TARGET_VALUE || json_get_takes_long(call, target.value))
        return false;
    json_get_reply(call, target.value);
    return true;
}

static bool find_mapped(struct call *call, size_t argument, struct text *value)
{
    struct snapshot_target target = look_up(call, argument);
    *value = target.value;
    return target.kind == TARGET_VALUE;
}

static bool early_json_mget(struct call *call)
{
    return !json_mget_takes_long(call, find_mapped) && json_mget_reply(call, find_mapped);
}

static size_t count_members(const struct call *call, const struct snapshot_target *target)
{
    return snapshot_count(snapshot_tagged(view_of(call), target->tag));
}

/* NULL for a wrong address. */
static const char *type_of(struct call *call, size_t argument)
{
    struct snapshot_target target = look_up(call, argument);
    if (target.kind == TARGET_TAG)
        return count_members(call, &target) ? "set" : "none";
    return target.kind != TARGET_VALUE ? NULL : target.value.data ? "string" : "none";
}

static bool early_exists(struct call *call)
{
    int64_t found = 0;
    for (size_t i = 0; i < call->count; i++) {
        const char *type = type_of(call, i);
        if (!type)
            return false;
        found += strcmp(type, "none") != 0;
    }
    reply_integer(&call->reply, found);
    return true;
}

static bool early_type(struct call *call)
{
    const char *type = type_of(call, 0);
    if (type)
        reply_status(&call->reply, type);
    return type != NULL;
}

static bool early_index_of(struct call *call)
{
    struct snapshot_target target = look_up(call, 0);
    if (target.index == SNAPSHOT_NONE)
        reply_nil(&call->reply);
    else
        reply_integer(&call->reply, target.index);
    return target.kind == TARGET_VALUE;
}

static bool early_scard(struct call *call)
{
    struct snapshot_target target = look_up(call, 0);
    if (target.kind == TARGET_TAG)
        reply_integer(&call->reply, (int64_t)count_members(call, &target));
    return target.kind == TARGET_TAG;
}

static bool early_smembers(struct call *call)
{
    struct snapshot_target target = look_up(call, 0);
    if (target.kind != TARGET_TAG || count_members(call, &target) > MAX_MEMBERS)
        return false;
    struct snapshot_cursor cursor = snapshot_tagged(view_of(call), target.tag);
    reply_set(&call->reply, snapshot_count(cursor));
    for (struct snapshot_record record; snapshot_next(&cursor, &record);)
        reply_text(&call->reply, record.key);
    return true;
}

static bool early_sismember(struct call *call)
{
    struct snapshot_target target = look_up(call, 0);
    if (target.kind != TARGET_TAG)
        return false;
    struct buffer name = { 0 };
    buffer_add(&name, target.store.folded_name);
    buffer_add_char(&name, ':');
    fold_append(&name, call->arguments[1]);
    reply_integer(&call->reply, snapshot_has_tag(view_of(call), target.tag, buffer_text(&name)));
    buffer_clear(&name);
    return true;
}

static bool as_ever(struct call *call)
{
    call->command->run(call);
    return true;
}

early_handler *early_handler_for(const struct call *call)
{
    static const struct {
        command_handler *run;
        early_handler *early;
    } handlers[] = {
        { command_get, reply_values },
        { command_mget, early_mget },
        { command_json_get, early_json_get },
        { command_json_mget, early_json_mget },
        { command_exists, early_exists },
        { command_type, early_type },
        { command_index_of, early_index_of },
        { command_scard, early_scard },
        { command_smembers, early_smembers },
        { command_sismember, early_sismember },
        /* What clients send on connecting. */
        { command_auth, as_ever },
        { command_hello, as_ever },
        { command_ping, as_ever },
        { command_echo, as_ever },
        { command_select, as_ever },
        { command_accept, as_ever },
        { command_quit, as_ever },
        { command_config_get, as_ever },
        { command_client_id, as_ever },
        { command_client_getname, as_ever },
        { command_client_setname, as_ever },
        { command_client_setinfo, as_ever },
    };
    /* Someone may have written over the file since it was checked, or cut it. */
    if (!snapshot_file_is_in_place(call->services->early.snapshot->file))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (handlers[i].run == call->command->run)
            return handlers[i].early;
    return NULL;
}

void early_wait(struct session *session)
{
    client_pause(session->client, (struct pause){ .is_for_write = true });
    list_add(&session->services->early.waiting, session->client);
}

static void release(uv_work_t *work)
{
    shared_unref(work->data);
}

void early_end(struct services *services)
{
    struct early *early = &services->early;
    list_each (client, &early->waiting)
        client_resume(*client, &(struct buffer){ 0 });
    list_clear(&early->waiting);
    if (!early->snapshot)
        return;
    /* Unmapping so much takes milliseconds. */
    early->release.data = (void *)early->snapshot;
    early->snapshot = NULL;
    uv_queue_work(services->loop, &early->release, release, NULL);
}
