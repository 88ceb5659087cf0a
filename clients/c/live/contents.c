#include "clients/c/live/contents.h"

#include <stdlib.h>

enum {
    /* Entries in a leaf. Only the last leaf may have fewer. */
    LEAST_IN_LEAF = 32,
    MOST_IN_LEAF = 128,
};

struct leaf {
    size_t users;
    size_t count;
    struct live_entry *entries[];
};

struct live_slot {
    struct leaf *leaf;
    const char *first_name;
    size_t first_place;
};

/* What is left of a leaf, or of edits. */
struct run {
    struct live_entry *const *entries;
    size_t count;
};

static struct run run_of(const struct leaf *leaf)
{
    return (struct run){ leaf->entries, leaf->count };
}

static struct live_entry *take(struct run *run)
{
    run->count--;
    return *run->entries++;
}

/* Takes the key that comes first off either run, or off both. One of them has entries. */
static void take_first(struct run *a, struct run *b, struct live_entry **of_a,
                       struct live_entry **of_b)
{
    int order = !a->count ? 1 : !b->count ? -1 : live_entry_order(*a->entries, *b->entries);
    *of_a = order <= 0 ? take(a) : NULL;
    *of_b = order >= 0 ? take(b) : NULL;
}

static void add_leaf(struct live_contents *contents, struct leaf *leaf)
{
    leaf->users++;
    contents->slots[contents->leaf_count++] = (struct live_slot){
        .leaf = leaf, .first_name = leaf->entries[0]->name, .first_place = contents->count
    };
    contents->count += leaf->count;
}

/* Moves them all into leaves of even size. */
static bool add_loose(struct live_contents *contents, struct live_entries *loose)
{
    struct run rest = { loose->items, loose->count };
    while (rest.count) {
        size_t count = rest.count / ((rest.count - 1) / MOST_IN_LEAF + 1);
        struct leaf *leaf = malloc(sizeof *leaf + count * sizeof *leaf->entries);
        if (!leaf)
            return false;
        *leaf = (struct leaf){ 0 };
        do
            leaf->entries[leaf->count++] = live_entry_ref(take(&rest));
        while (leaf->count < count);
        add_leaf(contents, leaf);
    }
    live_entries_clear(loose);
    return true;
}

/* Of two equal entries the old one stays, so a store that is read again is held only once. */
static bool merge_runs(struct live_entries *loose, struct run old, struct run edits, bool are_whole)
{
    while (old.count || edits.count) {
        struct live_entry *before;
        struct live_entry *edit;
        take_first(&old, &edits, &before, &edit);
        bool stays = edit ? before && live_entry_equal(before, edit) : !are_whole;
        struct live_entry *after = stays ? before : edit;
        if (after && after->json.data && !live_entries_add(loose, after))
            return false;
    }
    return true;
}

/* Takes those that come before the next leaf. */
static struct run take_edits(struct run *edits, const struct live_contents *old, size_t slot)
{
    struct run taken = { edits->entries, 0 };
    for (; edits->count; take(edits), taken.count++)
        if (slot + 1 < old->leaf_count &&
            strcmp((*edits->entries)->name, old->slots[slot + 1].first_name) >= 0)
            break;
    return taken;
}

bool live_contents_merge(struct live_contents *out, const struct live_contents *old,
                         const struct live_entries *edits, bool are_whole)
{
    struct live_entries loose = { 0 };
    struct run rest = { edits->items, edits->count };
    size_t most_leaves = (old->count + edits->count) / LEAST_IN_LEAF + 1;
    *out = (struct live_contents){ .slots = malloc(most_leaves * sizeof *out->slots) };
    bool ok = out->slots != NULL;
    for (size_t i = 0; ok && i < old->leaf_count; i++) {
        struct leaf *leaf = old->slots[i].leaf;
        struct run own = take_edits(&rest, old, i);
        if (are_whole || own.count || (loose.count && loose.count < LEAST_IN_LEAF))
            ok = merge_runs(&loose, run_of(leaf), own, are_whole);
        else if ((ok = add_loose(out, &loose)))
            add_leaf(out, leaf);
    }
    ok = ok && merge_runs(&loose, (struct run){ 0 }, rest, are_whole) && add_loose(out, &loose);
    live_entries_clear(&loose);
    return ok;
}

void live_contents_clear(struct live_contents *contents)
{
    for (size_t i = 0; i < contents->leaf_count; i++) {
        struct leaf *leaf = contents->slots[i].leaf;
        if (--leaf->users)
            continue;
        for (struct run rest = run_of(leaf); rest.count;)
            live_entry_unref(take(&rest));
        free(leaf);
    }
    free(contents->slots);
    *contents = (struct live_contents){ 0 };
}

/* The last slot that does not begin after what is wanted. There is at least one slot. */
static const struct live_slot *find_slot(const struct live_contents *contents, const char *name,
                                         size_t place)
{
    const struct live_slot *slot = contents->slots;
    for (size_t count = contents->leaf_count; count > 1; count -= count / 2) {
        const struct live_slot *middle = slot + count / 2;
        if (name ? strcmp(middle->first_name, name) <= 0 : middle->first_place <= place)
            slot = middle;
    }
    return slot;
}

static int compare_name(const void *name, const void *entry)
{
    return strcmp(name, (*(struct live_entry *const *)entry)->name);
}

const struct live_entry *live_contents_find(const struct live_contents *contents, const char *name)
{
    if (!contents->count)
        return NULL;
    const struct leaf *leaf = find_slot(contents, name, 0)->leaf;
    struct live_entry *const *found =
        bsearch(name, leaf->entries, leaf->count, sizeof *leaf->entries, compare_name);
    return found ? *found : NULL;
}

const struct live_entry *live_contents_at(const struct live_contents *contents, size_t place)
{
    if (place >= contents->count)
        return NULL;
    const struct live_slot *slot = find_slot(contents, NULL, place);
    return slot->leaf->entries[place - slot->first_place];
}

struct walk {
    const struct live_contents *contents;
    size_t next_slot;
    struct run run;
};

/* Goes on to the next leaf if need be. */
static bool has_more(struct walk *walk)
{
    if (!walk->run.count && walk->next_slot < walk->contents->leaf_count)
        walk->run = run_of(walk->contents->slots[walk->next_slot++].leaf);
    return walk->run.count > 0;
}

static bool note(struct live_difference *out, struct live_entry *before, struct live_entry *after)
{
    if (!before || !after)
        return after ? live_entries_add(&out->added, after)
                     : live_entries_add(&out->removed, before);
    return live_entry_equal(before, after) || live_entries_add(&out->changed, after);
}

bool live_contents_compare(struct live_difference *out, const struct live_contents *old,
                           const struct live_contents *new)
{
    struct walk in_old = { .contents = old };
    struct walk in_new = { .contents = new };
    for (;;) {
        struct live_entry *before;
        struct live_entry *after;
        bool has_old = has_more(&in_old);
        bool has_new = has_more(&in_new);
        if (!has_old && !has_new)
            return true;
        if (has_old && has_new && in_old.run.entries == in_new.run.entries) {
            in_old.run.count = in_new.run.count = 0;
            continue;
        }
        take_first(&in_old.run, &in_new.run, &before, &after);
        if (!note(out, before, after))
            return false;
    }
}

void live_difference_clear(struct live_difference *difference)
{
    live_entries_clear(&difference->added);
    live_entries_clear(&difference->changed);
    live_entries_clear(&difference->removed);
}
