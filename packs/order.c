/* The order of packs. Listed packs come first, as listed. Mods follow in waves, as in the game: all
 * that wait for nothing, sorted by name, then all that waited only for those, and so on. Then come
 * the packs that are listed with `after_mods`, and last those that plugins added.
 *
 * With A needing B, and C free, the order is B, C, A. */
#include "packs/scan_steps.h"

#include "codecs/base/glob.h"
#include "codecs/base/suggest.h"
#include "codecs/model/version.h"

/* Each hint looks at every mod. */
enum {
    MAX_RELATIONS_WITH_HINTS = 100
};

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

static void add_edges(const mod_list *mods, const struct table *present, struct mod *mod,
                      struct mod *base)
{
    if (base && base != mod)
        list_add(&mod->waits_for, base);
    list_each (relation, &mod->pack->manifest->relations) {
        const struct pack *host = table_get_pointer(present, text_of(relation->pack));
        struct mod *other = find_mod(mods, relation->pack);
        if (!other && host)
            other = find_mod(mods, host->chosen_name);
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

/* Returns the next wave. */
static mod_view place_wave(mod_view *wave, pack_list *ordered)
{
    mod_view next = { 0 };
    list_sort(wave, compare_pointers);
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

/* NULL if it is not loaded. */
static const char *known_name(const struct pack *pack)
{
    return pack->is_plugin && pack->manifest ? pack->manifest->name : pack->chosen_name;
}

static void add_present(struct table *present, const char *name, struct pack *pack)
{
    if (name && !table_find(present, text_of(name)))
        table_set_pointer(present, text_of(name), pack);
}

/* The first pack that is known by each name. An alias never hides a pack's own name. */
static struct table index_present(const pack_list *found)
{
    struct table present = { 0 };
    list_each (pack, found)
        add_present(&present, known_name(*pack), *pack);
    list_each (pack, found)
        if ((*pack)->manifest && ((*pack)->is_plugin || (*pack)->chosen_name))
            list_each (alias, &(*pack)->manifest->aliases)
                add_present(&present, alias->name, *pack);
    return present;
}

static const char *version_under_name(const struct pack *pack, const char *name)
{
    if (!pack->manifest)
        return NULL;
    list_each (alias, &pack->manifest->aliases)
        if (alias->version && strcmp(alias->name, name) == 0)
            return alias->version;
    return pack->manifest->version;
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
    const char *has = version_under_name(other, relation->pack);
    if (!loads_before && has && version_parse(text_of(has), &version) &&
        version_in_range(&version, text_of(relation->range)) == RANGE_EXCLUDES)
        return problem_new(PROBLEM_PACK_VERSION, place,
                           "needs version %s of \"%s\", but %s is installed", relation->range,
                           relation->pack, has);
    bool is_listed_order = !pack->mods_folder || !other->mods_folder;
    if (other == pack || !pack->chosen_name || !other->chosen_name || !is_listed_order ||
        comes_before(ordered, pack, other) == loads_before)
        return NULL;
    struct problem *problem = problem_new(
        PROBLEM_PACK_ORDER, place, "asks to load %s \"%s\", but is listed or added %s it",
        loads_before ? "before" : "after", relation->pack, loads_before ? "after" : "before");
    problem->severity = SEVERITY_WARNING;
    return problem;
}

static const char *find_nearest(const struct table *present, const struct pack *pack,
                                const char *name)
{
    struct suggestion nearest = { .wanted = text_of(name), .except = pack->manifest->name };
    table_each (const struct item, other, present)
        suggestion_offer(&nearest, other->name.data);
    return nearest.best;
}

static struct problem *describe_missing(const struct ruleset *rules, const struct table *present,
                                        const struct pack *pack, const struct relation *relation,
                                        struct place place)
{
    bool is_shown = rules->partial && rules->game_checks;
    struct problem *problem = problem_new(
        PROBLEM_PACK_MISSING, place, "needs the pack \"%s\", which is not loaded%s", relation->pack,
        is_shown ? ", so what this mod takes from it is not checked" : "");
    problem->wanted = xstrdup(relation->pack);
    if (rules->game_checks && pack->manifest->relations.count <= MAX_RELATIONS_WITH_HINTS)
        problem->suggestion = xstrdup(find_nearest(present, pack, relation->pack));
    if (is_shown)
        problem->severity = SEVERITY_WARNING;
    else if (rules->partial)
        problem_excuse(problem);
    return problem;
}

/* Nothing else would tell of a misspelt name that is not required. */
static struct problem *check_absent_optional(const struct table *present, const struct pack *pack,
                                             const struct relation *relation, struct place place)
{
    const char *near = pack->manifest->relations.count <= MAX_RELATIONS_WITH_HINTS
                           ? find_nearest(present, pack, relation->pack)
                           : NULL;
    if (!near || !text_is(text_of(near), relation->pack))
        return NULL;
    struct problem *problem =
        problem_new(PROBLEM_LETTER_CASE, place,
                    "\"%s\" orders nothing, because names of mods match in exact case; write "
                    "\"%s\"",
                    relation->pack, near);
    problem_respell(problem, text_of(relation->pack), near);
    return problem;
}

static void check_relations(struct scanner *scanner, const struct table *present,
                            const pack_list *ordered, const struct pack *pack)
{
    const struct ruleset *rules = scanner->request->rules;
    list_each (relation, &pack->manifest->relations) {
        struct place place = { known_name(pack), pack->manifest->file, relation->position };
        const struct pack *other = table_get_pointer(present, text_of(relation->pack));
        struct problem *problem = NULL;
        if (other)
            problem = check_present(ordered, pack, relation, other, place);
        else if (is_provided(scanner->request->settings, relation->pack))
            continue;
        else if (relation->kind == RELATION_REQUIRES)
            problem = describe_missing(rules, present, pack, relation, place);
        else if (rules->game_checks)
            problem = check_absent_optional(present, pack, relation, place);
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
        else if ((*pack)->chosen_name && !(*pack)->is_added && !(*pack)->is_after_mods)
            list_add(ordered, *pack);
    }
    list_sort(&mods, compare_mods);
    struct mod *base = find_mod(&mods, scanner->request->settings->base_pack);
    struct table present = index_present(found);
    list_each (mod, &mods)
        add_edges(&mods, &present, mod, base);
    add_chosen_order(&mods, &scanner->request->settings->mod_order);
    place_mods(scanner, &mods, ordered);
    list_each (pack, found)
        if ((*pack)->chosen_name && (*pack)->is_after_mods && !(*pack)->is_added)
            list_add(ordered, *pack);
    list_each (pack, found)
        if ((*pack)->chosen_name && (*pack)->is_added)
            list_add(ordered, *pack);
    list_each (mod, &mods)
        list_clear(&mod->waits_for);
    list_clear(&mods);

    list_each (pack, found)
        if ((*pack)->manifest &&
            ((*pack)->chosen_name || ((*pack)->is_plugin && scanner->request->rules->game_checks)))
            check_relations(scanner, &present, ordered, *pack);
    table_clear(&present);
}
