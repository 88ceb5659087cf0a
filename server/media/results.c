/* What a finished job does to its asset, and to the sub-assets and textures of that. */
#include "codecs/json/scan.h"
#include "server/media/media.h"
#include "server/os/log.h"

static void drop_content(struct media *media, struct media_asset *asset, enum media_state state,
                         const char *error)
{
    bool is_news = asset->state != state || !text_equal(text_of(asset->error), text_of(error));
    if (asset->job && asset->parent) {
        atomic_store(&asset->job->is_superseded, true);
        asset->job = NULL;
    }
    library_set_content(&media->library, asset, NULL);
    library_let_go(&media->library, &asset->textures, media_now(media));
    asset->state = state;
    string_replace(&asset->error, xstrdup(error));
    if (is_news)
        media_announce(media, asset, media_state_name(asset));
    list_each (sub_asset, &asset->sub_assets)
        drop_content(media, *sub_asset, state, error);
}

/* The image of a model that is a file of its own, or NULL. */
static char *find_image_file(const struct media_asset *model, struct text name)
{
    int64_t number;
    if (!text_is(text_cut(&name, '_'), "Texture") || !text_to_integer(name, &number))
        return NULL;
    struct json_cursor path =
        json_enter(json_member(blob_text(model->content->facts), TEXT("image_paths")));
    while (json_step(&path))
        if (!number-- && !text_starts_with(path.value, TEXT("\"" SUB_ASSET_MARK)))
            return json_string_copy(path.value);
    return NULL;
}

void media_fail_sub_asset(struct media *media, struct media_asset *asset)
{
    const struct media_asset *parent = asset->parent;
    const char *name = asset->path + strlen(parent->path) + strlen(SUB_ASSET_MARK);
    char *file = parent->content ? find_image_file(parent, text_of(name)) : NULL;
    char *error = !parent->content ? xstrdup(parent->error)
                  : file ? xformat("that image is the file %s; load it by that path", file)
                         : xformat("%s has no sub-asset %s", parent->path, name);
    drop_content(media, asset, MEDIA_FAILED, error);
    free(error);
    free(file);
}

bool media_unload(struct media *media, struct media_asset *asset)
{
    if (asset->job || asset->state == MEDIA_UNLOADED)
        return false;
    drop_content(media, asset, MEDIA_UNLOADED, NULL);
    library_set_origin(&media->library, asset, NULL);
    asset->depth = asset->depth == DEPTH_PIXELS ? DEPTH_USUAL : asset->depth;
    media_wake_at(media, 0);
    return true;
}

static void fail(struct media *media, struct media_asset *asset, const struct media_job *job)
{
    const char *error = job->error.message;
    bool keeps = asset->content && !job->origin->is_missing &&
                 media->generation.config->rules->on_error == ON_ERROR_KEEP;
    if (!text_equal(text_of(asset->error), text_of(error)) && !job->origin->is_missing)
        log_line("warning: media: %s: %s%s", asset->path, error,
                 keeps ? "; what it last held is still served" : "");
    if (!keeps) {
        drop_content(media, asset, MEDIA_FAILED, error);
        return;
    }
    string_replace(&asset->error, xstrdup(error));
    media_announce(media, asset, "failed");
    list_each (sub_asset, &asset->sub_assets)
        if ((*sub_asset)->state == MEDIA_REQUESTED)
            media_fail_sub_asset(media, *sub_asset);
}

struct linking {
    struct media *media;
    struct media_asset *model;
};

static void hold_texture(void *context, const struct media_request *texture)
{
    const struct linking *linking = context;
    struct media_request request = *texture;
    struct error unused = { 0 };
    request.depth = linking->model->depth;
    struct media_asset *asset = media_request(linking->media, &request, &unused);
    if (asset)
        list_add(&linking->model->textures, asset);
    if (asset && linking->model->is_guarded)
        media_asset_guard(asset);
    error_clear(&unused);
}

static void hold_textures(struct media *media, struct media_asset *asset,
                          const media_product *product)
{
    media_asset_list before = asset->textures;
    asset->textures = (media_asset_list){ 0 };
    list_each (part, product)
        if (!asset->stored && asset->depth != DEPTH_METADATA)
            media_each_texture(*part, hold_texture, &(struct linking){ media, asset });
    library_let_go(&media->library, &before, media_now(media));
}

static void fill(struct media *media, struct media_asset *asset, const struct media_part *part,
                 bool is_new)
{
    library_set_content(&media->library, asset, part);
    string_replace(&asset->error, NULL);
    asset->state = MEDIA_LOADED;
    asset->revision += is_new;
}

static void fill_sub_assets(struct media *media, struct media_asset *asset,
                            const media_product *product, bool is_new)
{
    struct table given = { 0 };
    for (size_t i = 1; i < product->count; i++) {
        struct text name = product->items[i]->item.name;
        struct media_asset *sub_asset = library_find_sub_asset(&media->library, asset, name);
        sub_asset = sub_asset ? sub_asset : library_add_sub_asset(&media->library, asset, name);
        /* Pixels that are on their way are those of the old image. */
        sub_asset->job = NULL;
        fill(media, sub_asset, product->items[i], is_new);
        table_put(&given, sub_asset);
    }
    list_each (sub_asset, &asset->sub_assets)
        if (!table_find_like(&given, &(*sub_asset)->item))
            media_fail_sub_asset(media, *sub_asset);
    table_clear(&given);
}

static bool make_room_for(struct media *media, const struct media_asset *asset,
                          struct media_job *job)
{
    size_t needed = 0;
    size_t held = media_part_bytes(asset->content);
    size_t handles = job->product.count - 1;
    list_each (part, &job->product)
        needed += media_part_bytes(*part);
    list_each (sub_asset, &asset->sub_assets)
        held += media_part_bytes((*sub_asset)->content);
    return media_make_room(
        media, needed > held ? needed - held : 0,
        handles > asset->sub_assets.count ? handles - asset->sub_assets.count : 0, &job->error);
}

static void accept_file(struct media *media, struct media_asset *asset, const struct media_job *job)
{
    /* A file that was only touched, or read again for its pixels, is no news. */
    bool is_new =
        !asset->content || asset->error || !asset->origin ||
        strcmp(asset->origin->digest, job->origin->digest) != 0 ||
        !text_equal(blob_text(asset->content->facts), blob_text(job->product.items[0]->facts));
    fill(media, asset, job->product.items[0], is_new);
    library_set_origin(&media->library, asset, job->origin);
    fill_sub_assets(media, asset, &job->product, is_new);
    hold_textures(media, asset, &job->product);
    list_each (sub_asset, &asset->sub_assets)
        if (is_new && (*sub_asset)->content)
            media_announce(media, *sub_asset, "loaded");
    if (is_new)
        media_announce(media, asset, "loaded");
}

static void conclude(struct media *media, struct media_asset *asset, struct media_job *job)
{
    bool ok = !job->error.message && make_room_for(media, asset, job);
    if (ok && asset->parent) {
        job->product.items[0]->encoded = shared_ref(job->bytes);
        fill(media, asset, job->product.items[0], false);
    } else if (ok) {
        accept_file(media, asset, job);
    } else {
        if (!asset->parent)
            library_set_origin(&media->library, asset, job->origin);
        fail(media, asset, job);
    }
    if (media_job_is_outdated(media, job))
        media_start_job(media, asset);
}

void media_finish_job(struct media *media, struct media_job *job)
{
    struct media_asset *asset = job->asset;
    media->job_count--;
    if (job == media->guid_job) {
        table_clear(&media->guids);
        media->guids = table_share(&job->guids);
        media->guids_are_current = true;
        media->guid_job = NULL;
    }
    if (!asset)
        return;
    if (asset->job == job) {
        asset->job = NULL;
        conclude(media, asset, job);
    }
    media_end_use(media, asset);
}
