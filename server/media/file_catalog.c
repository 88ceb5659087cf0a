#include "server/media/file_catalog.h"

#include "codecs/json/write.h"
#include "codecs/media/media_path.h"
#include "packs/pack.h"
#include "server/os/clock.h"

#define SECOND_NS INT64_C(1000000000)

enum {
    SLICE_MS = 10
};

struct file_entry {
    struct item item; /* By the path as it is shown. */
    char *raw_path;   /* Only for one that FILE.GET does not take. */
    struct file_hash hash;
    /* It had changed before its first hash, so an equal hash at the next scan proves nothing. */
    bool was_hashed_late;
};

struct file_view file_view_share(const struct file_view *view)
{
    return (struct file_view){ .common = { .inventory = shared_ref(view->common.inventory),
                                           .packs = shared_ref(view->common.packs) },
                               .max_bytes = view->max_bytes };
}

void file_view_clear(struct file_view *view)
{
    shared_unref(view->common.inventory);
    shared_unref(view->common.packs);
    *view = (struct file_view){ 0 };
}

void file_page_clear(struct file_page *page)
{
    list_each (file, &page->files)
        free(file->path);
    list_clear(&page->files);
    buffer_clear(&page->json);
}

void file_catalog_init(struct file_catalog *catalog)
{
    *catalog = (struct file_catalog){ 0 };
    common_reader_init(&catalog->hasher.reader);
}

void file_catalog_clear(struct file_catalog *catalog)
{
    file_view_clear(&catalog->view);
    sorted_set_clear(&catalog->order);
    table_clear(&catalog->by_path);
    table_clear(&catalog->failing);
    common_reader_clear(&catalog->hasher.reader);
    free(catalog->hashed_to);
}

static void entry_clear(void *object)
{
    struct file_entry *entry = object;
    free(entry->raw_path);
    free(entry->hash.error);
}

/* A name that is not UTF-8 is shown with escapes, so that it can come back as a page's `after`. */
static struct file_entry *entry_new(struct text path)
{
    if (media_path_is_valid(path) && !text_contains(path, TEXT("::")))
        return item_new(sizeof(struct file_entry), path, entry_clear);
    struct buffer shown = { 0 };
    buffer_add_printable(&shown, path);
    struct file_entry *entry = item_new(sizeof *entry, buffer_text(&shown), entry_clear);
    entry->raw_path = text_copy(path);
    file_hash_fail(&entry->hash, "FILE.GET does not take a path like this; rename the file");
    buffer_clear(&shown);
    return entry;
}

static struct text entry_path(const struct file_entry *entry)
{
    return entry->raw_path ? text_of(entry->raw_path) : entry->item.name;
}

static void add_entry(struct file_catalog *catalog, struct file_entry *entry)
{
    sorted_set_put(&catalog->order, entry);
    table_put(&catalog->by_path, entry);
}

static void take_view(struct file_catalog *catalog, const struct file_view *view)
{
    catalog->view = file_view_share(view);
    catalog->hasher.max_bytes = view->max_bytes;
}

void file_catalog_fill(struct file_catalog *catalog, const struct file_view *view)
{
    string_list paths = { 0 };
    take_view(catalog, view);
    list_each (pack, &view->common.packs->packs)
        common_list(view->common, *pack, &paths);
    string_list_sort(&paths);
    list_each (path, &paths) {
        struct file_entry *entry = entry_new(text_of(*path));
        add_entry(catalog, entry);
        shared_unref(entry);
    }
    string_list_clear(&paths);
}

/* Where the scan's stamp was too young to tell, the file's time does. */
static bool has_changed_unseen(const struct file_catalog *catalog, const struct common_place *place,
                               const struct file_status *status)
{
    struct stamp scanned = common_scanned_stamp(place);
    if (stamp_is_trusted(scanned))
        return !stamps_equal(scanned, stamp_of(status));
    /* Some file systems round times down, by up to two seconds. */
    int64_t rounding_ns = status->changed_ns % SECOND_NS ? 0 : 2 * SECOND_NS;
    return status->kind == PATH_MISSING || status->changed_ns >= catalog->filled_ns - rounding_ns;
}

/* Returns whether it had a hash, or an error, and now differs. */
static bool renew(struct file_catalog *catalog, struct file_entry *entry,
                  const struct common_place *place)
{
    if (entry->raw_path)
        return false;
    struct file_status status;
    bool was_known = file_hash_is_known(&entry->hash);
    char before[SHA256_TEXT_BYTES];
    memcpy(before, entry->hash.sha256, sizeof before);
    file_hash_renew(&entry->hash, &catalog->hasher, place, &status);
    /* A damaged entry stays so for as long as its archive is the same. */
    if (entry->hash.error &&
        (!place->pack->is_archive || has_changed_unseen(catalog, place, &status)))
        table_put(&catalog->failing, entry);
    bool differs = was_known && strcmp(before, entry->hash.sha256) != 0;
    if (!was_known)
        entry->was_hashed_late = has_changed_unseen(catalog, place, &status);
    else if (differs)
        entry->was_hashed_late = false;
    return differs;
}

static void put_entry(struct buffer *json, const struct file_entry *entry,
                      const struct common_place *place)
{
    if (json->length)
        buffer_add_char(json, ',');
    buffer_add_char(json, '{');
    json_put_string(json, "path", entry->item.name.data);
    json_put_string(json, "pack", place->pack_name);
    if (entry->hash.error) {
        json_put_string(json, "error", entry->hash.error);
    } else {
        json_put_integer(json, "size", (int64_t)entry->hash.size);
        json_put_string(json, "sha256", entry->hash.sha256);
    }
    buffer_add_char(json, '}');
}

static bool is_same_file(const struct common_place *a, const struct common_place *b)
{
    return a->node == b->node || (text_equal(a->pack->item.name, b->pack->item.name) &&
                                  text_equal(buffer_text(&a->inner), buffer_text(&b->inner)) &&
                                  stamps_equal(a->node->stamp, b->node->stamp));
}

/* For an entry that both views have. */
static bool has_changed(struct file_catalog *catalog, struct file_entry *entry,
                        const struct file_view *former, const struct common_place *place)
{
    struct common_place old = { 0 };
    bool was_there = common_locate(former->common, entry_path(entry), &old);
    bool is_same = was_there && is_same_file(&old, place);
    bool is_known = file_hash_is_known(&entry->hash);
    /* The file that used to win may still be there to compare with. */
    if (was_there && !is_same && !is_known)
        renew(catalog, entry, &old);
    buffer_clear(&old.inner);
    if (is_same)
        return is_known && renew(catalog, entry, place);
    bool is_in_doubt = entry->was_hashed_late;
    bool differs = renew(catalog, entry, place);
    entry->was_hashed_late = false;
    return differs || is_in_doubt;
}

static void follow_path(struct file_catalog *catalog, const struct file_view *former,
                        struct text path, struct file_changes_found *found)
{
    struct common_place place = { 0 };
    struct file_entry *new = entry_new(path);
    struct file_entry *entry = table_find_like(&catalog->by_path, &new->item);
    bool is_there =
        common_has(catalog->view.common, path) && common_locate(catalog->view.common, path, &place);
    if (is_there && !entry) {
        add_entry(catalog, new);
        renew(catalog, new, &place);
        new->was_hashed_late = false;
        put_entry(&found->added, new, &place);
    } else if (is_there && has_changed(catalog, entry, former, &place)) {
        put_entry(&found->changed, entry, &place);
    } else if (!is_there && entry) {
        if (found->removed.length)
            buffer_add_char(&found->removed, ',');
        json_write_string(&found->removed, new->item.name);
        sorted_set_remove(&catalog->order, &new->item);
        table_remove(&catalog->by_path, &new->item);
    }
    shared_unref(new);
    buffer_clear(&place.inner);
}

/* No scan names the files of a pack that has only moved, or has become unreadable or readable. The
 * packs that both orders begin or end with have done neither. */
static void list_moved(const struct file_view *former, const struct file_view *view,
                       string_list *paths)
{
    const struct pack_order *before = former->common.packs;
    const struct pack_order *after = view->common.packs;
    size_t first = 0;
    size_t end = after->packs.count;
    size_t old_end = former->max_bytes == view->max_bytes ? before->packs.count : 0;
    while (first < end && first < old_end &&
           packs_equal(before->packs.items[first], after->packs.items[first]))
        first++;
    for (; first < end && first < old_end &&
           packs_equal(before->packs.items[old_end - 1], after->packs.items[end - 1]);
         end--)
        old_end--;
    if (first == end)
        return;
    for (; first < end; first++)
        common_list(view->common, after->packs.items[first], paths);
    for (size_t i = paths->count; i--;)
        list_file_aliases(paths, view->common.inventory->rules, text_of(paths->items[i]));
}

void file_catalog_follow(struct file_catalog *catalog, const struct file_view *view,
                         string_list *paths, struct file_changes_found *found)
{
    struct file_view former = catalog->view;
    take_view(catalog, view);
    list_moved(&former, view, paths);
    table_each (const struct item, entry, &catalog->failing)
        list_add(paths, text_copy(entry->name));
    table_clear(&catalog->failing);
    string_list_sort(paths);
    list_each (path, paths)
        if (!atomic_load(&catalog->hasher.is_cancelled))
            follow_path(catalog, &former, text_of(*path), found);
    file_view_clear(&former);
}

static bool starts_with(const struct file_entry *entry, struct text prefix)
{
    return entry && text_starts_with(entry->item.name, prefix);
}

/* As in FILE.GET, a path may be written with the folder that all of them are in. */
static struct text read_prefix(const struct file_catalog *catalog, struct text prefix)
{
    struct sorted_set_cursor cursor = sorted_set_seek(&catalog->order, prefix);
    return text_starts_with(prefix, TEXT("Common/")) &&
                   !starts_with(sorted_set_next(&cursor), prefix)
               ? text_from(prefix, TEXT("Common/").length)
               : prefix;
}

static void list_entry(struct file_catalog *catalog, struct file_entry *entry,
                       struct file_page *page, struct buffer *items,
                       struct file_changes_found *found)
{
    struct common_place place = { 0 };
    if (common_locate(catalog->view.common, entry_path(entry), &place)) {
        if (renew(catalog, entry, &place))
            put_entry(&found->changed, entry, &place);
        entry->was_hashed_late = entry->was_hashed_late && catalog->is_heard;
        put_entry(items, entry, &place);
        struct listed_file file = { .path = text_copy(entry->item.name) };
        memcpy(file.sha256, entry->hash.sha256, sizeof file.sha256);
        list_add(&page->files, file);
    }
    buffer_clear(&place.inner);
}

void file_catalog_list(struct file_catalog *catalog, struct file_page *page,
                       struct file_changes_found *found)
{
    struct text prefix = read_prefix(catalog, page->prefix);
    struct sorted_set_cursor cursor = sorted_set_seek(
        &catalog->order, text_compare(page->after, prefix) > 0 ? page->after : prefix);
    struct buffer items = { 0 };
    struct file_entry *entry;
    while (starts_with(entry = sorted_set_next(&cursor), prefix) &&
           page->files.count < page->count && !atomic_load(&catalog->hasher.is_cancelled))
        if (!text_equal(entry->item.name, page->after))
            list_entry(catalog, entry, page, &items, found);
    buffer_format(&page->json, "{\"files\":[%s]", buffer_string(&items));
    json_put_string(&page->json, "next",
                    starts_with(entry, prefix) && page->files.count
                        ? page->files.items[page->files.count - 1].path
                        : NULL);
    buffer_add_char(&page->json, '}');
    buffer_clear(&items);
}

bool file_catalog_hash_more(struct file_catalog *catalog)
{
    struct sorted_set_cursor cursor = sorted_set_seek(&catalog->order, text_of(catalog->hashed_to));
    struct common_place place = { 0 };
    struct file_entry *entry;
    uint64_t deadline_ms = clock_ms() + SLICE_MS;
    while ((entry = sorted_set_next(&cursor)) && clock_ms() < deadline_ms)
        if (!file_hash_is_known(&entry->hash) &&
            common_locate(catalog->view.common, entry->item.name, &place))
            renew(catalog, entry, &place);
    string_replace(&catalog->hashed_to, entry ? text_copy(entry->item.name) : NULL);
    buffer_clear(&place.inner);
    return entry != NULL;
}
