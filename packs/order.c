/* The order of packs. Listed packs come first, as listed. Mods follow in waves, as in the game: all
 * that wait for nothing, sorted by name, then all that waited only for those, and so on. Packs that
 * plugins added come last.
 *
 * With A needing B, and C free, the order is B, C, A. */
#include "packs/scan_steps.h"

#include "codecs/base/glob.h"
#include "codecs/model/version.h"

typedef LIST(struct mod *) mod_view;

struct mod {
    struct pack *pack;
    mod_view waits_for;
    mod_view awaited_by;
    size_t waits_over;
    bool is_placed;
    bool is_on_path;
};

typedef LIST(struct mod) mod_list;

/* Java compares UTF-16 units, where characters beyond U+FFFF come before U+E000. */
static int utf16_weight(char c)
{
    return (uint8_t)c == 0xEE || (uint8_t)c == 0xEF ? (uint8_t)c + 0x100 : (uint8_t)c;
}

static int compare_mods(const void *a, const void *b)
{
    const char *left = ((const struct mod *)a)->pack->chosen_name;
    const char *right = ((const struct mod *)b)->pack->chosen_name;
    for (; *left && *left == *right; left++)
        right++;
    return COMPARE(utf16_weight(*left), utf16_weight(*right));
}

static struct mod *find_mod(const mod_list *mods, const char *name)
{
    struct pack pack = { .chosen_name = (char *)name };
    return name && mods->count ? bsearch(&(struct mod){ .pack = &pack }, mods->items, mods->count,
                                         sizeof *mods->items, compare_mods)
                               : NULL;
}

static void add_edges(const mod_list *mods, struct mod *mod, struct mod *base)
{
    if (base && base != mod)
        list_add(&mod->waits_for, base);
    list_each (relation, &mod->pack->manifest->relations) {
        struct mod *other = find_mod(mods, relation->pack);
        if (!other || other == mod)
            continue;
        if (relation->kind == RELATION_LOADS_BEFORE)
            list_add(&other->waits_for, mod);
        else
            list_add(&mod->waits_for, other);
    }
}

static void add_chosen_order(const mod_list *mods, const string_list *names)
{
    struct mod *previous = NULL;
    list_each (name, names) {
        list_each (mod, mods) {
            if (mod == previous || !pack_goes_by(mod->pack, *name))
                continue;
            if (previous)
                list_add(&mod->waits_for, previous);
            previous = mod;
        }
    }
}

static struct mod *first_blocker(const struct mod *mod)
{
    list_each (other, &mod->waits_for)
        if (!(*other)->is_placed)
            return *other;
    return NULL;
}

/* Each mod left has a blocker, so following them ends in a cycle. Returns its first mod. */
static struct mod *report_cycle(struct scanner *scanner, const mod_list *mods)
{
    struct mod *mod = NULL;
    list_each (candidate, mods) {
        candidate->is_on_path = false;
        mod = mod || candidate->is_placed ? mod : candidate;
    }
    for (; mod && !mod->is_on_path; mod = first_blocker(mod))
        mod->is_on_path = true;
    if (!mod)
        return NULL;
    struct mod *first = mod;
    for (struct mod *member = first_blocker(mod); member != mod; member = first_blocker(member))
        first = member < first ? member : first;

    struct buffer chain = { 0 };
    const char *name = first->pack->chosen_name;
    for (mod = first_blocker(first); mod != first; mod = first_blocker(mod))
        buffer_format(&chain, "\"%s\", which loads after ", mod->pack->chosen_name);
    list_add(
        &scanner->edits->problems,
        problem_new(PROBLEM_PACK_ORDER, (struct place){ name, first->pack->manifest->file, { 0 } },
                    "the mods' order is a cycle: \"%s\" loads after %s\"%s\"; it is loaded first",
                    name, buffer_string(&chain), name));
    buffer_clear(&chain);
    return first;
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE(*(struct mod *const *)a, *(struct mod *const *)b);
}

/* Returns the next wave. */
static mod_view place_wave(mod_view *wave, pack_list *ordered)
{
    mod_view next = { 0 };
    list_sort(wave, compare_addresses);
    list_each (mod, wave) {
        (*mod)->is_placed = true;
        list_add(ordered, (*mod)->pack);
        list_each (other, &(*mod)->awaited_by)
            if (++(*other)->waits_over == (*other)->waits_for.count && !(*other)->is_placed)
                list_add(&next, *other);
    }
    list_clear(wave);
    return next;
}

static void place_mods(struct scanner *scanner, const mod_list *mods, pack_list *ordered)
{
    mod_view wave = { 0 };
    list_each (mod, mods) {
        list_each (other, &mod->waits_for)
            list_add(&(*other)->awaited_by, mod);
        if (!mod->waits_for.count)
            list_add(&wave, mod);
    }
    for (struct mod *forced = NULL; wave.count || (forced = report_cycle(scanner, mods));) {
        if (!wave.count)
            list_add(&wave, forced);
        wave = place_wave(&wave, ordered);
    }
    list_each (mod, mods)
        list_clear(&mod->awaited_by);
}

/* The first pack that is known by each name. */
static struct table index_present(const pack_list *found)
{
    struct table present = { 0 };
    list_each (pack, found) {
        const char *known_as =
            pack_is_code_only(*pack) ? (*pack)->manifest->name : (*pack)->chosen_name;
        if (known_as && !table_find(&present, text_of(known_as)))
            table_set_pointer(&present, text_of(known_as), *pack);
    }
    return present;
}

static bool is_provided(const struct pack_settings *settings, const char *name)
{
    list_each (pattern, &settings->provided)
        if (glob_match(text_of(*pattern), text_of(name)))
            return true;
    return false;
}

static bool comes_before(const pack_list *ordered, const struct pack *a, const struct pack *b)
{
    list_each (pack, ordered)
        if (*pack == a || *pack == b)
            return *pack == a;
    return false;
}

static struct problem *check_present(const pack_list *ordered, const struct pack *pack,
                                     const struct relation *relation, const struct pack *other,
                                     struct place place)
{
    bool loads_before = relation->kind == RELATION_LOADS_BEFORE;
    struct version version;
    const char *has = other->manifest ? other->manifest->version : NULL;
    if (!loads_before && has && version_parse(text_of(has), &version) &&
        version_in_range(&version, text_of(relation->range)) == RANGE_EXCLUDES)
        return problem_new(PROBLEM_PACK_VERSION, place,
                           "needs version %s of \"%s\", but %s is installed", relation->range,
                           relation->pack, has);
    bool is_listed_order = !pack->mods_folder || !other->mods_folder;
    if (other == pack || !other->chosen_name || !is_listed_order ||
        comes_before(ordered, pack, other) == loads_before)
        return NULL;
    struct problem *problem = problem_new(
        PROBLEM_PACK_ORDER, place, "asks to load %s \"%s\", but is listed or added %s it",
        loads_before ? "before" : "after", relation->pack, loads_before ? "after" : "before");
    problem->severity = SEVERITY_WARNING;
    return problem;
}

static void check_relations(struct scanner *scanner, const struct table *present,
                            const pack_list *ordered, const struct pack *pack)
{
    list_each (relation, &pack->manifest->relations) {
        struct place place = { pack->chosen_name, pack->manifest->file, relation->position };
        const struct pack *other = table_get_pointer(present, text_of(relation->pack));
        struct problem *problem =
            other ? check_present(ordered, pack, relation, other, place) : NULL;
        if (!other && relation->kind == RELATION_REQUIRES &&
            !is_provided(scanner->request->settings, relation->pack)) {
            problem = problem_new(PROBLEM_PACK_MISSING, place,
                                  "needs the pack \"%s\", which is not loaded", relation->pack);
            problem->wanted = xstrdup(relation->pack);
            if (scanner->request->rules->partial)
                problem_excuse(problem);
        }
        if (problem)
            list_add(&scanner->edits->problems, problem);
    }
}

void order_packs(struct scanner *scanner, const pack_list *found, pack_list *ordered)
{
    mod_list mods = { 0 };
    list_each (pack, found) {
        if ((*pack)->chosen_name && (*pack)->mods_folder && (*pack)->manifest)
            list_add(&mods, (struct mod){ .pack = *pack });
        else if ((*pack)->chosen_name && !(*pack)->is_added)
            list_add(ordered, *pack);
    }
    list_sort(&mods, compare_mods);
    struct mod *base = find_mod(&mods, scanner->request->settings->base_pack);
    list_each (mod, &mods)
        add_edges(&mods, mod, base);
    add_chosen_order(&mods, &scanner->request->settings->mod_order);
    place_mods(scanner, &mods, ordered);
    list_each (pack, found)
        if ((*pack)->chosen_name && (*pack)->is_added)
            list_add(ordered, *pack);
    list_each (mod, &mods)
        list_clear(&mod->waits_for);
    list_clear(&mods);

    struct table present = index_present(found);
    list_each (pack, ordered)
        if ((*pack)->manifest)
            check_relations(scanner, &present, ordered, *pack);
    table_clear(&present);
}
