/* The commands that read and write through a base and a path. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/jsonpath/path.h"
#include "server/commands/allocs.h"
#include "server/commands/handlers.h"
#include "server/commands/ref_base.h"
#include "server/commands/reload.h"
#include "server/commands/session.h"
#include "store/world/typed.h"

/* Finds the base on the loop, and leaves the rest to `step`, with the base as its subject. */
static void use_base(struct call *call, enum right right, command_handler *step,
                     command_handler *conclude)
{
    struct ref_base *ref_base = ref_base_find(call, right);
    size_t quick_bytes = right == RIGHT_READ ? SLOW_BYTE_COUNT : SLOW_CHECK_BYTE_COUNT;
    if (ref_base)
        call_work(call, (struct work){ ref_base, ref_base->whole.length > quick_bytes,
                                       ref_base->claim, step, conclude });
}

/* `count` is that of the arguments which are no options. A write may go to a vacant place. */
static struct ref_base *follow(struct call *call, enum right right, size_t count)
{
    struct ref_base *ref_base = call->subject;
    struct error error = { 0 };
    if (!ref_base_enter(call, ref_base))
        return NULL;
    enum place_result result =
        json_path_follow(&ref_base->place, count > 1 ? call->arguments[1] : TEXT("."), &error);
    bool ok = result == PLACE_FOUND || (result == PLACE_VACANT && right == RIGHT_WRITE);
    if (!ok)
        reply_error(&call->reply, "%s %s", result == PLACE_MALFORMED ? "ERR" : "NOPATH",
                    error.message);
    error_clear(&error);
    return ok ? ref_base : NULL;
}

static void reply_part(struct call *call)
{
    const struct ref_base *ref_base = follow(call, RIGHT_READ, call->count);
    if (ref_base)
        reply_value(&call->reply, ref_base->place.value);
}

void command_ref_get(struct call *call)
{
    use_base(call, RIGHT_READ, reply_part, NULL);
}

static void reply_kind(struct call *call)
{
    const struct ref_base *ref_base = follow(call, RIGHT_READ, call->count);
    if (!ref_base)
        return;
    struct text value = ref_base->place.value;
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
    use_base(call, RIGHT_READ, reply_kind, NULL);
}

static const struct blob *fill_place(const struct ruleset *rules, const struct ref_base *ref_base,
                                     struct text value, struct error *error)
{
    struct buffer filled = { 0 };
    json_place_fill(&filled, ref_base->whole, &ref_base->place, value);
    const struct blob *whole =
        typed_accept(rules, text_of(ref_base->type), buffer_text(&filled), ref_base->whole, error);
    buffer_clear(&filled);
    return whole;
}

/* The result is the new whole, or for an asset only the new part. */
static void check_write(struct call *call)
{
    const struct ruleset *rules = call->registry->rules;
    struct ref_base *ref_base = follow(call, RIGHT_WRITE, call->count);
    struct error error = { 0 };
    if (!ref_base)
        return;
    if (ref_base->kind == BASE_HANDLE) {
        reply_error(&call->reply, "READONLY the facts of a handle come from its file; MEDIA.STORE "
                                  "makes an asset of your own");
        return;
    }
    const struct blob *part =
        typed_parse(rules, call->arguments[2], ref_base->place.steps.count, &error);
    ref_base->result = !part || ref_base->kind == BASE_ASSET
                           ? shared_ref(part)
                           : fill_place(rules, ref_base, blob_text(part), &error);
    if (!ref_base->result)
        call_fail(call, &error);
    shared_unref(part);
}

static void write_asset(struct call *call, const struct ref_base *ref_base)
{
    if (call->session->transaction.registry) {
        reply_error(&call->reply, "ERR writing an asset is not allowed inside MULTI");
        return;
    }
    char *address = entry_address(ref_base->entry);
    call_load(call,
              (struct load_request){ LOAD_SET_FIELD, .address = text_of(address),
                                     .path = call->arguments[1],
                                     .json = blob_text(ref_base->result) },
              NULL);
    free(address);
}

static void write_result(struct call *call)
{
    const struct ref_base *ref_base = call->subject;
    if (ref_base->kind == BASE_ASSET)
        write_asset(call, ref_base);
    else if (ref_base_replace(call, ref_base))
        reply_ok(&call->reply);
}

void command_ref_set(struct call *call)
{
    use_base(call, RIGHT_WRITE, check_write, write_result);
}

/* Only a whole that has a type is of use around its part. */
static void copy_value(struct call *call)
{
    struct ref_base *ref_base = follow(call, RIGHT_READ, alloc_count_arguments(call));
    if (ref_base)
        ref_base->result = blob_new(*ref_base->type ? ref_base->whole : ref_base->place.value);
}

static void hand_out_copy(struct call *call)
{
    const struct ref_base *ref_base = call->subject;
    alloc_hand_out(call, ref_base->type, ref_base->result,
                   *ref_base->type ? &ref_base->place.steps : &(path_steps){ 0 });
}

void command_ref_clone(struct call *call)
{
    if (alloc_count_arguments(call) > 2)
        call_fail_usage(call);
    else
        use_base(call, RIGHT_READ, copy_value, hand_out_copy);
}
