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

/* Whether a scan would take a file at this path for the key. */
static bool leads_to(const struct ruleset *rules, struct text path, const struct store_type *type,
                     struct text key, enum source_kind kind)
{
    struct text name = text_last_step(path);
    struct zone zone = { 0 };
    zone_find(&zone, rules, text_between(path.data, name.data - (name.data != path.data)));
    struct claim claim = zone_claim(&zone, name);
    zone_clear(&zone);
    return !name_is_litter(name) && name.length <= MAX_FILE_NAME_BYTES && claim.type == type &&
           claim.kind == kind && text_equal(claim.key, key);
}

char *pack_path_for_key(const char *pack, const struct ruleset *rules,
                        const struct store_type *type, struct text key, struct error *error)
{
    struct buffer path = { 0 };
    add_folder_as_spelled(&path, pack, TEXT("Server"));
    for (struct text rest = text_of(type->path); rest.length;)
        add_folder_as_spelled(&path, pack, text_cut(&rest, '/'));
    buffer_add(&path, key);
    buffer_add_string(&path, type->extension);
    if (!text_contains(key, TEXT("\\")) &&
        leads_to(rules, buffer_text(&path), type, key, SOURCE_ASSET))
        return buffer_take(&path);
    error_set(error,
              "the key \"%.*s\" cannot be a file's name in this store: it has a slash, starts "
              "with a dot, or is too long",
              TEXT_SHOWN(key));
    buffer_clear(&path);
    return NULL;
}

char *pack_path_for_patch(const char *pack, const struct ruleset *rules, const char *path,
                          const struct store_type *type, struct error *error)
{
    const size_t lengths[] = { strlen(path) - strlen(type->extension), strlen(path) };
    struct text key = text_last_step((struct text){ path, lengths[0] });
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *patch = xformat("%.*s.patch", (int)lengths[i], path);
        struct buffer start = { 0 };
        int failure = file_read_below(pack, text_of(patch), 1, true, &start);
        buffer_clear(&start);
        if (failure == ENOENT && leads_to(rules, text_of(patch), type, key, SOURCE_PATCH))
            return patch;
        free(patch);
    }
    error_set(error, "both names for a patch of %s/%s are taken by other files, or cannot be used",
              pack, path);
    return NULL;
}
