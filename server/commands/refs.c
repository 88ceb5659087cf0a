/* The commands that read and write through a base and a path. */
#include "codecs/json/path.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/commands/allocs.h"
#include "server/commands/handlers.h"
#include "server/commands/ref_base.h"
#include "server/commands/reload.h"
#include "server/commands/session.h"
#include "store/world/typed.h"

/* A write may go to a vacant place. */
static bool follow(struct call *call, enum right right, struct ref_base *ref_base)
{
    struct error error = { 0 };
    if (!ref_base_find(call, call->arguments[0], right, ref_base))
        return false;
    enum place_result result = json_path_follow(
        &ref_base->place, call->count > 1 ? call->arguments[1] : TEXT("."), &error);
    bool ok = result == PLACE_FOUND || (result == PLACE_VACANT && right == RIGHT_WRITE);
    if (!ok)
        reply_error(&call->reply, "%s %s", result == PLACE_MALFORMED ? "ERR" : "NOPATH",
                    error.message);
    error_clear(&error);
    return ok;
}

void command_ref_get(struct call *call)
{
    struct ref_base ref_base;
    if (follow(call, RIGHT_READ, &ref_base))
        reply_value(&call->reply, ref_base.place.value);
    ref_base_clear(&ref_base);
}

static void reply_kind(struct call *call, struct text value)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "kind", json_type_name(value));
    if (is_json_array(value)) {
        json_put_integer(&json, "length", (int64_t)json_count(value));
    } else if (is_json_object(value)) {
        json_open(&json, "members", '[');
        for (struct json_cursor member = json_enter(value); json_step(&member);)
            json_put_json(&json, NULL, json_quoted_name(member.name));
        buffer_add_char(&json, ']');
    } else {
        json_put_json(&json, "value", value);
    }
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

void command_ref_kind(struct call *call)
{
    struct ref_base ref_base;
    if (follow(call, RIGHT_READ, &ref_base))
        reply_kind(call, ref_base.place.value);
    ref_base_clear(&ref_base);
}

static void write_asset(struct call *call, const struct ref_base *ref_base, struct text value)
{
    if (call->session->transaction.registry) {
        reply_error(&call->reply, "ERR writing an asset is not allowed inside MULTI");
        return;
    }
    char *address = entry_address(ref_base->entry);
    call_load(call,
              (struct load_request){ LOAD_SET_FIELD, .address = text_of(address),
                                     .path = call->arguments[1], .json = value },
              NULL);
    free(address);
}

static void write_in_place(struct call *call, const struct ref_base *ref_base, struct text value)
{
    struct buffer filled = { 0 };
    struct error error = { 0 };
    json_place_fill(&filled, ref_base->whole, &ref_base->place, value);
    const struct blob *whole = typed_accept(call->registry->rules, text_of(ref_base->type),
                                            buffer_text(&filled), ref_base->whole, &error);
    if (whole ? ref_base_replace(call, ref_base, whole) : call_fail(call, &error))
        reply_ok(&call->reply);
    shared_unref(whole);
    buffer_clear(&filled);
}

void command_ref_set(struct call *call)
{
    struct ref_base ref_base;
    struct error error = { 0 };
    const struct blob *value = NULL;
    if (!follow(call, RIGHT_WRITE, &ref_base))
        goto out;
    if (ref_base.kind == BASE_HANDLE)
        reply_error(&call->reply, "READONLY the facts of a handle come from its file; MEDIA.STORE "
                                  "makes an asset of your own");
    else if (!(value = typed_parse(call->registry->rules, call->arguments[2],
                                   ref_base.place.steps.count, &error)))
        call_fail(call, &error);
    else
        (ref_base.kind == BASE_ASSET ? write_asset : write_in_place)(call, &ref_base,
                                                                     blob_text(value));
out:
    shared_unref(value);
    ref_base_clear(&ref_base);
}

void command_ref_clone(struct call *call)
{
    struct text lease;
    struct ref_base ref_base = { 0 };
    if (alloc_read_lease(call, 2, &lease) && follow(call, RIGHT_READ, &ref_base)) {
        if (*ref_base.type)
            alloc_hand_out(call, ref_base.type, ref_base.whole, &ref_base.place.steps, lease);
        else
            alloc_hand_out(call, "", ref_base.place.value, &(path_steps){ 0 }, lease);
    }
    ref_base_clear(&ref_base);
}
