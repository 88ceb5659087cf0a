#include "packs/overlay.h"

#include "codecs/base/hash.h"
#include "packs/disk/files.h"
#include "packs/disk/hints.h"
#include "packs/disk/names.h"

static int compare_located(const void *a, const void *b)
{
    const struct located_buffer *left = a;
    const struct located_buffer *right = b;
    int order = strcmp(left->path, right->path);
    return order ? order : text_compare(left->buffer->item.name, right->buffer->item.name);
}

void buffers_locate(const struct buffers *buffers, located_buffers *out)
{
    if (!buffers)
        return;
    table_each (const struct file_buffer, buffer, &buffers->by_path) {
        if (buffer->item.name.length >= MAX_PATH_BYTES)
            continue;
        const char *given = buffer->item.name.data;
        char *path = buffer->is_located ? xstrdup(given) : path_absolute(given);
        list_add(out, (struct located_buffer){ .path = path, .buffer = buffer });
    }
    /* Of two that cannot both be saved, the same one wins in every run. */
    list_sort(out, compare_located);
}

void located_buffers_clear(located_buffers *buffers)
{
    list_each (located, buffers)
        free(located->path);
    list_clear(buffers);
}

static void overlay_clear(void *object)
{
    struct overlay *overlay = object;
    shared_unref(overlay->text);
    table_clear(&overlay->children);
}

static bool has_litter(struct text path)
{
    while (path.data)
        if (name_is_litter(text_cut(&path, '/')))
            return true;
    return false;
}

static void add_text(struct overlay *overlay, struct text path, const struct file_buffer *buffer)
{
    const struct blob *text = buffer->text;
    while (path.data && !overlay->text) {
        struct text name = text_cut(&path, '/');
        struct overlay *child = table_find(&overlay->children, name);
        overlay =
            child ? child
                  : table_adopt(&overlay->children, item_new(sizeof *child, name, overlay_clear));
    }
    if (overlay->text)
        return;
    overlay->text = shared_ref(text);
    overlay->hides_file = buffer->hides_file;
    overlay->stamp = stamp_from((uint64_t[]){ hash_text(blob_text(text), 0), text->length, 0, 0 });
}

struct overlay *overlay_new(const located_buffers *buffers, const char *pack)
{
    if (!buffers->count)
        return NULL;
    struct overlay *root = NULL;
    char *folder = path_absolute(pack);
    list_each (located, buffers) {
        struct text inner = text_of(path_below(text_of(folder), located->path));
        if (!inner.data || has_litter(inner))
            continue;
        if (!root)
            root = item_new(sizeof *root, TEXT(""), overlay_clear);
        add_text(root, inner, located->buffer);
    }
    free(folder);
    return root;
}

const struct overlay *overlay_find(const struct overlay *overlay, struct text path)
{
    while (overlay && path.data)
        overlay = table_find(&overlay->children, text_cut(&path, '/'));
    return overlay;
}

void overlay_add_to_listing(const struct overlay *overlay, folder_listing *listing)
{
    if (!overlay)
        return;
    folder_listing unsaved = { 0 };
    table_each (const struct overlay, child, &overlay->children)
        if (!folder_listing_has(listing, child->item.name.data))
            list_add(&unsaved, (struct folder_entry){ .name = text_copy(child->item.name),
                                                      .kind = overlay_kind(child) });
    list_each (entry, &unsaved)
        list_add(listing, *entry);
    list_clear(&unsaved);
    folder_listing_sort(listing);
}

static void hint_texts(const struct overlay *folder, struct text pack, struct buffer *path,
                       struct table *hints)
{
    size_t length = path->length;
    table_each (const struct overlay, child, &folder->children) {
        path->length = length;
        buffer_format(path, "%s%s", length ? "/" : "", child->item.name.data);
        if (child->text)
            hints_add(hints, pack, buffer_text(path));
        else
            hint_texts(child, pack, path, hints);
    }
}

void overlay_add_to_hints(const struct overlay *overlay, struct text pack, struct table *hints)
{
    struct buffer path = { 0 };
    if (overlay)
        hint_texts(overlay, pack, &path, hints);
    buffer_clear(&path);
}
