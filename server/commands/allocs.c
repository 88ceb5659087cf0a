#include "server/commands/allocs.h"

#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/services.h"
#include "server/commands/session.h"
#include "store/world/typed.h"

/* {"type":"Transform","token":null,"steps":["position"]} */
static struct blob *make_traits(const struct call *call, const char *type, const path_steps *steps)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "type", type);
    json_put_string(&json, "token", blob_text(call->session->token_name).data);
    json_open(&json, "steps", '[');
    list_each (step, steps) {
        json_put(&json, NULL);
        if (step->name.data)
            buffer_format(&json, "\"%.*s\"", (int)step->name.length, step->name.data);
        else
            buffer_add_integer(&json, (int64_t)step->index);
    }
    buffer_add_string(&json, "]}");
    struct blob *traits = blob_new(buffer_text(&json));
    buffer_clear(&json);
    return traits;
}

static struct text trait(const struct media_asset *alloc, const char *name)
{
    return json_member(blob_text(alloc->traits), text_of(name));
}

static bool is_own(const struct call *call, const struct media_asset *alloc)
{
    char *maker = call->session->token_name ? json_string_copy(trait(alloc, "token")) : NULL;
    bool is_same = text_equal(text_of(maker), blob_text(call->session->token_name));
    free(maker);
    return is_same;
}

struct media_asset *alloc_find(struct call *call, struct text base)
{
    int64_t id;
    if (!call_integer(
            call, text_from(base, text_starts_with(base, ALLOC_MARK) ? ALLOC_MARK.length : 0), &id))
        return NULL;
    struct media_asset *alloc = library_at(&call->services->media->library, (uint64_t)id);
    if (!alloc || alloc->type != MEDIA_ALLOC || !alloc->hold_count)
        reply_error(&call->reply, "GONE alloc:%lld has been released, or is of another run",
                    (long long)id);
    else if (!is_own(call, alloc))
        reply_error(&call->reply, "NOPERM this token may use only the allocs that it made");
    else
        return alloc;
    return NULL;
}

char *alloc_type(const struct media_asset *alloc)
{
    return json_string_copy(trait(alloc, "type"));
}

bool alloc_enter(const struct media_asset *alloc, struct json_place *place)
{
    for (struct json_cursor step = json_enter(trait(alloc, "steps")); json_step(&step);) {
        int64_t index;
        char *name =
            text_to_integer(step.value, &index) ? NULL : text_copy(json_unquote(step.value));
        enum place_result result =
            name ? json_place_enter_member(place, name) : json_place_enter_element(place, index);
        free(name);
        if (result != PLACE_FOUND)
            return false;
    }
    return true;
}

bool alloc_replace(struct call *call, struct media_asset *alloc, const struct blob *whole)
{
    struct media *media = call->services->media;
    struct error error = { 0 };
    if (whole->length > alloc->stored->length &&
        !media_make_room(media, whole->length - alloc->stored->length, 0, &error))
        return call_fail(call, &error);
    library_set_stored(&media->library, alloc, whole);
    return true;
}

void alloc_hand_out(struct call *call, const char *type, struct text whole, const path_steps *steps,
                    struct text lease)
{
    struct media *media = call->services->media;
    struct error error = { 0 };
    struct media_asset *alloc = media_new_nameless(media, MEDIA_ALLOC, whole.length, &error);
    if (!alloc) {
        call_fail(call, &error);
        return;
    }
    struct blob *value = blob_new(whole);
    library_set_stored(&media->library, alloc, value);
    shared_unref(value);
    alloc->traits = make_traits(call, type, steps);
    if (media_hold(call, media, call->session, lease, alloc)) {
        struct buffer base = { 0 };
        buffer_add(&base, ALLOC_MARK);
        buffer_add_integer(&base, (int64_t)alloc->handle);
        reply_text(&call->reply, buffer_text(&base));
        buffer_clear(&base);
    }
    media_end_use(media, alloc);
}

bool alloc_read_lease(struct call *call, size_t most, struct text *lease)
{
    *lease = NO_TEXT;
    if (call->count > 2 && text_is(call->arguments[call->count - 2], "LEASE")) {
        *lease = call->arguments[call->count - 1];
        call->count -= 2;
    }
    if (call->count > most)
        call_fail_usage(call);
    return call->count <= most;
}

void command_alloc_new(struct call *call)
{
    struct text lease;
    struct error error = { 0 };
    if (!alloc_read_lease(call, 2, &lease))
        return;
    char *type = typed_find(call->registry->rules, call->arguments[0], &error);
    const struct blob *value =
        type ? typed_read(call->registry->rules, text_of(type),
                          call->count > 1 ? call->arguments[1] : TEXT("{}"), &error)
             : NULL;
    if (value)
        alloc_hand_out(call, type, blob_text(value), &(path_steps){ 0 }, lease);
    else
        call_fail(call, &error);
    shared_unref(value);
    free(type);
}

void command_alloc_acquire(struct call *call)
{
    media_change_hold(call, alloc_find(call, call->arguments[0]), true);
}

void command_alloc_release(struct call *call)
{
    media_change_hold(call, alloc_find(call, call->arguments[0]), false);
}
