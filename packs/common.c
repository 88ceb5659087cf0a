#include "packs/common.h"

#include "packs/pack.h"

#include <errno.h>

struct open_archive {
    struct item item;        /* By path. */
    const struct node *root; /* The pack's when it was opened. A scan of new bytes makes another. */
    struct archive *archive;
};

void common_reader_init(struct common_reader *reader)
{
    *reader = (struct common_reader){ 0 };
    uv_mutex_init(&reader->lock);
}

void common_reader_rest(struct common_reader *reader)
{
    uv_mutex_lock(&reader->lock);
    table_clear(&reader->archives);
    uv_mutex_unlock(&reader->lock);
}

void common_reader_clear(struct common_reader *reader)
{
    table_clear(&reader->archives);
    uv_mutex_destroy(&reader->lock);
}

static bool has_file(const struct pack *pack, struct text path)
{
    const struct node *node = pack->root;
    while (node && path.data) {
        struct text step = pack->is_archive ? path : text_cut(&path, '/');
        node = table_find(&node->children, step);
        if (pack->is_archive)
            break;
    }
    return node && node->kind == NODE_COMMON;
}

/* Writes the path inside the pack. */
static bool find_spelled(const struct pack *pack, struct text start, const char *ending,
                         struct buffer *inner)
{
    table_each (const struct item, root, &pack->common_roots) {
        inner->length = 0;
        buffer_format(inner, "%s/%.*s%s", root->name.data, (int)start.length, start.data, ending);
        if (has_file(pack, buffer_text(inner)))
            return true;
    }
    return false;
}

static bool find_in_pack(const struct pack *pack, struct text path, struct buffer *inner)
{
    if (find_spelled(pack, path, "", inner))
        return true;
    list_each (alias, &pack->rules->file_aliases)
        if (text_ends_with(path, text_of(alias->stands_for)) &&
            find_spelled(pack, (struct text){ path.data, path.length - strlen(alias->stands_for) },
                         alias->ending, inner))
            return true;
    return false;
}

static void open_archive_clear(void *object)
{
    struct open_archive *opened = object;
    archive_close(opened->archive);
    shared_unref(opened->root);
}

static int open_anew(const struct pack *pack, struct open_archive **out, struct error *error)
{
    struct archive *archive;
    int failure = archive_open(pack_path(pack), &archive, error);
    *out = failure ? NULL : item_new(sizeof **out, pack->item.name, open_archive_clear);
    if (*out) {
        (*out)->archive = archive;
        (*out)->root = shared_ref(pack->root);
    }
    return failure;
}

/* Gives a reference, or returns an errno. */
static int reach_archive(struct common_reader *reader, const struct pack *pack,
                         struct open_archive **out, struct error *error)
{
    int failure = 0;
    uv_mutex_lock(&reader->lock);
    *out = table_find_like(&reader->archives, &pack->item);
    if ((!*out || (*out)->root != pack->root) && !(failure = open_anew(pack, out, error)))
        table_adopt(&reader->archives, *out);
    shared_ref(*out);
    uv_mutex_unlock(&reader->lock);
    return failure;
}

static int read_entry(struct common_reader *reader, const struct pack *pack, struct text inner,
                      const struct common_read *read, struct buffer *out, struct error *error)
{
    struct open_archive *opened;
    int failure = reach_archive(reader, pack, &opened, error);
    if (!opened)
        return failure;
    const struct archive_entry *entry = archive_find(opened->archive, inner);
    failure = !entry ? ENOENT : !read->is_prefix && entry->size > read->max_bytes ? EFBIG : 0;
    if (!failure &&
        !(read->is_prefix ? archive_read_start(opened->archive, entry, read->max_bytes, out, error)
                          : archive_read(opened->archive, entry, out, error)))
        failure = EIO;
    shared_unref(opened);
    return failure;
}

static int read_buffer(struct text text, const struct common_read *read, struct buffer *out)
{
    out->length = 0;
    if (text.length > read->max_bytes && !read->is_prefix)
        return EFBIG;
    text.length = text.length < read->max_bytes ? text.length : read->max_bytes;
    buffer_add(out, text);
    return 0;
}

static int read_from_folder(const struct pack *pack, struct text inner,
                            const struct common_read *read, struct buffer *out, struct error *error)
{
    const struct overlay *overlay = overlay_find(pack->overlay, inner);
    int failure = overlay && overlay->text ? read_buffer(blob_text(overlay->text), read, out)
                                           : file_read_below(pack_path(pack), inner,
                                                             read->max_bytes, read->is_prefix, out);
    if (failure)
        error_set(error, "%s", errno_text(failure));
    return failure;
}

int common_read_in(struct common_reader *reader, const struct pack *pack, struct text inner,
                   const struct common_read *read, struct buffer *out, struct error *error)
{
    return pack->is_archive ? read_entry(reader, pack, inner, read, out, error)
                            : read_from_folder(pack, inner, read, out, error);
}

int common_read(struct common_reader *reader, struct common_read *read, struct buffer *out,
                struct error *error)
{
    struct buffer inner = { 0 };
    int failure = ENOENT;
    read->pack = NULL;
    for (size_t i = read->packs->packs.count; i-- && !read->pack;) {
        const struct pack_info *info = read->packs->packs.items[i];
        const struct pack *pack =
            info->path ? table_find(&read->inventory->packs, text_of(info->path)) : NULL;
        if (!pack || !pack->root || !find_in_pack(pack, read->path, &inner))
            continue;
        read->pack = info->item.name.data;
        failure = common_read_in(reader, pack, buffer_text(&inner), read, out, error);
    }
    buffer_clear(&inner);
    return failure;
}
