/* From what a client names to an asset, and to the job that loads it. */
#include "codecs/media/media_path.h"
#include "server/media/media.h"

/* A request taken apart. */
struct media_name {
    struct buffer key; /* Of the file's asset. */
    struct text path;
    struct text sub_asset;
    struct import_plan plan;
    bool has_usual_importer;
};

static bool has_file(const struct media *media, struct text path)
{
    return table_find(&media->generation.registry->files, path) != NULL;
}

static bool read_name(const struct media *media, const struct media_request *request,
                      struct media_name *name, struct error *error)
{
    const struct media_settings *settings = media_settings_of(media);
    struct import_plan usual;
    *name = (struct media_name){ .path = request->path };
    name->sub_asset = media_path_cut_sub_asset(&name->path);
    if (text_starts_with(name->path, TEXT("Common/")) && !has_file(media, name->path))
        name->path = text_from(name->path, TEXT("Common/").length);
    if (!media_path_is_valid(name->path) || !text_is_plain(request->path, MAX_MEDIA_PATH_BYTES))
        return error_set(error, "'%.*s' is no path under Common/, such as Models/Hero.glb",
                         TEXT_SHOWN(request->path));
    if (!import_plan_choose(settings, name->path, request->importer, &name->plan, error))
        return false;
    import_plan_choose(settings, name->path, NO_TEXT, &usual, error);
    /* A file of an unknown extension may turn out to be a container, but not if raw is asked for.
     */
    name->has_usual_importer =
        !request->importer.data ||
        (strcmp(name->plan.name, usual.name) == 0 && !text_is(request->importer, "raw"));
    bool is_metadata = request->depth == DEPTH_METADATA;
    if (is_metadata && name->sub_asset.data)
        return error_set(error, "METADATA loads no sub-assets");
    buffer_format(&name->key, "%s%s\n", name->has_usual_importer ? "" : name->plan.name,
                  is_metadata ? " metadata" : "");
    buffer_add(&name->key, name->path);
    return true;
}

struct media_asset *media_find(struct media *media, const struct media_request *request,
                               struct error *error)
{
    struct media_name name;
    struct media_asset *asset = read_name(media, request, &name, error)
                                    ? library_find(&media->library, buffer_text(&name.key))
                                    : NULL;
    buffer_clear(&name.key);
    return asset && name.sub_asset.data
               ? library_find_sub_asset(&media->library, asset, name.sub_asset)
               : asset;
}

void media_start_job(struct media *media, struct media_asset *asset)
{
    struct media_job *job = media_job_new(&media->generation);
    job->asset = asset;
    job->path = xstrdup(asset->path);
    job->importer = xstrdup(asset->parent ? "texture" : asset->importer);
    job->bytes = shared_ref(asset->parent ? asset->content->encoded : asset->stored);
    job->depth = asset->parent ? DEPTH_PIXELS : asset->depth;
    job->epoch = media->epoch;
    if (asset->job)
        atomic_store(&asset->job->is_superseded, true);
    asset->job = job;
    library_use(&media->library, asset);
    if (!asset->content) {
        asset->state = MEDIA_REQUESTED;
        string_replace(&asset->error, NULL);
        list_each (sub_asset, &asset->sub_assets)
            (*sub_asset)->state = MEDIA_REQUESTED;
    }
    media->job_count++;
    loaders_add(&media->loaders, job);
}

static bool lacks_pixels(const struct media_asset *asset)
{
    return asset->content && asset->type == MEDIA_TEXTURE && !asset->content->data;
}

void media_request_pixels(struct media *media, struct media_asset *texture)
{
    bool is_under_way = texture->job && texture->job->depth == DEPTH_PIXELS;
    texture->depth = DEPTH_PIXELS;
    if (!is_under_way && (texture->job || lacks_pixels(texture)))
        media_start_job(media, texture);
}

/* With a use. */
static struct media_asset *reach_file(struct media *media, const struct media_name *name,
                                      enum media_depth depth, bool *was_idle, struct error *error)
{
    struct media_asset *asset = library_find(&media->library, buffer_text(&name->key));
    if (!asset && media_make_room(media, 0, 1, error)) {
        asset = library_add(&media->library, buffer_text(&name->key), NULL);
        asset->type = import_plan_type(&name->plan);
        asset->importer = name->has_usual_importer ? NULL : xstrdup(name->plan.name);
        asset->depth = depth;
    }
    *was_idle = asset && !asset->uses;
    if (asset)
        library_use(&media->library, asset);
    return asset;
}

static void deepen(struct media *media, struct media_asset *asset)
{
    if (asset->type == MEDIA_TEXTURE || asset->type == MEDIA_MODEL)
        media_request_pixels(media, asset);
    list_each (sub_asset, &asset->sub_assets)
        if (!asset->job && lacks_pixels(*sub_asset))
            media_request_pixels(media, *sub_asset);
    list_each (texture, &asset->textures)
        media_request_pixels(media, *texture);
}

static struct media_asset *reach_sub_asset(struct media *media, struct media_asset *parent,
                                           struct text name, struct error *error)
{
    struct media_asset *asset = library_find_sub_asset(&media->library, parent, name);
    if (!asset && media_make_room(media, 0, 1, error)) {
        asset = library_add_sub_asset(&media->library, parent, name);
        asset->state = MEDIA_REQUESTED;
        if (!parent->job)
            media_fail_sub_asset(media, asset);
    }
    if (asset)
        library_use(&media->library, asset);
    media_end_use(media, parent);
    return asset;
}

struct media_asset *media_request(struct media *media, const struct media_request *request,
                                  struct error *error)
{
    struct media_name name;
    bool was_idle = false;
    struct media_asset *asset = read_name(media, request, &name, error)
                                    ? reach_file(media, &name, request->depth, &was_idle, error)
                                    : NULL;
    buffer_clear(&name.key);
    if (!asset)
        return NULL;
    /* A failure that nobody holds may have been a passing one. */
    if (asset->state == MEDIA_UNLOADED || (asset->state == MEDIA_FAILED && was_idle))
        media_start_job(media, asset);
    if (request->depth == DEPTH_PIXELS && asset->depth != DEPTH_PIXELS)
        deepen(media, asset);
    return name.sub_asset.data ? reach_sub_asset(media, asset, name.sub_asset, error) : asset;
}

static bool holds_others(const struct media_asset *asset)
{
    list_each (sub_asset, &asset->sub_assets)
        if ((*sub_asset)->members.count)
            return true;
    return asset->members.count > 0;
}

static bool may_store(const struct media *media, const struct media_name *name,
                      const struct media_asset *owner, struct error *error)
{
    const struct media_asset *old = library_find(&media->library, buffer_text(&name->key));
    if (name->sub_asset.data)
        return error_set(error,
                         "a path with " SUB_ASSET_MARK " names a sub-asset; give OWNER instead");
    if (has_file(media, name->path) || (old && old->content && !old->stored))
        return error_set(error, "a pack has a file at %.*s", TEXT_SHOWN(name->path));
    /* Assets that held each other would never be collected. */
    if (old && owner && !table_find_like(&owner->member_set, &old->item) &&
        (holds_others(old) || owner == old || owner->parent == old))
        return error_set(error, "an asset that owns others cannot be given an owner");
    return true;
}

struct media_asset *media_store(struct media *media, const struct media_request *request,
                                struct text bytes, struct media_asset *owner, struct error *error)
{
    struct media_name name = { 0 };
    struct import_plan plan;
    struct media_asset *asset = NULL;
    if (owner)
        library_use(&media->library, owner);
    /* It is found by its path alone, whatever its type. */
    if (read_name(media, &(struct media_request){ request->path }, &name, error) &&
        import_plan_choose(media_settings_of(media), name.path, request->importer, &plan, error) &&
        may_store(media, &name, owner, error) && media_make_room(media, bytes.length, 0, error))
        asset = reach_file(media, &name, request->depth, &(bool){ false }, error);
    if (asset) {
        struct blob *stored = blob_new(bytes);
        library_set_stored(&media->library, asset, stored);
        shared_unref(stored);
        string_replace(&asset->importer, request->importer.data ? xstrdup(plan.name) : NULL);
        media_start_job(media, asset);
        if (owner)
            library_hold(&media->library, owner, asset);
    }
    if (owner)
        media_end_use(media, owner);
    buffer_clear(&name.key);
    return asset;
}

struct media_asset *media_new_nameless(struct media *media, enum media_type type, size_t bytes,
                                       struct error *error)
{
    if (!media_make_room(media, bytes, 1, error))
        return NULL;
    char *key = xformat("nameless %llu\n", (unsigned long long)++media->nameless_count);
    struct media_asset *asset = library_add(&media->library, text_of(key), NULL);
    asset->type = type;
    library_use(&media->library, asset);
    free(key);
    return asset;
}

void media_request_guids(struct media *media)
{
    if (media->guid_job)
        return;
    media->guid_job = media_job_new(&media->generation);
    media->job_count++;
    loaders_add(&media->loaders, media->guid_job);
}

struct media_asset *media_new_batch(struct media *media, enum media_depth depth, const char *maker,
                                    struct error *error)
{
    struct media_asset *batch = media_new_nameless(media, MEDIA_BATCH, 0, error);
    if (batch) {
        batch->depth = depth;
        batch->maker = xstrdup(maker);
    }
    return batch;
}
