/* Assets as JSON, for replies and events. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/media/media.h"

/* A batch can hold a million, and this runs on the loop. */
enum {
    MEMBERS_LISTED = 1000
};

static const struct media_job *job_of(const struct media_asset *asset)
{
    return asset->parent && asset->parent->job ? asset->parent->job : asset->job;
}

const char *media_state_name(const struct media_asset *asset)
{
    static const char *const names[] = { "unloaded", "requested", "loaded", "failed" };
    if (asset->type == MEDIA_BATCH)
        return media_asset_is_settled((struct media_asset *)asset) ? "loaded" : "loading";
    const struct media_job *job = job_of(asset);
    return asset->state == MEDIA_REQUESTED && job && atomic_load(&job->stage) >= 0
               ? "loading"
               : names[asset->state];
}

/* The path that a texture's slot names, for the caller to free. */
static char *path_in(struct text slot)
{
    return json_string_copy(json_member(slot, TEXT("path")));
}

static struct json_cursor enter_slots(struct text textures)
{
    return json_enter(is_json_object(textures) ? textures : NO_TEXT);
}

static bool is_sub_asset(const char *path)
{
    return text_starts_with(text_of(path), TEXT(SUB_ASSET_MARK));
}

/* Whatever its extension, so that two models can never hold each other. */
static struct media_request texture_request(const char *path)
{
    return (struct media_request){ text_of(path), TEXT("texture") };
}

void media_each_texture(const struct media_part *part,
                        void (*visit)(void *context, const struct media_request *texture),
                        void *context)
{
    if (part->type != MEDIA_MODEL && part->type != MEDIA_MATERIAL)
        return;
    for (struct json_cursor slot =
             enter_slots(json_member(blob_text(part->facts), TEXT("textures")));
         json_step(&slot);) {
        char *path = path_in(slot.value);
        struct media_request request = texture_request(path);
        if (path && !text_contains(request.path, TEXT(SUB_ASSET_MARK)))
            visit(context, &request);
        free(path);
    }
}

static void put_handle(struct buffer *json, const char *name, const struct media_asset *asset)
{
    if (asset)
        json_put_integer(json, name, (int64_t)asset->handle);
    else
        json_put_string(json, name, NULL);
}

static void put_slot(struct media *media, const struct media_asset *file, struct text slot,
                     struct buffer *json)
{
    char *path = path_in(slot);
    struct error unused = { 0 };
    struct media_request request = texture_request(path);
    const struct media_asset *texture =
        is_sub_asset(path)             ? library_find_sub_asset(&media->library, file,
                                                                text_from(request.path, strlen(SUB_ASSET_MARK)))
        : path && file->textures.count ? media_find(media, &request, &unused)
                                       : NULL;
    buffer_add_char(json, '{');
    json_put_string(json, "path", texture ? texture->path : path);
    put_handle(json, "handle", texture);
    json_put_integer(json, "descriptor", texture ? texture->descriptor : NO_DESCRIPTOR);
    for (struct json_cursor member = enter_slots(slot); json_step(&member);) {
        if (!text_is(member.name, "path")) {
            json_put_escaped(json, member.name);
            buffer_add(json, member.value);
        }
    }
    buffer_add_char(json, '}');
    error_clear(&unused);
    free(path);
}

static void put_facts(struct media *media, const struct media_asset *asset, struct buffer *json)
{
    for (struct json_cursor member = json_enter(blob_text(asset->content->facts));
         json_step(&member);) {
        json_put_escaped(json, member.name);
        if (!text_is(member.name, "textures")) {
            buffer_add(json, member.value);
            continue;
        }
        buffer_add_char(json, '{');
        for (struct json_cursor slot = enter_slots(member.value); json_step(&slot);) {
            json_put_escaped(json, slot.name);
            put_slot(media, asset->parent ? asset->parent : asset, slot.value, json);
        }
        buffer_add_char(json, '}');
    }
}

static void put_progress(const struct media_asset *batch, struct buffer *json)
{
    struct buffer remaining = { 0 };
    size_t remaining_count = 0;
    size_t failed_count = 0;
    json_open(json, "failed", '[');
    for (size_t i = 0; i < batch->members.count; i++) {
        struct media_asset *member = batch->members.items[i];
        if (i >= batch->members_finished && !media_member_is_settled(batch, member)) {
            if (remaining_count++ < MEMBERS_LISTED)
                json_put_string(&remaining, NULL, member->path);
        } else if (member->state == MEDIA_FAILED && failed_count++ < MEMBERS_LISTED) {
            json_open(json, NULL, '{');
            json_put_string(json, "path", member->path);
            json_put_string(json, "error", member->error);
            buffer_add_char(json, '}');
        }
    }
    buffer_add_char(json, ']');
    json_open(json, "remaining", '[');
    buffer_add(json, buffer_text(&remaining));
    buffer_add_char(json, ']');
    size_t total = batch->members.count;
    json_put_integer(json, "total", (int64_t)total);
    json_put_integer(json, "failed_count", (int64_t)failed_count);
    json_put_integer(json, "remaining_count", (int64_t)remaining_count);
    json_put_double(json, "progress",
                    total ? (double)(total - remaining_count) / (double)total : 1);
    buffer_clear(&remaining);
}

static void put_relatives(const struct media_asset *asset, struct buffer *json)
{
    if (asset->parent)
        put_handle(json, "parent", asset->parent);
    if (asset->type != MEDIA_MODEL)
        return;
    json_open(json, "sub_assets", '{');
    list_each (sub_asset, &asset->sub_assets)
        if ((*sub_asset)->content)
            put_handle(json, (*sub_asset)->path + strlen(asset->path) + strlen(SUB_ASSET_MARK),
                       *sub_asset);
    buffer_add_char(json, '}');
}

static void put_progress_of_load(const struct media_asset *asset, struct buffer *json)
{
    const struct media_job *job = job_of(asset);
    int stage = job ? atomic_load(&job->stage) : -1;
    json_put_string(json, "stage", stage < 0 ? NULL : media_stage_names[stage]);
    json_put_string(json, "error", asset->error);
    json_put_bool(json, "stale",
                  asset->content && (asset->error || (asset->parent && asset->parent->error)));
    json_put_integer(json, "revision", asset->revision);
}

void media_describe(struct media *media, const struct media_asset *asset, struct buffer *json)
{
    json_open(json, NULL, '{');
    put_handle(json, "handle", asset);
    json_put_string(json, "path", *asset->path ? asset->path : NULL);
    json_put_string(json, "type", media_type_names[asset->type]);
    json_put_string(json, "state", media_state_name(asset));
    json_put_integer(json, "references", (int64_t)asset->hold_count);
    if (asset->type == MEDIA_BATCH)
        put_progress(asset, json);
    else
        put_progress_of_load(asset, json);
    if (asset->type == MEDIA_TEXTURE)
        json_put_integer(json, "descriptor", asset->descriptor);
    if (asset->origin && *asset->origin->sha256) {
        json_put_string(json, "pack", asset->origin->pack);
        json_put_integer(json, "size", (int64_t)asset->origin->size);
        json_put_string(json, "sha256", asset->origin->sha256);
    }
    put_relatives(asset, json);
    if (asset->content) {
        json_put_integer(json, "bytes", (int64_t)blob_text(asset->content->data).length);
        put_facts(media, asset, json);
    }
    buffer_add_char(json, '}');
}

void media_announce(struct media *media, const struct media_asset *asset, const char *event)
{
    if (!media->callbacks.wants_events(media->callbacks.context))
        return;
    struct buffer json = { 0 };
    bool is_loaded = strcmp(event, "loaded") == 0;
    bool is_small = is_loaded && asset->content->facts->length <
                                     media->generation.config->limits.event_bytes / 2;
    buffer_format(&json, "{\"type\":\"%s%s%s\"", is_loaded ? media_type_names[asset->type] : "",
                  is_loaded ? "-" : "", event);
    put_handle(&json, "handle", asset);
    json_put_string(&json, "path", asset->path);
    if (asset->error)
        json_put_string(&json, "error", asset->error);
    if (is_small) {
        json_put(&json, "info");
        media_describe(media, asset, &json);
    }
    buffer_add_char(&json, '}');
    media->callbacks.on_event(media->callbacks.context, buffer_text(&json));
    buffer_clear(&json);
}
