#include "packs/write.h"

#include "codecs/base/fold.h"
#include "packs/disk/files.h"
#include "packs/disk/folder.h"
#include "packs/zone.h"

#include <errno.h>

static void add_folder_as_spelled(struct buffer *path, const char *pack, struct text wanted)
{
    folder_listing listing = { 0 };
    struct folder *folder;
    if (folder_open_in(pack, buffer_text(path), false, &folder) == 0)
        folder_list(folder, &listing);
    folder_close(folder);
    struct text spelling = wanted;
    list_each (entry, &listing)
        if (entry->kind != PATH_FILE && fold_equal(text_of(entry->name), wanted))
            spelling = text_of(entry->name);
    buffer_add(path, spelling);
    buffer_add_char(path, '/');
    folder_listing_clear(&listing);
}

static bool is_taken_by(const struct ruleset *rules, const struct store_type *type,
                        struct text folder, struct text name)
{
    struct zone zone = { 0 };
    zone_find(&zone, rules, folder);
    bool is_taken = zone_claim(&zone, name).type == type;
    zone_clear(&zone);
    return is_taken;
}

char *pack_path_for_key(const char *pack, const struct ruleset *rules,
                        const struct store_type *type, struct text key, struct error *error)
{
    struct buffer path = { 0 };
    add_folder_as_spelled(&path, pack, TEXT("Server"));
    for (struct text rest = text_of(type->path); rest.length;)
        add_folder_as_spelled(&path, pack, text_cut(&rest, '/'));
    size_t name_start = path.length;
    buffer_add(&path, key);
    buffer_add_string(&path, type->extension);
    struct text name = text_from(buffer_text(&path), name_start);
    if (!text_contains(key, TEXT("/")) && !text_contains(key, TEXT("\\")) &&
        !name_is_litter(name) && name.length <= MAX_FILE_NAME_BYTES &&
        is_taken_by(rules, type, (struct text){ path.data, name_start - 1 }, name))
        return buffer_take(&path);
    error_set(error,
              "the key \"%.*s\" cannot be a file's name in this store: it has a slash, starts "
              "with a dot, or is too long",
              TEXT_SHOWN(key));
    buffer_clear(&path);
    return NULL;
}

char *pack_path_for_patch(const char *pack, const char *path, const struct store_type *type,
                          struct error *error)
{
    const size_t lengths[] = { strlen(path) - strlen(type->extension), strlen(path) };
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *patch = xformat("%.*s.patch", (int)lengths[i], path);
        struct buffer start = { 0 };
        int failure = file_read_below(pack, text_of(patch), 1, true, &start);
        buffer_clear(&start);
        if (failure == ENOENT)
            return patch;
        free(patch);
    }
    error_set(error, "both names for a patch of %s/%s are taken by other files", pack, path);
    return NULL;
}
