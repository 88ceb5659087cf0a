/* Decides which of the packs that were found will load, and under what name. */
#include "packs/scan_steps.h"

#include "codecs/base/suggest.h"
#include "codecs/model/version.h"

static struct problem *explain(struct scanner *scanner, const struct pack *pack,
                               const char *message)
{
    struct problem *problem =
        problem_new(PROBLEM_PACK_SKIPPED, (struct place){ .file = pack_path(pack) }, "%s", message);
    list_add(&scanner->edits->problems, problem);
    return problem;
}

static bool is_among(const string_list *names, const struct pack *pack)
{
    list_each (name, names)
        if (pack_goes_by(pack, *name))
            return true;
    return false;
}

static bool is_off_by_default(const struct scanner *scanner, const struct pack *pack)
{
    return pack->mods_folder && pack->manifest && pack->manifest->is_disabled &&
           !is_among(&scanner->request->settings->enabled, pack);
}

static bool is_disabled(const struct scanner *scanner, const struct pack *pack)
{
    return pack->mods_folder && is_among(&scanner->request->settings->disabled, pack);
}

static bool mod_loads(struct scanner *scanner, const struct pack *pack)
{
    if (!pack->has_manifest_file) {
        struct problem *problem =
            explain(scanner, pack, "skipped, because it has no " MANIFEST_NAME);
        if (pack->looks_like_pack)
            problem->severity = SEVERITY_WARNING;
    } else if (!pack->manifest) {
        explain(scanner, pack, "skipped until its " MANIFEST_NAME " is repaired");
    } else if (is_off_by_default(scanner, pack)) {
        explain(scanner, pack,
                "skipped, because its manifest says DisabledByDefault; enable_mods overrides that");
    } else if (pack_is_code_only(pack)) {
        explain(scanner, pack,
                "skipped, because a .jar needs \"IncludesAssetPack\": true to be a pack");
    } else {
        return true;
    }
    return false;
}

static bool loads(struct scanner *scanner, const struct pack *pack)
{
    if (is_disabled(scanner, pack))
        return false;
    if (pack->is_unreadable)
        return pack->root && scanner->request->rules->on_error == ON_ERROR_KEEP;
    return !pack->mods_folder || mod_loads(scanner, pack);
}

static bool has_identity(const struct pack *pack)
{
    return pack->manifest && pack->manifest->name;
}

static char *name_of(const struct pack *pack)
{
    if (has_identity(pack))
        return xstrdup(pack->manifest->name);
    const char *slash = strrchr(pack_path(pack), '/');
    const char *name = slash ? slash + 1 : pack_path(pack);
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        return xstrdup(name);
    char *real = path_real(pack_path(pack));
    char *real_name = xstrdup(real ? strrchr(real, '/') + 1 : name);
    free(real);
    return real_name;
}

static struct version version_of(const struct pack *pack)
{
    struct version version = { .numbers = { -1 } };
    if (pack->manifest->version)
        version_parse(text_of(pack->manifest->version), &version);
    return version;
}

/* `later` was found after `earlier`. */
static bool displaces(const struct pack *later, const struct pack *earlier)
{
    if (!earlier->mods_folder)
        return !later->mods_folder;
    struct version later_version = version_of(later);
    struct version earlier_version = version_of(earlier);
    int order = version_compare(&later_version, &earlier_version);
    return order ? order > 0 : strcmp(pack_path(later), pack_path(earlier)) > 0;
}

/* `names` has all that have been chosen so far. */
static struct pack *find_namesake(const pack_list *found, const struct table *names,
                                  const struct pack *pack)
{
    if (!table_find(names, text_of(pack->chosen_name)))
        return NULL;
    list_each (other, found)
        if (*other != pack && (*other)->chosen_name &&
            strcmp((*other)->chosen_name, pack->chosen_name) == 0)
            return *other;
    return NULL;
}

/* The trial is the last that was found. In place of a listed or added pack, it is no mod. */
static void replace_by_trial(const pack_list *found, struct pack *trial, struct pack *other)
{
    string_replace(&other->chosen_name, NULL);
    if (other->mods_folder)
        return;
    string_replace(&trial->mods_folder, NULL);
    trial->is_added = other->is_added;
    trial->is_after_mods = other->is_after_mods;
    list_each (slot, found)
        *slot = *slot == other ? trial : *slot == trial ? other : *slot;
}

static void settle_namesakes(struct scanner *scanner, const pack_list *found, struct pack *pack,
                             struct pack *other)
{
    if (pack->is_trial) {
        replace_by_trial(found, pack, other);
        return;
    }
    struct pack *winner = displaces(pack, other) ? pack : other;
    struct pack *loser = winner == pack ? other : pack;
    struct place place = { .pack = pack->chosen_name, .file = pack_path(loser) };
    list_add(&scanner->edits->problems,
             problem_new(PROBLEM_PACK_DUPLICATE, place,
                         "%s and %s are both \"%s\", and only the second loads; remove one",
                         pack_path(loser), pack_path(winner), pack->chosen_name));
    string_replace(&loser->chosen_name, NULL);
}

static bool is_reserved(const struct scanner *scanner, const char *name)
{
    const struct inventory *previous = scanner->request->previous;
    return strcmp(name, BUILTIN_PACK) == 0 || strcmp(name, EDITS_PACK) == 0 ||
           (previous && memory_pack_find(&previous->memory, text_of(name)));
}

static void name_pack(struct scanner *scanner, const pack_list *found, const struct table *names,
                      struct pack *pack)
{
    pack->chosen_name = name_of(pack);
    struct pack *other = find_namesake(found, names, pack);
    if (other && has_identity(pack) && has_identity(other)) {
        settle_namesakes(scanner, found, pack, other);
        return;
    }
    if (has_identity(pack) && is_reserved(scanner, pack->chosen_name)) {
        list_add(&scanner->edits->problems,
                 problem_new(PROBLEM_PACK_DUPLICATE,
                             (struct place){ pack->chosen_name, pack_path(pack) },
                             "not loaded, because the name \"%s\" is taken by a pack in memory, or "
                             "the built-ins",
                             pack->chosen_name));
        string_replace(&pack->chosen_name, NULL);
        return;
    }
    /* Two folders that merely share a file name are different packs. */
    for (const char *prefix = ""; other || is_reserved(scanner, pack->chosen_name); prefix = "./") {
        string_replace(&pack->chosen_name,
                       xformat("%s%s", prefix, *prefix ? pack->chosen_name : pack_path(pack)));
        other = find_namesake(found, names, pack);
    }
}

static void check_names(struct scanner *scanner, const pack_list *found, const char *setting,
                        const string_list *names)
{
    list_each (name, names) {
        struct suggestion nearest = { .wanted = text_of(*name) };
        bool is_known = false;
        list_each (pack, found) {
            if (!(*pack)->mods_folder)
                continue;
            is_known = is_known || pack_goes_by(*pack, *name);
            suggestion_offer(&nearest, has_identity(*pack)
                                           ? (*pack)->manifest->name
                                           : text_last_step((*pack)->item.name).data);
        }
        if (is_known)
            continue;
        struct buffer hint = { 0 };
        suggestion_append(&nearest, &hint);
        struct problem *problem = problem_new(PROBLEM_CONFIG, (struct place){ 0 },
                                              "%s names \"%s\", which is in no mods folder%s",
                                              setting, *name, buffer_string(&hint));
        problem->severity = SEVERITY_WARNING;
        problem_respell(problem, nearest.wanted, nearest.best);
        list_add(&scanner->edits->problems, problem);
        buffer_clear(&hint);
    }
}

static bool is_jar(const struct pack *pack)
{
    return text_ends_in(pack->item.name, ".jar");
}

/* A plugin that is only tried out takes the place of its installed version. */
static void settle_plugin(struct scanner *scanner, struct pack *plugin, struct pack *other)
{
    if (plugin->is_trial || other->is_trial) {
        struct pack *installed = plugin->is_trial ? other : plugin;
        installed->is_plugin = false;
        string_replace(&installed->chosen_name, NULL);
        return;
    }
    /* Some plugins write a pack of their own name into the mods folder. */
    bool are_jars = is_jar(other);
    struct problem *problem = problem_new(
        PROBLEM_PACK_DUPLICATE, (struct place){ other->chosen_name, pack_path(plugin) },
        "%s and %s are both \"%s\", %s", pack_path(plugin), pack_path(other),
        plugin->manifest->name,
        are_jars ? "so the game does not start; remove one"
                 : "which may stop the game; remove one, unless the plugin made the other");
    problem->severity = are_jars ? SEVERITY_ERROR : SEVERITY_WARNING;
    problem->only_reports = true;
    list_add(&scanner->edits->problems, problem);
}

/* Jars of code have no layers, and so do not compete for a name as packs do. */
static void find_plugin_namesakes(struct scanner *scanner, const pack_list *found)
{
    struct table first = { 0 };
    list_each (slot, found) {
        struct pack *pack = *slot;
        if (!pack->mods_folder || !has_identity(pack) || !(pack->is_plugin || pack->chosen_name))
            continue;
        struct pack *other = table_get_pointer(&first, text_of(pack->manifest->name));
        if (!other)
            table_set_pointer(&first, text_of(pack->manifest->name), pack);
        else if (pack->is_plugin)
            settle_plugin(scanner, pack, other);
        else if (other->is_plugin)
            settle_plugin(scanner, other, pack);
    }
    table_clear(&first);
}

/* The game's checks ran before the pack had a name. */
static void report_findings(struct scanner *scanner, const struct pack *pack)
{
    if (is_disabled(scanner, pack) || is_off_by_default(scanner, pack))
        return;
    list_each (finding, &pack->findings) {
        struct place place = { pack->is_plugin ? pack->manifest->name : pack->chosen_name,
                               (*finding)->file, (*finding)->position };
        struct problem *problem = problem_new((*finding)->code, place, "%s", (*finding)->message);
        problem->severity = (*finding)->severity;
        problem->field = xstrdup((*finding)->field);
        problem_copy_remedies(problem, *finding);
        problem->only_reports = true;
        list_add(&scanner->edits->problems, problem);
    }
}

void choose_packs(struct scanner *scanner, const pack_list *found)
{
    const struct pack_settings *settings = scanner->request->settings;
    check_names(scanner, found, "disable_mods", &settings->disabled);
    check_names(scanner, found, "enable_mods", &settings->enabled);
    check_names(scanner, found, "mod_order", &settings->mod_order);
    struct table names = { 0 };
    list_each (pack, found) {
        if (loads(scanner, *pack))
            name_pack(scanner, found, &names, *pack);
        if ((*pack)->chosen_name)
            table_add_name(&names, text_of((*pack)->chosen_name));
        (*pack)->is_plugin = pack_is_code_only(*pack) && !is_disabled(scanner, *pack) &&
                             !is_off_by_default(scanner, *pack);
    }
    table_clear(&names);
    if (scanner->request->rules->game_checks)
        find_plugin_namesakes(scanner, found);
    list_each (pack, found)
        report_findings(scanner, *pack);
}
