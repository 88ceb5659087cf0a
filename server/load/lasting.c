#include "server/load/lasting.h"

#include "packs/disk/files.h"
#include "packs/disk/watcher.h"
#include "server/load/stages.h"
#include "server/os/log.h"

/* The folders that a change may be in, and then NULL. Only a mod is ever removed for good. */
static const char *folder_at(const struct config *config, bool is_removal, size_t index)
{
    const struct pack_settings *packs = &config->packs;
    if (index < packs->mods.count)
        return packs->mods.items[index];
    index -= packs->mods.count;
    return !is_removal && index < packs->pack_folders.count ? packs->pack_folders.items[index]
                                                            : NULL;
}

/* The innermost that the path is spelled from, or NULL. */
static const char *folder_of(const struct config *config, bool is_removal, const char *path)
{
    const char *found = NULL;
    const char *folder;
    for (size_t i = 0; (folder = folder_at(config, is_removal, i)); i++)
        if (text_starts_with(text_of(path), text_of(folder)) && path[strlen(folder)] == '/' &&
            (!found || strlen(folder) > strlen(found)))
            found = folder;
    return found;
}

/* The one that is `place`, or else that holds it, once links are resolved. Neither has to exist. */
static const char *find_folder(const struct config *config, bool is_removal, const char *place,
                               bool holds_it)
{
    char *real_place = path_absolute(place);
    const char *folder;
    for (size_t i = 0; (folder = folder_at(config, is_removal, i)); i++) {
        char *real = path_absolute(folder);
        bool is_found = holds_it ? path_below(text_of(real), real_place) != NULL
                                 : strcmp(real, real_place) == 0;
        free(real);
        if (is_found)
            break;
    }
    free(real_place);
    return folder;
}

/* For the caller to free. NULL if its folder is not configured. */
static char *locate(const struct config *config, const struct lasting_change *change)
{
    if (change->path && folder_of(config, change->is_removal, change->path))
        return xstrdup(change->path);
    char *from_config = path_resolve(config->folder, text_of(change->folder));
    /* The last is for --mods, which starts from the working folder. */
    const char *places[] = { change->real_folder, from_config, change->folder };
    const char *folder = NULL;
    for (size_t i = 0; !folder && i < COUNT_OF(places); i++)
        folder = find_folder(config, change->is_removal, places[i], false);
    free(from_config);
    return folder ? xformat("%s/%s", folder, change->inner) : NULL;
}

static char *locate_if_allowed(const struct load *load, const struct lasting_change *change)
{
    char *path = locate(load->next.config, change);
    if (path && !change->is_removal && !find_folder(load->next.config, false, path, true)) {
        /* The link may be pointed back. */
        watcher_follow_path(load->watcher, path);
        string_replace(&path, NULL);
    }
    return path;
}

static string_list *list_for(struct pack_overrides *overrides, bool is_removal)
{
    return is_removal ? &overrides->removed : &overrides->added;
}

static void list_lasting_paths(struct runtime *runtime)
{
    string_list_clear(&runtime->lasting.added);
    string_list_clear(&runtime->lasting.removed);
    list_each (change, &runtime->lasting_changes)
        if (change->path)
            list_add(list_for(&runtime->lasting, change->is_removal), xstrdup(change->path));
}

/* Takes over the path, which may be NULL. */
static void move_change(struct runtime *runtime, struct lasting_change *change, char *path)
{
    string_list *in_force = list_for(&runtime->packs, change->is_removal);
    if (change->path)
        change->is_undone = !string_list_remove(in_force, change->path);
    if (path && !change->is_undone && !string_list_has(in_force, path))
        list_add(in_force, xstrdup(path));
    string_replace(&change->path, path);
}

static void log_changes(const struct runtime *runtime)
{
    list_each (change, &runtime->lasting_changes)
        if (change->path)
            log_line("lasting: the pack \"%s\" (%s) was %s with PERSIST", change->name,
                     change->path, change->is_removal ? "removed" : "added");
}

bool lasting_follow(struct load *load)
{
    struct runtime *edited = NULL;
    bool is_start = load->state && !load->next.runtime->state_folder;
    if (is_start) {
        edited = load_edit_runtime(load);
        edited->state_folder = xstrdup(load->live.config->state);
        if (!lasting_file_read(edited->state_folder, &edited->lasting_changes, &load->error))
            return false;
    }
    for (size_t i = 0; i < load->next.runtime->lasting_changes.count; i++) {
        const struct lasting_change *change = &load->next.runtime->lasting_changes.items[i];
        char *path = locate_if_allowed(load, change);
        if (text_equal(text_of(path), text_of(change->path))) {
            free(path);
            continue;
        }
        edited = edited ? edited : load_edit_runtime(load);
        move_change(edited, &edited->lasting_changes.items[i], path);
    }
    if (edited)
        list_lasting_paths(edited);
    if (is_start)
        log_changes(edited);
    return true;
}

void lasting_report(struct load *load)
{
    list_each (change, &load->next.runtime->lasting_changes) {
        if (change->path)
            continue;
        char *path = lasting_show(change);
        struct problem *problem =
            problem_new(PROBLEM_CONFIG, (struct place){ .file = path },
                        "\"%s\" was %s with PERSIST, which has no effect while this is outside the "
                        "configured %s; PACK.FORGET drops the change",
                        change->name, change->is_removal ? "removed" : "added",
                        change->is_removal ? "mods" : "mods and pack_folders");
        problem->severity = SEVERITY_WARNING;
        list_add(&load->edits.problems, problem);
        free(path);
    }
}

void lasting_drop(struct runtime *runtime, size_t index)
{
    lasting_change_list *changes = &runtime->lasting_changes;
    struct lasting_change *change = &changes->items[index];
    lasting_change_clear(change);
    memmove(change, change + 1, (--changes->count - index) * sizeof *change);
    list_lasting_paths(runtime);
}

/* From 1 for the lowest added pack. 0 if it is not among them. */
static size_t rank_of(const struct runtime *runtime, const char *path)
{
    for (size_t i = 0; path && i < runtime->packs.added.count; i++)
        if (strcmp(runtime->packs.added.items[i], path) == 0)
            return i + 1;
    return 0;
}

/* As near to `index` as lets the next start stack the added packs as they are stacked now. */
static void insert(struct runtime *runtime, struct lasting_change change, size_t index)
{
    lasting_change_list *changes = &runtime->lasting_changes;
    size_t rank = rank_of(runtime, change.path);
    for (size_t i = 0; rank && i < changes->count; i++) {
        size_t other = rank_of(runtime, changes->items[i].path);
        if (other && other < rank && i >= index)
            index = i + 1;
        else if (other > rank && i < index)
            index = i;
    }
    list_add(changes, change);
    memmove(changes->items + index + 1, changes->items + index,
            (changes->count - 1 - index) * sizeof change);
    changes->items[index] = change;
    list_lasting_paths(runtime);
}

/* Without the way to the configuration, which depends on how -c was spelled. */
static char *as_configured(const struct config *config, const char *folder)
{
    char *base = path_resolve(config->folder, TEXT("."));
    const char *below = strcmp(base, folder) == 0 ? "." : path_below(text_of(base), folder);
    free(base);
    return xstrdup(below ? below : folder);
}

void lasting_record(struct runtime *runtime, const struct config *config, const char *path,
                    const char *name)
{
    size_t index = SIZE_MAX;
    for (size_t i = runtime->lasting_changes.count; i--;) {
        if (text_equal(text_of(runtime->lasting_changes.items[i].path), text_of(path))) {
            lasting_drop(runtime, i);
            index = i;
        }
    }
    bool is_removal = string_list_has(&runtime->packs.removed, path);
    const char *folder = folder_of(config, is_removal, path);
    if (!folder || !(is_removal || rank_of(runtime, path)))
        return;
    insert(runtime,
           (struct lasting_change){ .is_removal = is_removal,
                                    .name = xstrdup(name),
                                    .folder = as_configured(config, folder),
                                    .real_folder = path_absolute(folder),
                                    .inner = xstrdup(path + strlen(folder) + 1),
                                    .path = xstrdup(path) },
           index == SIZE_MAX ? runtime->lasting_changes.count : index);
}

bool lasting_save(struct load *load)
{
    const struct runtime *runtime = load->next.runtime;
    return lasting_file_write(runtime->state_folder, &runtime->lasting_changes, &load->files,
                              &load->error);
}

bool lasting_goes_by(const struct lasting_change *change, const char *name)
{
    char *path = lasting_show(change);
    bool is_meant = strcmp(change->name, name) == 0 || strcmp(path, name) == 0 ||
                    text_equal(text_last_step(text_of(path)), text_of(name));
    free(path);
    return is_meant;
}

bool lasting_is_in_force(const struct runtime *runtime, const struct lasting_change *change)
{
    const struct pack_overrides *packs = &runtime->packs;
    return change->path &&
           string_list_has(change->is_removal ? &packs->removed : &packs->added, change->path);
}

char *lasting_show(const struct lasting_change *change)
{
    return change->path ? xstrdup(change->path) : xformat("%s/%s", change->folder, change->inner);
}
