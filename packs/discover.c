/* Finds what could be a pack: those that are listed or added, then the folders and archives
 * directly inside each mods folder. */
#include "packs/scan_steps.h"

#include "packs/disk/watcher.h"

#include <errno.h>

struct discovery {
    struct scanner *scanner;
    struct inventory *inventory;
    pack_list *found;
};

static const struct table *previous_packs(const struct discovery *discovery)
{
    static const struct table none;
    const struct inventory *previous = discovery->scanner->request->previous;
    return previous ? &previous->packs : &none;
}

/* A mod that is also listed, as in `assetd check --mods mods mods/Mine`, is one pack. */
static bool is_listed(const struct discovery *discovery, const char *path)
{
    list_each (listed, &discovery->scanner->request->settings->listed)
        if (paths_are_one_file(listed->path, path))
            return true;
    return false;
}

static struct pack *add_pack(struct discovery *discovery, const char *path, const char *mods_folder)
{
    if (table_find(&discovery->inventory->packs, text_of(path)))
        return NULL;
    struct pack *pack = pack_new(path, table_find(previous_packs(discovery), text_of(path)));
    pack->mods_folder = xstrdup(mods_folder);
    const struct scan_request *request = discovery->scanner->request;
    if (request->previous && request->previous->rules != request->rules)
        pack->stamp = (struct stamp){ 0 };
    list_add(discovery->found, pack);
    return table_adopt(&discovery->inventory->packs, pack);
}

static void warn_of_other_archive(struct discovery *discovery, const char *path)
{
    static const char *const endings[] = { ".7z", ".rar", ".tar", ".tar.gz", ".tgz" };
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (!text_ends_in(text_of(path), endings[i]))
            continue;
        struct problem *problem =
            problem_new(PROBLEM_PACKAGING, (struct place){ .file = path },
                        "the game reads only folders, .zip and .jar files; unpack this");
        problem->severity = SEVERITY_WARNING;
        list_add(&discovery->scanner->edits->problems, problem);
    }
}

static void add_mod(struct discovery *discovery, const char *mods_folder,
                    const struct folder *folder, const char *name)
{
    char *path = xformat("%s/%s", mods_folder, name);
    struct file_status status;
    folder_child_status(folder, name, LINKS_NOT_FOLLOWED, &status);
    bool is_link = status.kind == PATH_LINK;
    if (is_link)
        watcher_follow_path(discovery->scanner->request->watcher, path);
    int failure = folder_child_status(folder, name, LINKS_FOLLOWED, &status);
    bool could_be_pack = failure ? is_link || failure != ENOENT
                                 : status.kind == PATH_FOLDER || path_names_archive(text_of(name));
    if (!could_be_pack && !failure && discovery->scanner->request->rules->game_checks)
        warn_of_other_archive(discovery, path);
    could_be_pack =
        could_be_pack && !string_list_has(&discovery->scanner->request->overrides->removed, path);
    struct pack *pack = could_be_pack && !is_listed(discovery, path)
                            ? add_pack(discovery, path, mods_folder)
                            : NULL;
    if (pack)
        pack_probe(discovery->scanner, pack);
    free(path);
}

static bool was_in(const struct pack *pack, const char *mods_folder)
{
    return pack->mods_folder && strcmp(pack->mods_folder, mods_folder) == 0;
}

static void keep_unreadable(struct discovery *discovery, const char *mods_folder, int failure)
{
    struct problem *problem = problem_new(PROBLEM_UNREADABLE, (struct place){ .file = mods_folder },
                                          "cannot read the mods folder: %s", errno_text(failure));
    list_add(&discovery->scanner->edits->problems, problem);
    const struct scan_request *request = discovery->scanner->request;
    bool held_packs = false;
    table_each (const struct pack, old, previous_packs(discovery)) {
        bool stays = request->rules->on_error == ON_ERROR_KEEP && was_in(old, mods_folder) &&
                     !string_list_has(&request->overrides->removed, pack_path(old));
        struct pack *pack = stays ? add_pack(discovery, pack_path(old), mods_folder) : NULL;
        if (!pack)
            continue;
        held_packs = pack->is_unreadable = true;
        pack->stamp = (struct stamp){ 0 };
        pack->identity = (struct file_identity){ 0 };
    }
    if (failure == ENOENT && !held_packs)
        problem->severity = SEVERITY_WARNING;
}

/* An archive is often replaced by removing it and moving the new one in. */
static void wait_for_missing(struct discovery *discovery, const char *mods_folder,
                             const struct folder *folder)
{
    table_each (const struct pack, old, previous_packs(discovery))
        if (old->name && was_in(old, mods_folder))
            scanner_comes_back(discovery->scanner, folder,
                               pack_path(old) + strlen(mods_folder) + 1);
}

static void warn_of_pack_as_folder(struct discovery *discovery, const char *mods_folder)
{
    struct problem *problem = problem_new(
        PROBLEM_PACK_SKIPPED, (struct place){ .file = mods_folder },
        "this is a pack, not a folder of packs; name it without --mods, or list it under `packs`");
    problem->severity = SEVERITY_WARNING;
    list_add(&discovery->scanner->edits->problems, problem);
}

static void add_mods(struct discovery *discovery, const char *mods_folder)
{
    watcher_follow_path(discovery->scanner->request->watcher, mods_folder);
    watcher_follow_name(discovery->scanner->request->watcher, mods_folder, NULL);
    folder_listing listing = { 0 };
    struct folder *folder;
    int failure = folder_open(mods_folder, &folder);
    if (failure) {
        keep_unreadable(discovery, mods_folder, failure);
        return;
    }
    wait_for_missing(discovery, mods_folder, folder);
    failure = folder_list(folder, &listing);
    if (folder_listing_has(&listing, MANIFEST_NAME))
        warn_of_pack_as_folder(discovery, mods_folder);
    if (failure)
        keep_unreadable(discovery, mods_folder, failure);
    else
        list_each (entry, &listing)
            add_mod(discovery, mods_folder, folder, entry->name);
    folder_listing_clear(&listing);
    folder_close(folder);
}

static struct pack *add_named(struct discovery *discovery, const char *path)
{
    struct scanner *scanner = discovery->scanner;
    struct pack *pack = string_list_has(&scanner->request->overrides->removed, path)
                            ? NULL
                            : add_pack(discovery, path, NULL);
    if (!pack)
        return NULL;
    watcher_follow_path(scanner->request->watcher, path);
    if (pack->name && !pack->is_unreadable)
        path_comes_back(path, scanner->request->settings->removal_grace_ms,
                        &scanner->grace_budget_ms);
    pack_probe(scanner, pack);
    return pack;
}

void discover_packs(struct scanner *scanner, struct inventory *inventory, pack_list *found)
{
    struct discovery discovery = { scanner, inventory, found };
    list_each (listed, &scanner->request->settings->listed) {
        struct pack *pack = add_named(&discovery, listed->path);
        if (!pack)
            continue;
        pack->is_writable = listed->is_writable && !pack->is_archive;
        pack->is_after_mods = listed->is_after_mods;
    }
    list_each (path, &scanner->request->overrides->added) {
        struct pack *pack = add_named(&discovery, *path);
        if (pack)
            pack->is_added = true;
    }
    list_each (mods_folder, &scanner->request->settings->mods)
        add_mods(&discovery, *mods_folder);
    list_each (path, &scanner->request->overrides->mods) {
        watcher_follow_path(scanner->request->watcher, *path);
        struct pack *pack = add_pack(&discovery, *path, "");
        if (pack)
            pack_probe(scanner, pack);
    }
    const char *trial = scanner->request->overrides->trial;
    struct pack *pack = trial ? add_named(&discovery, trial) : NULL;
    if (pack) {
        pack->is_trial = true;
        pack->is_added = !pack->manifest;
        pack->mods_folder = pack->manifest ? xstrdup("") : NULL;
    }
}
