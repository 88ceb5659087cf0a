#include "packs/common.h"

#include "packs/disk/folder.h"
#include "packs/pack.h"

#include <errno.h>

struct open_archive {
    struct item item;        /* By path. */
    const struct node *root; /* The pack's when it was opened. A scan of new bytes makes another. */
    struct stamp stamp;      /* Of its file then, since the disk may be ahead of the scans. */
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

static const struct node *find_file(const struct pack *pack, struct text path)
{
    const struct node *node = pack->root;
    while (node && path.data) {
        struct text step = pack->is_archive ? path : text_cut(&path, '/');
        node = table_find(&node->children, step);
        if (pack->is_archive)
            break;
    }
    return node && node->kind == NODE_COMMON ? node : NULL;
}

/* Writes the path inside the pack. */
static const struct node *find_spelled(const struct pack *pack, struct text start,
                                       const char *ending, struct buffer *inner)
{
    table_each (const struct item, root, &pack->common_roots) {
        inner->length = 0;
        buffer_add(inner, root->name);
        buffer_add_char(inner, '/');
        buffer_add(inner, start);
        buffer_add_string(inner, ending);
        const struct node *node = find_file(pack, buffer_text(inner));
        if (node)
            return node;
    }
    return NULL;
}

static const struct node *find_in_pack(const struct pack *pack, struct text path,
                                       struct buffer *inner)
{
    const struct node *node = find_spelled(pack, path, "", inner);
    list_each (alias, &pack->rules->file_aliases)
        if (!node && text_ends_with(path, text_of(alias->stands_for)))
            node = find_spelled(pack,
                                (struct text){ path.data, path.length - strlen(alias->stands_for) },
                                alias->ending, inner);
    return node;
}

/* NULL unless it has been read from the disk. */
static const struct pack *find_pack(struct common_view view, const struct pack_info *info)
{
    const struct pack *pack =
        info->path ? table_find(&view.inventory->packs, text_of(info->path)) : NULL;
    return pack && pack->root ? pack : NULL;
}

bool common_locate(struct common_view view, struct text path, struct common_place *place)
{
    for (size_t i = view.packs->packs.count; i--;) {
        place->pack_name = view.packs->packs.items[i]->item.name.data;
        place->pack = find_pack(view, view.packs->packs.items[i]);
        if (place->pack && (place->node = find_in_pack(place->pack, path, &place->inner)))
            return true;
    }
    return false;
}

bool common_has(struct common_view view, struct text path)
{
    struct buffer inner = { 0 };
    bool is_found = false;
    for (size_t i = 0; !is_found && i < view.packs->packs.count; i++) {
        const struct pack *pack = find_pack(view, view.packs->packs.items[i]);
        is_found = pack && find_spelled(pack, path, "", &inner);
    }
    buffer_clear(&inner);
    return is_found;
}

static void list_below(const struct node *folder, struct buffer *inner, string_list *paths)
{
    size_t length = inner->length;
    table_each (const struct node, child, &folder->children) {
        buffer_add(inner, child->item.name);
        if (child->kind == NODE_COMMON) {
            struct text path = buffer_text(inner);
            text_cut(&path, '/');
            list_add(paths, text_copy(path));
        } else if (child->kind == NODE_FOLDER && (length || text_is(child->item.name, "Common"))) {
            buffer_add_char(inner, '/');
            list_below(child, inner, paths);
        }
        inner->length = length;
    }
}

void common_list(struct common_view view, const struct pack_info *info, string_list *paths)
{
    const struct pack *pack = find_pack(view, info);
    struct buffer inner = { 0 };
    if (pack)
        list_below(pack->root, &inner, paths);
    buffer_clear(&inner);
}

static void open_archive_clear(void *object)
{
    struct open_archive *opened = object;
    archive_close(opened->archive);
    shared_unref(opened->root);
}

static int open_anew(const struct pack *pack, struct stamp stamp, struct open_archive **out,
                     struct error *error)
{
    struct archive *archive;
    int failure = archive_open(pack_path(pack), &archive, error);
    *out = failure ? NULL : item_new(sizeof **out, pack->item.name, open_archive_clear);
    if (*out) {
        (*out)->archive = archive;
        (*out)->stamp = stamp;
        (*out)->root = shared_ref(pack->root);
    }
    return failure;
}

/* Gives a reference, or returns an errno. */
static int reach_archive(struct common_reader *reader, const struct pack *pack,
                         struct open_archive **out, struct error *error)
{
    int failure = 0;
    struct file_status status;
    struct stamp stamp = { 0 };
    if (path_status(pack_path(pack), LINKS_FOLLOWED, &status) == 0)
        stamp = stamp_of(&status);
    uv_mutex_lock(&reader->lock);
    *out = table_find_like(&reader->archives, &pack->item);
    bool is_current = *out && (*out)->root == pack->root && stamps_equal((*out)->stamp, stamp);
    if (!is_current && !(failure = open_anew(pack, stamp, out, error)))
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
    struct common_place place = { 0 };
    struct common_view view = { .inventory = read->inventory, .packs = read->packs };
    bool is_found = common_locate(view, read->path, &place);
    read->pack = is_found ? place.pack_name : NULL;
    int failure =
        is_found ? common_read_in(reader, place.pack, buffer_text(&place.inner), read, out, error)
                 : ENOENT;
    buffer_clear(&place.inner);
    return failure;
}

static int open_folder_of(const struct common_place *place, struct folder **out)
{
    return folder_open_in(pack_path(place->pack), text_folder(buffer_text(&place->inner)), false,
                          out);
}

static const char *file_name(const struct common_place *place)
{
    return place->node->item.name.data;
}

int common_status(const struct common_place *place, struct file_status *out)
{
    if (place->pack->is_archive)
        return path_status(pack_path(place->pack), LINKS_FOLLOWED, out);
    struct folder *folder;
    int failure = open_folder_of(place, &folder);
    if (failure)
        return failure;
    failure = folder_child_status(folder, file_name(place), LINKS_NOT_FOLLOWED, out);
    folder_close(folder);
    return failure;
}

struct stamp common_scanned_stamp(const struct common_place *place)
{
    return place->pack->is_archive ? place->pack->stamp : place->node->stamp;
}

static int stream_entry(struct common_reader *reader, const struct common_place *place,
                        size_t max_bytes, piece_taker *take, void *context, struct error *error)
{
    struct open_archive *opened;
    int failure = reach_archive(reader, place->pack, &opened, error);
    if (!opened)
        return failure;
    const struct archive_entry *entry = archive_find(opened->archive, buffer_text(&place->inner));
    failure = !entry                                                         ? ENOENT
              : entry->size > max_bytes                                      ? EFBIG
              : archive_stream(opened->archive, entry, take, context, error) ? 0
                                                                             : EIO;
    shared_unref(opened);
    return failure;
}

static int stream_file(const struct common_place *place, piece_taker *take, void *context)
{
    struct folder *folder;
    FILE *file;
    int failure = open_folder_of(place, &folder);
    if (failure)
        return failure;
    failure = folder_open_file(folder, file_name(place), &file);
    folder_close(folder);
    if (failure)
        return failure;
    char piece[PIECE_BYTES];
    while (!failure && !feof(file)) {
        size_t count = fread(piece, 1, sizeof piece, file);
        failure = ferror(file) ? EIO : take(context, (struct text){ piece, count }) ? 0 : ECANCELED;
    }
    fclose(file);
    return failure;
}

int common_stream(struct common_reader *reader, const struct common_place *place, size_t max_bytes,
                  piece_taker *take, void *context, struct error *error)
{
    int failure = place->pack->is_archive
                      ? stream_entry(reader, place, max_bytes, take, context, error)
                      : stream_file(place, take, context);
    if (failure && !error->message)
        error_set(error, "%s", errno_text(failure));
    return failure;
}
