#include "packs/choose.h"

#include "codecs/version.h"

static struct problem *explain(struct scanner *scanner, const struct pack *pack,
                               const char *message)
{
    struct problem *problem =
        problem_new(PROBLEM_PACK_SKIPPED, (struct place){ .file = pack_path(pack) }, "%s", message);
    list_add(&scanner->edits->problems, problem);
    return problem;
}

bool pack_is_code_only(const struct pack *pack)
{
    /* A browser that saves a.zip as a.zip.jar has not made it a plugin. */
    return pack->mods_folder && pack->manifest && pack->manifest->denies_assets &&
           text_ends_in(pack->item.key, ".jar") && !text_ends_in(pack->item.key, ".zip.jar");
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
    } else if (pack->manifest->is_disabled) {
        explain(scanner, pack, "skipped, because its manifest says DisabledByDefault");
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
    char *real = realpath(pack_path(pack), NULL);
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

static struct pack *find_namesake(const pack_list *found, const struct pack *pack)
{
    list_each (other, found)
        if (*other != pack && (*other)->chosen_name &&
            strcmp((*other)->chosen_name, pack->chosen_name) == 0)
            return *other;
    return NULL;
}

static void settle_namesakes(struct scanner *scanner, struct pack *pack, struct pack *other)
{
    struct pack *winner = displaces(pack, other) ? pack : other;
    struct pack *loser = winner == pack ? other : pack;
    struct place place = { .pack = pack->chosen_name, .file = pack_path(loser) };
    list_add(&scanner->edits->problems,
             problem_new(PROBLEM_PACK_DUPLICATE, place,
                         "%s and %s are both \"%s\", and only the second loads; remove one",
                         pack_path(loser), pack_path(winner), pack->chosen_name));
    string_replace(&loser->chosen_name, NULL);
}

static void name_pack(struct scanner *scanner, const pack_list *found, struct pack *pack)
{
    pack->chosen_name = name_of(pack);
    struct pack *other = find_namesake(found, pack);
    if (other && has_identity(pack) && has_identity(other)) {
        settle_namesakes(scanner, pack, other);
        return;
    }
    /* Two folders that merely share a file name are different packs. */
    for (const char *prefix = ""; other || strcmp(pack->chosen_name, BUILTIN_PACK) == 0;
         prefix = "./") {
        string_replace(&pack->chosen_name,
                       xformat("%s%s", prefix, *prefix ? pack->chosen_name : pack_path(pack)));
        other = find_namesake(found, pack);
    }
}

void choose_packs(struct scanner *scanner, const pack_list *found)
{
    list_each (pack, found)
        if (loads(scanner, *pack))
            name_pack(scanner, found, *pack);
}
