/* A first look at a pack: whether it can be read, whether it was replaced, and its manifest. */
#include "packs/scan_steps.h"

#include "packs/disk/watcher.h"
#include "packs/manifest_rules.h"
#include "packs/packaging.h"

#include <errno.h>

static void forget_findings(struct pack *pack)
{
    shared_list_clear(&pack->probe_problems);
    shared_list_clear(&pack->findings);
    pack->stamp = (struct stamp){ 0 };
    pack->is_unreadable = false;
}

static void drop_manifest(struct pack *pack)
{
    shared_unref(pack->manifest);
    pack->manifest = NULL;
    pack->has_manifest_file = false;
}

static void give_up(const struct scanner *scanner, struct pack *pack, enum problem_code code,
                    const char *what, const char *reason)
{
    forget_findings(pack);
    if (scanner->request->rules->on_error == ON_ERROR_DROP)
        drop_manifest(pack);
    pack->is_unreadable = true;
    pack->identity = (struct file_identity){ 0 };
    list_add(&pack->probe_problems,
             problem_new(code, (struct place){ .file = pack_path(pack) }, "%s: %s", what, reason));
}

/* NULL stands for a broken one, which leaves the last good one in force. */
static void adopt_manifest(const struct scanner *scanner, struct pack *pack,
                           const struct manifest *manifest)
{
    pack->has_manifest_file = true;
    if (!manifest && scanner->request->rules->on_error == ON_ERROR_KEEP)
        return;
    shared_unref(pack->manifest);
    pack->manifest = manifest;
}

static bool is_judged(const struct ruleset *rules, const struct manifest *manifest)
{
    return rules->game_checks &&
           !(manifest && text_equal(text_of(manifest->name), TEXT(GAME_PACK)));
}

/* One cause gives one problem, and the finding says more. */
static void drop_restated(struct pack *pack, enum problem_code code)
{
    size_t kept = 0;
    list_each (problem, &pack->probe_problems) {
        bool is_restated = false;
        list_each (finding, &pack->findings)
            is_restated =
                is_restated || ((*problem)->code == code &&
                                (*problem)->position.line == (*finding)->position.line &&
                                (*problem)->position.column == (*finding)->position.column);
        if (is_restated)
            shared_unref(*problem);
        else
            pack->probe_problems.items[kept++] = *problem;
    }
    pack->probe_problems.count = kept;
}

static const struct manifest *decode_manifest(const struct scanner *scanner, struct pack *pack,
                                              struct text bytes, const char *file)
{
    const struct ruleset *rules = scanner->request->rules;
    const struct manifest *manifest =
        manifest_decode(bytes, ruleset_dialect(rules), file, &pack->probe_problems);
    if (manifest && is_judged(rules, manifest))
        manifest_judge(manifest, pack->is_archive, &pack->findings);
    drop_restated(pack, PROBLEM_MANIFEST);
    return manifest;
}

/* `folder` is NULL for an archive. */
static void judge_layout(const struct scanner *scanner, struct pack *pack,
                         const struct folder *folder)
{
    if (!pack->is_unreadable && is_judged(scanner->request->rules, pack->manifest))
        packaging_judge(pack, scanner->request->rules, folder);
    drop_restated(pack, PROBLEM_UNCLAIMED);
}

/* A buffer leaves the pack without a stamp, so that the next scan looks again. */
static int read_manifest_bytes(struct pack *pack, const struct folder *folder, const char *name,
                               size_t max_bytes, struct buffer *out)
{
    const struct overlay *overlay = overlay_find(pack->overlay, text_of(name));
    if (!overlay || !overlay->text)
        return folder_read_file(folder, name, max_bytes, out, &pack->stamp);
    if (overlay->text->length > max_bytes)
        return EFBIG;
    buffer_add(out, blob_text(overlay->text));
    return 0;
}

static void read_folder_manifest(struct scanner *scanner, struct pack *pack,
                                 const struct folder *folder, const char *name)
{
    const struct ruleset *rules = scanner->request->rules;
    struct buffer bytes = { 0 };
    char *file = pack_show(pack, text_of(name));
    struct place place = { .file = file };
    int failure = read_manifest_bytes(pack, folder, name, rules->limits.file_bytes, &bytes);
    /* One that has just gone is being saved, or the next scan will miss it. */
    if (failure && failure != ENOENT)
        list_add(&pack->probe_problems,
                 failure == EFBIG
                     ? file_too_large(place, rules)
                     : problem_new(PROBLEM_UNREADABLE, place, "cannot read the file: %s",
                                   failure == ELOOP ? "it is a link" : errno_text(failure)));
    adopt_manifest(scanner, pack,
                   failure ? NULL : decode_manifest(scanner, pack, buffer_text(&bytes), file));
    free(file);
    buffer_clear(&bytes);
}

static bool holds_folder(const folder_listing *listing)
{
    list_each (entry, listing)
        if (entry->kind == PATH_FOLDER)
            return true;
    return false;
}

static void find_folder_manifest(struct scanner *scanner, struct pack *pack,
                                 const struct folder *folder)
{
    folder_listing listing = { 0 };
    const char *name = NULL;
    int failure = folder_list(folder, &listing);
    if (failure) {
        give_up(scanner, pack, PROBLEM_UNREADABLE, "cannot read the pack", errno_text(failure));
        folder_listing_clear(&listing);
        return;
    }
    overlay_add_to_listing(pack->overlay, &listing);
    pack->looks_like_pack = false;
    list_each (entry, &listing) {
        if (text_is(text_of(entry->name), MANIFEST_NAME))
            name = entry->name;
        pack->looks_like_pack = pack->looks_like_pack || name_is_content_root(text_of(entry->name));
    }
    if (!pack->looks_like_pack && !name && !pack->mods_folder && holds_folder(&listing))
        list_add(
            &pack->probe_problems,
            problem_new(PROBLEM_UNCLAIMED, (struct place){ .file = pack_path(pack) },
                        "nothing is loaded from here, because it has no Server or Common folder"));
    if (!name && pack->has_manifest_file && scanner_comes_back(scanner, folder, MANIFEST_NAME))
        name = MANIFEST_NAME;
    if (name)
        read_folder_manifest(scanner, pack, folder, name);
    else
        drop_manifest(pack);
    folder_listing_clear(&listing);
}

static void probe_folder(struct scanner *scanner, struct pack *pack, const struct folder *folder,
                         const struct file_status *own_status)
{
    struct file_identity identity = own_status->identity;
    watcher_follow_name(scanner->request->watcher, pack_path(pack), MANIFEST_NAME);
    pack->is_replaced = !file_identities_equal(pack->identity, identity);
    pack->identity = identity;
    shared_unref(pack->overlay);
    pack->overlay = overlay_new(&scanner->buffers, pack_path(pack));
    struct file_status status;
    bool has_same_layout =
        !scanner->request->rules->game_checks ||
        (!pack->findings.count && stamps_equal(pack->folder_stamp, stamp_of(own_status)));
    pack->folder_stamp = stamp_of(own_status);
    if (!pack->is_replaced && !pack->overlay && has_same_layout &&
        folder_child_status(folder, MANIFEST_NAME, LINKS_NOT_FOLLOWED, &status) == 0 &&
        stamps_equal(pack->stamp, stamp_of(&status)))
        return;
    forget_findings(pack);
    find_folder_manifest(scanner, pack, folder);
    judge_layout(scanner, pack, folder);
}

static void read_archive_manifest(struct scanner *scanner, struct pack *pack)
{
    const struct archive_entry *found = NULL;
    list_each (entry, &pack->archive->entries)
        if (entry->path && !entry->is_unsafe && text_is(text_of(entry->path), MANIFEST_NAME))
            found = entry;
    if (!found) {
        drop_manifest(pack);
        return;
    }
    struct buffer bytes = { 0 };
    struct error error = { 0 };
    char *file = pack_show(pack, text_of(found->name));
    struct place place = { .file = file };
    const struct manifest *manifest = NULL;
    if (found->size > scanner->request->rules->limits.file_bytes)
        list_add(&pack->probe_problems, file_too_large(place, scanner->request->rules));
    else if (archive_read(pack->archive, found, &bytes, &error))
        manifest = decode_manifest(scanner, pack, buffer_text(&bytes), file);
    else
        list_add(&pack->probe_problems,
                 problem_new(PROBLEM_ARCHIVE, place, "cannot unpack the file: %s", error.message));
    adopt_manifest(scanner, pack, manifest);
    free(file);
    error_clear(&error);
    buffer_clear(&bytes);
}

/* Takes over the file. */
static void probe_archive(struct scanner *scanner, struct pack *pack, FILE *file,
                          struct stamp stamp)
{
    if (stamps_equal(pack->stamp, stamp)) {
        fclose(file);
        return;
    }
    forget_findings(pack);
    struct error error = { 0 };
    pack->archive = archive_adopt(file, pack_path(pack), &error);
    if (!pack->archive) {
        give_up(scanner, pack, PROBLEM_ARCHIVE, "cannot open the archive, which may be incomplete",
                error.message);
    } else if (!archive_fits(pack->archive, scanner->request->rules)) {
        give_up(scanner, pack, PROBLEM_LIMIT, "the archive is not loaded",
                "its definition files unpack to more than limits.archive_bytes");
    } else {
        pack->is_replaced = pack->looks_like_pack = true;
        read_archive_manifest(scanner, pack);
        judge_layout(scanner, pack, NULL);
    }
    pack->stamp = stamp;
    error_clear(&error);
}

void pack_probe(struct scanner *scanner, struct pack *pack)
{
    struct opened_path opened;
    int failure = path_open(pack_path(pack), &opened);
    bool is_archive = opened.file && path_names_archive(pack->item.name);
    if (!is_archive && !opened.folder) {
        give_up(scanner, pack, PROBLEM_UNREADABLE, "cannot read the pack",
                failure ? errno_text(failure) : "not a folder or an archive");
        if (opened.file)
            fclose(opened.file);
        return;
    }
    if (is_archive != pack->is_archive) {
        scanner_forget(scanner, pack, pack->root, TEXT(""));
        shared_unref(pack->root);
        pack->root = NULL;
        pack->is_archive = is_archive;
    }
    if (is_archive)
        probe_archive(scanner, pack, opened.file, stamp_of(&opened.status));
    else
        probe_folder(scanner, pack, opened.folder, &opened.status);
    folder_close(opened.folder);
}

void pack_reopen(struct scanner *scanner, struct pack *pack)
{
    pack->stamp = (struct stamp){ 0 };
    pack_probe(scanner, pack);
}
