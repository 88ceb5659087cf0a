#include "packs/homes.h"

#include "codecs/base/suggest.h"

/* From the weakest. */
enum evidence {
    NO_EVIDENCE,
    SHARES_LAST_STEP,
    NAMED_AFTER_STORE,
    NEARLY_ITS_PATH,
    HOLDS_ITS_PATH,
};

struct home {
    const char *name;
    const char *path;
    const char *extension;
};

static struct text singular(struct text word)
{
    word.length -= text_ends_in(word, "s");
    return word;
}

static bool is_same_word(struct text a, struct text b)
{
    a = singular(a);
    b = singular(b);
    for (size_t i = 0; a.length == b.length && i < a.length; i++)
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    return a.length == b.length;
}

/* As many folders from the start of `file` as `path` has. None if it has fewer. */
static struct text leading_folders(struct text file, struct text path)
{
    struct text rest = file;
    for (; path.data && rest.data; text_cut(&path, '/'))
        text_cut(&rest, '/');
    return rest.data ? text_between(file.data, rest.data - 1) : NO_TEXT;
}

/* A plugin's own folder may well have one called Models, so a single step says little. */
static bool holds_path(struct text file, const char *path)
{
    for (struct text rest = file; rest.data;) {
        bool is_doubled = text_is(text_cut(&rest, '/'), "Server");
        if (rest.data && (is_doubled || strchr(path, '/')) &&
            text_is(leading_folders(rest, text_of(path)), path))
            return true;
    }
    return false;
}

static enum evidence weigh(const struct home *home, struct text folder, struct text file)
{
    if (!text_ends_in(file, home->extension))
        return NO_EVIDENCE;
    if (holds_path(file, home->path))
        return HOLDS_ITS_PATH;
    struct suggestion typo = { .wanted = leading_folders(file, text_of(home->path)),
                               .most_edits = strlen(home->path) > 12 ? 2 : 1 };
    if (typo.wanted.data)
        suggestion_offer(&typo, home->path);
    if (typo.best)
        return NEARLY_ITS_PATH;
    struct text last = text_last_step(folder);
    if (is_same_word(last, text_of(home->name)))
        return NAMED_AFTER_STORE;
    return is_same_word(last, text_last_step(text_of(home->path))) ? SHARES_LAST_STEP : NO_EVIDENCE;
}

struct search {
    struct text folder;
    struct text file;
    enum evidence best;
    string_list found;
};

static void offer(struct search *search, const struct home *home)
{
    enum evidence evidence = weigh(home, search->folder, search->file);
    if (evidence == NO_EVIDENCE || evidence < search->best)
        return;
    if (evidence > search->best)
        string_list_clear(&search->found);
    search->best = evidence;
    list_add(&search->found, xstrdup(home->path));
}

string_list homes_find(const struct ruleset *rules, struct text folder, struct text file)
{
    static const struct home roles = { "NPCRole", "NPC/Roles", ".json" };
    struct search search = { .folder = folder, .file = file };
    offer(&search, &roles);
    list_each (type, &rules->load_order) {
        offer(&search, &(struct home){ (*type)->name, (*type)->path, (*type)->extension });
        /* Only particles have an extension that tells their store. */
        if (strcmp((*type)->extension, ".json") != 0 && text_ends_in(file, (*type)->extension) &&
            !search.found.count)
            list_add(&search.found, xstrdup((*type)->path));
    }
    string_list_sort(&search.found);
    return search.found;
}
