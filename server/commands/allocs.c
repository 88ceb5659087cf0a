#include "server/commands/allocs.h"

#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/commands/handlers.h"
#include "server/commands/media_arguments.h"
#include "server/commands/services.h"
#include "server/commands/session.h"
#include "server/commands/typed_value.h"
#include "server/commands/work.h"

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

static struct text trait(const struct blob *traits, const char *name)
{
    return json_member(blob_text(traits), text_of(name));
}

static bool is_own(const struct call *call, const struct media_asset *alloc)
{
    char *maker =
        call->session->token_name ? json_string_copy(trait(alloc->traits, "token")) : NULL;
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
    return json_string_copy(trait(alloc->traits, "type"));
}

bool alloc_enter(const struct blob *traits, struct json_place *place)
{
    for (struct json_cursor step = json_enter(trait(traits, "steps")); json_step(&step);) {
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

size_t alloc_count_arguments(const struct call *call)
{
    return call->count > 2 && text_is(call->arguments[call->count - 2], "LEASE") ? call->count - 2
                                                                                 : call->count;
}

void alloc_hand_out(struct call *call, const char *type, const struct blob *whole,
                    const path_steps *steps)
{
    struct text lease =
        alloc_count_arguments(call) < call->count ? call->arguments[call->count - 1] : NO_TEXT;
    struct media *media = call->services->media;
    struct error error = { 0 };
    struct media_asset *alloc = media_new_nameless(media, MEDIA_ALLOC, whole->length, &error);
    if (!alloc) {
        call_fail(call, &error);
        return;
    }
    library_set_stored(&media->library, alloc, whole);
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

static void accept_value(struct call *call)
{
    typed_value_accept(call, alloc_count_arguments(call) > 1 ? call->arguments[1] : TEXT("{}"));
}

static void hand_out_value(struct call *call)
{
    const struct typed_value *typed = call->subject;
    alloc_hand_out(call, typed->type, typed->value, &(path_steps){ 0 });
}

void command_alloc_new(struct call *call)
{
    struct typed_value *typed;
    if (alloc_count_arguments(call) > 2)
        call_fail_usage(call);
    else if ((typed = typed_value_named(call, call->arguments[0])))
        call_work(call, (struct work){ typed, .step = accept_value, .conclude = hand_out_value });
}

void command_alloc_acquire(struct call *call)
{
    media_change_hold(call, alloc_find(call, call->arguments[0]), true);
}

void command_alloc_release(struct call *call)
{
    media_change_hold(call, alloc_find(call, call->arguments[0]), false);
}
