#include "packs/survey.h"

#include "codecs/base/parallel.h"
#include "codecs/base/record.h"
#include "packs/disk/files.h"
#include "packs/disk/folder.h"
#include "packs/zone.h"

enum {
    FILES_AT_ONCE = 256,
    /* More than a scan enters. */
    MAX_DEPTH = 100,
};

struct site {
    const char *pack;
    char *path; /* Inside that. */
    folder_listing listing;
    int failure;
};

/* Some of a site's entries. */
struct portion {
    size_t site;
    size_t first;
    struct content_hash digest;
    bool has_young_file;
};

struct walk {
    const struct ruleset *rules;
    string_list packs;
    LIST(struct site) sites;
    size_t listed_count;
    LIST(struct portion) portions;
};

/* A folder's own times are left out, since editors' drafts move them, and its listing tells more.
 */
static void note_status(struct survey *survey, int failure, const struct file_status *status)
{
    record_put_number(&survey->facts, (uint64_t)failure);
    record_put_number(&survey->facts, status->kind);
    if (status->kind != PATH_FILE)
        return;
    const uint64_t facts[] = { status->identity.number, status->size, (uint64_t)status->modified_ns,
                               (uint64_t)status->changed_ns };
    buffer_add(&survey->facts, (struct text){ (const char *)facts, sizeof facts });
    survey->has_young_file = survey->has_young_file || file_is_young(status);
}

void survey_file(struct survey *survey, const char *path)
{
    struct file_status status;
    if (path_status(path, LINKS_FOLLOWED, &status) == 0 && status.size)
        note_status(survey, 0, &status);
    else
        record_put_number(&survey->facts, UINT64_MAX);
}

static void add_pack(struct survey *survey, struct walk *walk, const char *path)
{
    struct file_status status;
    char *real = path_real(path);
    int failure = path_status(path, LINKS_FOLLOWED, &status);
    record_put_string(&survey->facts, path);
    record_put_string(&survey->facts, real);
    note_status(survey, failure, &status);
    free(real);
    if (status.kind != PATH_FOLDER)
        return;
    char *own = xstrdup(path);
    list_add(&walk->packs, own);
    list_add(&walk->sites, (struct site){ .pack = own, .path = xstrdup("") });
}

static void add_mods(struct survey *survey, struct walk *walk, const char *mods_folder)
{
    struct folder *folder;
    folder_listing listing = { 0 };
    int failure = folder_open(mods_folder, &folder);
    if (!failure)
        failure = folder_list(folder, &listing);
    record_put_string(&survey->facts, mods_folder);
    record_put_number(&survey->facts, (uint64_t)failure);
    record_put_number(&survey->facts, listing.count);
    list_each (entry, &listing) {
        char *path = xformat("%s/%s", mods_folder, entry->name);
        if (entry->kind == PATH_FILE && !path_names_archive(text_of(path)))
            record_put_string(&survey->facts, entry->name);
        else
            add_pack(survey, walk, path);
        free(path);
    }
    folder_listing_clear(&listing);
    folder_close(folder);
}

static int open_site(const struct site *site, struct folder **out)
{
    return folder_open_in(site->pack, text_of(site->path), false, out);
}

/* Plugins and servers keep their own files at the top of such folders, and write them all the time.
 */
static void drop_unread_names(folder_listing *top)
{
    size_t kept = 0;
    list_each (entry, top) {
        struct text name = text_of(entry->name);
        if (text_is(name, MANIFEST_NAME) || name_is_content_root(name) ||
            name_is_patch_setting(name))
            top->items[kept++] = *entry;
        else
            free(entry->name);
    }
    top->count = kept;
}

static void list_sites(void *context, size_t first, size_t end)
{
    const struct walk *walk = context;
    for (size_t i = first; i < end; i++) {
        struct site *site = &walk->sites.items[walk->listed_count + i];
        struct folder *folder;
        struct file_status status;
        if (!(site->failure = open_site(site, &folder)))
            site->failure = folder_list_unsorted(folder, &site->listing);
        if (!*site->path)
            drop_unread_names(&site->listing);
        list_each (entry, &site->listing)
            if (entry->kind == PATH_UNKNOWN &&
                folder_child_status(folder, entry->name, LINKS_NOT_FOLLOWED, &status) == 0)
                entry->kind = status.kind;
        folder_close(folder);
    }
}

static void divide_site(struct walk *walk, size_t number)
{
    const struct site site = walk->sites.items[number];
    struct zone zone = { 0 };
    for (size_t first = 0; first < site.listing.count; first += FILES_AT_ONCE)
        list_add(&walk->portions, (struct portion){ .site = number, .first = first });
    list_each (entry, &site.listing) {
        if (entry->kind != PATH_FOLDER)
            continue;
        char *path = xformat("%s%s%s", site.path, *site.path ? "/" : "", entry->name);
        zone_find(&zone, walk->rules, text_of(path));
        if (zone.is_worth_entering)
            list_add(&walk->sites, (struct site){ .pack = site.pack, .path = path });
        else
            free(path);
    }
    zone_clear(&zone);
}

static void look_at_portions(void *context, size_t first, size_t end)
{
    const struct walk *walk = context;
    for (struct portion *portion = walk->portions.items + first;
         portion < walk->portions.items + end; portion++) {
        const struct site *site = &walk->sites.items[portion->site];
        struct survey own = { 0 };
        struct folder *folder;
        record_put_number(&own.facts, (uint64_t)open_site(site, &folder));
        for (size_t i = portion->first;
             folder && i < site->listing.count && i < portion->first + FILES_AT_ONCE; i++) {
            const char *name = site->listing.items[i].name;
            struct file_status status;
            int failure = folder_child_status(folder, name, LINKS_NOT_FOLLOWED, &status);
            record_put_string(&own.facts, name);
            note_status(&own, failure, &status);
        }
        folder_close(folder);
        portion->has_young_file = own.has_young_file;
        portion->digest = survey_conclude(&own);
    }
}

static void walk_packs(struct survey *survey, struct walk *walk)
{
    for (size_t depth = 0; depth < MAX_DEPTH && walk->listed_count < walk->sites.count; depth++) {
        size_t end = walk->sites.count;
        parallel_for_batches(end - walk->listed_count, 1, list_sites, walk);
        for (; walk->listed_count < end; walk->listed_count++)
            divide_site(walk, walk->listed_count);
    }
    parallel_for_batches(walk->portions.count, 1, look_at_portions, walk);
    list_each (site, &walk->sites) {
        record_put_string(&survey->facts, site->path);
        record_put_number(&survey->facts, (uint64_t)site->failure);
        record_put_number(&survey->facts, site->listing.count);
        folder_listing_clear(&site->listing);
        free(site->path);
    }
    list_each (portion, &walk->portions) {
        buffer_add(&survey->facts, content_hash_text(&portion->digest));
        survey->has_young_file = survey->has_young_file || portion->has_young_file;
    }
}

void survey_packs(struct survey *survey, const struct ruleset *rules,
                  const struct pack_settings *settings, const struct pack_overrides *overrides)
{
    struct walk walk = { .rules = rules };
    list_each (listed, &settings->listed)
        add_pack(survey, &walk, listed->path);
    list_each (path, &overrides->added)
        add_pack(survey, &walk, *path);
    list_each (mods_folder, &settings->mods)
        add_mods(survey, &walk, *mods_folder);
    walk_packs(survey, &walk);
    string_list_clear(&walk.packs);
    list_clear(&walk.sites);
    list_clear(&walk.portions);
}

struct content_hash survey_conclude(struct survey *survey)
{
    struct content_hash digest = hash_content(buffer_text(&survey->facts));
    buffer_clear(&survey->facts);
    return digest;
}
