#include "packs/strays.h"

#include "codecs/base/suggest.h"

struct stray stray_describe(const struct ruleset *rules, const struct zone *zone, struct text name)
{
    if (text_ends_in(name, ".batch") || text_ends_in(name, ".vars"))
        return (struct stray){ true, PROBLEM_PATCH,
                               "skipped: .batch and .vars files are not supported" };
    if (text_ends_in(name, ".patch") || text_ends_in(name, ".put"))
        return (struct stray){ true, PROBLEM_PATCH_SKIPPED,
                               "skipped, because its folder belongs to no store" };
    /* Only names that were surely meant as definitions, or an editor's drafts would come and go
     * here. */
    bool is_meant = text_ends_in(name, ".json") || text_ends_in(name, ".json.txt") ||
                    text_ends_in(name, ".jsonc") || text_ends_in(name, ".json5");
    list_each (type, &rules->load_order)
        is_meant = is_meant || text_ends_in(name, (*type)->extension);
    return (struct stray){
        is_meant, PROBLEM_UNCLAIMED,
        zone->stores.count ? "not loaded, because the store of this folder takes another extension"
                           : NULL
    };
}

struct folder_tally {
    struct item item;
    size_t files;
};

struct text stray_folder(const struct ruleset *rules, struct text path)
{
    struct zone zone = { .leads_to_store = true };
    struct text folder = { path.data, 0 };
    struct text rest = path;
    for (text_cut(&rest, '/'); rest.data && zone.leads_to_store; text_cut(&rest, '/')) {
        folder = text_between(path.data, rest.data - 1);
        zone_find(&zone, rules, folder);
    }
    zone_clear(&zone);
    return folder;
}

static void advise(struct buffer *message, const struct ruleset *rules, struct text path)
{
    struct suggestion nearest = { .wanted = path };
    list_each (type, &rules->load_order)
        suggestion_offer(&nearest, (*type)->path);
    list_each (type, &rules->load_order)
        if ((*type)->path == nearest.best)
            buffer_format(message, "; did you mean Server/%s, the folder of %s?", nearest.best,
                          (*type)->name);
    if (path.length)
        buffer_format(message,
                      "%s a store for it with `stores: {%.*s: {path: %.*s}}`, or list it under "
                      "`ignored_folders`",
                      nearest.best ? " If not, add" : "; add", TEXT_SHOWN(text_last_step(path)),
                      TEXT_SHOWN(path));
}

static struct problem *describe_folder(const struct pack *pack, const struct folder_tally *folder)
{
    struct text path = folder->item.name;
    struct buffer message = { 0 };
    char *shown = pack_show(pack, path);
    text_cut(&path, '/');
    buffer_add_count(&message, folder->files, "file");
    buffer_format(&message, " here belong%s to no store", folder->files == 1 ? "s" : "");
    advise(&message, pack->rules, path);
    struct problem *note = problem_new(PROBLEM_UNCLAIMED, (struct place){ pack->name->data, shown },
                                       "%s", buffer_string(&message));
    buffer_clear(&message);
    free(shown);
    return note;
}

void strays_report(const struct pack *pack, problem_list *problems)
{
    struct table folders = { 0 };
    table_each (const struct notice, notice, &pack->notices) {
        if (!notice->folder) {
            list_add(problems, shared_ref(notice->problem));
            continue;
        }
        struct text path = text_of(notice->folder);
        struct folder_tally *folder = table_find(&folders, path);
        if (!folder)
            folder = table_adopt(&folders, item_new(sizeof *folder, path, NULL));
        folder->files++;
    }
    table_each (const struct folder_tally, folder, &folders)
        list_add(problems, describe_folder(pack, folder));
    table_clear(&folders);
}
