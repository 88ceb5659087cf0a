#include "store/media/library.h"

#include "store/sets.h"

static void origin_clear(void *object)
{
    struct media_origin *origin = object;
    free(origin->pack);
    string_list_clear(&origin->inputs);
}

struct media_origin *media_origin_new(void)
{
    return shared_new(sizeof(struct media_origin), origin_clear);
}

static void asset_clear(void *object)
{
    struct media_asset *asset = object;
    free(asset->importer);
    free(asset->error);
    shared_unref(asset->content);
    shared_unref(asset->origin);
    shared_unref(asset->stored);
    shared_unref(asset->traits);
    list_clear(&asset->sub_assets);
    list_clear(&asset->textures);
    free(asset->maker);
    list_clear(&asset->members);
    table_clear(&asset->member_set);
}

void library_clear(struct library *library)
{
    table_clear(&library->by_full_name);
    table_clear(&library->by_input);
    list_clear(&library->slots);
    list_clear(&library->free_slots);
    list_clear(&library->descriptors);
    shared_list_clear(&library->retired);
}

struct media_asset *library_at(const struct library *library, uint64_t handle)
{
    struct media_asset *asset =
        handle >> 32 < library->slots.count ? library->slots.items[handle >> 32] : NULL;
    return asset && asset->handle == handle ? asset : NULL;
}

struct media_asset *library_find(const struct library *library, struct text full_name)
{
    return table_find(&library->by_full_name, full_name);
}

struct media_asset *library_add(struct library *library, struct text full_name,
                                struct media_asset *parent)
{
    struct media_asset *asset =
        table_adopt(&library->by_full_name, item_new(sizeof *asset, full_name, asset_clear));
    size_t slot = library->slots.count;
    if (library->free_slots.count)
        slot = library->free_slots.items[--library->free_slots.count];
    else
        list_add(&library->slots, NULL);
    library->slots.items[slot] = asset;
    library->serial += library->serial == UINT32_MAX ? 2 : 1;
    asset->handle = (uint64_t)slot << 32 | library->serial;
    asset->path = strchr(asset->item.name.data, '\n') + 1;
    asset->descriptor = NO_DESCRIPTOR;
    asset->parent = parent;
    if (parent)
        list_add(&parent->sub_assets, asset);
    return asset;
}

static char *sub_asset_full_name(const struct media_asset *parent, struct text name)
{
    return xformat("%s" SUB_ASSET_MARK "%.*s", parent->item.name.data, (int)name.length, name.data);
}

struct media_asset *library_find_sub_asset(const struct library *library,
                                           const struct media_asset *parent, struct text name)
{
    char *full_name = sub_asset_full_name(parent, name);
    struct media_asset *asset = library_find(library, text_of(full_name));
    free(full_name);
    return asset;
}

struct media_asset *library_add_sub_asset(struct library *library, struct media_asset *parent,
                                          struct text name)
{
    char *full_name = sub_asset_full_name(parent, name);
    struct media_asset *asset = library_add(library, text_of(full_name), parent);
    free(full_name);
    return asset;
}

static void leave_idle(struct library *library, struct media_asset *asset)
{
    if (!asset->older && library->oldest_idle != asset)
        return;
    *(asset->older ? &asset->older->newer : &library->oldest_idle) = asset->newer;
    *(asset->newer ? &asset->newer->older : &library->newest_idle) = asset->older;
    asset->older = asset->newer = NULL;
}

/* At time 0 it goes to the front. */
static void enter_idle(struct library *library, struct media_asset *asset, uint64_t now)
{
    asset->idle_since = now;
    asset->older = now ? library->newest_idle : NULL;
    asset->newer = now ? NULL : library->oldest_idle;
    *(asset->older ? &asset->older->newer : &library->oldest_idle) = asset;
    *(asset->newer ? &asset->newer->older : &library->newest_idle) = asset;
}

void library_use(struct library *library, struct media_asset *asset)
{
    if (asset->uses++)
        return;
    if (asset->parent)
        library_use(library, asset->parent);
    else
        leave_idle(library, asset);
}

void library_end_use(struct library *library, struct media_asset *asset, uint64_t now)
{
    if (--asset->uses)
        return;
    if (asset->parent)
        library_end_use(library, asset->parent, now);
    else
        enter_idle(library, asset, asset->type == MEDIA_ALLOC ? 0 : now);
}

void library_let_go(struct library *library, media_asset_list *held, uint64_t now)
{
    list_each (asset, held)
        library_end_use(library, *asset, now);
    list_clear(held);
}

void media_asset_guard(struct media_asset *asset)
{
    media_asset_list due = { 0 };
    list_add(&due, asset);
    while (due.count) {
        asset = due.items[--due.count];
        asset = asset->parent ? asset->parent : asset;
        if (asset->is_guarded)
            continue;
        asset->is_guarded = true;
        list_each (texture, &asset->textures)
            list_add(&due, *texture);
        list_each (member, &asset->members)
            list_add(&due, *member);
    }
    list_clear(&due);
}

void library_hold(struct library *library, struct media_asset *holder, struct media_asset *member)
{
    if (table_find_like(&holder->member_set, &member->item))
        return;
    table_put(&holder->member_set, member);
    list_add(&holder->members, member);
    library_use(library, member);
    if (holder->is_guarded)
        media_asset_guard(member);
}

static uint32_t take_lowest_descriptor(struct library *library)
{
    size_t word = 0;
    while (word < library->descriptors.count && library->descriptors.items[word] == UINT64_MAX)
        word++;
    if (word == library->descriptors.count)
        list_add(&library->descriptors, 0);
    int bit = __builtin_ctzll(~library->descriptors.items[word]);
    library->descriptors.items[word] |= UINT64_C(1) << bit;
    return (uint32_t)word * 64 + (uint32_t)bit;
}

void library_set_content(struct library *library, struct media_asset *asset,
                         const struct media_part *content)
{
    library->bytes += media_part_bytes(content) - media_part_bytes(asset->content);
    shared_ref(content);
    if (asset->content)
        list_add(&library->retired, asset->content);
    asset->content = content;
    asset->type = content ? content->type : asset->type;
    bool needs_descriptor = content && content->type == MEDIA_TEXTURE;
    if (needs_descriptor && asset->descriptor == NO_DESCRIPTOR) {
        asset->descriptor = take_lowest_descriptor(library);
    } else if (!needs_descriptor && asset->descriptor != NO_DESCRIPTOR) {
        library->descriptors.items[asset->descriptor / 64] &=
            ~(UINT64_C(1) << asset->descriptor % 64);
        asset->descriptor = NO_DESCRIPTOR;
    }
}

static void link_inputs(struct library *library, const struct media_asset *asset, bool exist)
{
    for (size_t i = 0; asset->origin && i < asset->origin->inputs.count; i++) {
        struct item *name = item_new(sizeof *name, text_of(asset->origin->inputs.items[i]), NULL);
        if (exist)
            sets_add(&library->by_input, name, asset);
        else
            sets_remove(&library->by_input, name, &asset->item);
        shared_unref(name);
    }
}

void library_set_origin(struct library *library, struct media_asset *asset,
                        const struct media_origin *origin)
{
    link_inputs(library, asset, false);
    shared_ref(origin);
    if (asset->origin)
        list_add(&library->retired, asset->origin);
    asset->origin = origin;
    link_inputs(library, asset, true);
}

void library_set_stored(struct library *library, struct media_asset *asset,
                        const struct blob *stored)
{
    library->bytes += blob_text(stored).length - blob_text(asset->stored).length;
    shared_ref(stored);
    shared_unref(asset->stored);
    asset->stored = stored;
}

size_t library_drop(struct library *library, struct media_asset *asset)
{
    size_t count = 1;
    list_each (sub_asset, &asset->sub_assets)
        count += library_drop(library, *sub_asset);
    leave_idle(library, asset);
    library_let_go(library, &asset->textures, 0);
    library_let_go(library, &asset->members, 0);
    library_set_content(library, asset, NULL);
    library_set_origin(library, asset, NULL);
    library_set_stored(library, asset, NULL);
    library->slots.items[asset->handle >> 32] = NULL;
    list_add(&library->free_slots, (uint32_t)(asset->handle >> 32));
    table_remove(&library->by_full_name, &asset->item);
    return count;
}

bool media_asset_is_settled(struct media_asset *asset)
{
    if (asset->type != MEDIA_BATCH)
        return !asset->job && !(asset->parent && asset->parent->job);
    while (asset->members_finished < asset->members.count &&
           media_member_is_settled(asset, asset->members.items[asset->members_finished]))
        asset->members_finished++;
    return asset->members_finished == asset->members.count;
}

bool media_member_is_settled(const struct media_asset *batch, struct media_asset *member)
{
    const struct media_asset *file = member->parent ? member->parent : member;
    for (size_t i = 0; batch->awaits_textures && i < file->textures.count; i++)
        if (!media_asset_is_settled(file->textures.items[i]))
            return false;
    return media_asset_is_settled(member);
}
