#include "packs/scan.h"

#include "packs/disk/watcher.h"
#include "packs/scan_steps.h"
#include "packs/strays.h"

/* However much has gone, one scan waits for no more than this many periods of grace. */
enum {
    GRACE_PERIODS = 5
};

static void inventory_clear(void *object)
{
    struct inventory *inventory = object;
    table_clear(&inventory->packs);
    shared_list_clear(&inventory->builtins);
    shared_list_clear(&inventory->memory);
    shared_unref(inventory->rules);
}

static void scan_builtins(struct scanner *scanner, struct inventory *inventory)
{
    const struct inventory *previous = scanner->request->previous;
    bool has_same_rules = previous && previous->rules == inventory->rules;
    for (size_t i = 0; previous && i < previous->builtins.count; i++)
        list_add(has_same_rules ? &inventory->builtins : &scanner->edits->retired,
                 shared_ref(previous->builtins.items[i]));
    if (has_same_rules)
        return;
    sources_add_builtins(&inventory->builtins, inventory->rules);
    list_each (source, &inventory->builtins)
        list_add(&scanner->edits->added, shared_ref(*source));
}

static void unload(struct scanner *scanner, struct pack *pack)
{
    scanner_forget(scanner, pack, pack->root, TEXT(""));
    table_clear(&pack->notices);
    shared_unref(pack->root);
    shared_unref(pack->name);
    shared_unref(pack->rules);
    pack->root = NULL;
    pack->name = NULL;
    pack->rules = NULL;
}

/* Each source carries its pack's name and was split by the rules, so a change of either means
 * reading afresh. The tree stays meanwhile, so that a file which an editor is just saving is still
 * waited for. */
static void renew_identity(struct scanner *scanner, struct pack *pack)
{
    const struct ruleset *rules = scanner->request->rules;
    if (pack->rules == rules && text_equal(blob_text(pack->name), text_of(pack->chosen_name)))
        return;
    pack->former_rules = pack->rules;
    pack->rules = shared_ref(rules);
    shared_unref(pack->name);
    pack->name = blob_new(text_of(pack->chosen_name));
}

static void unload_departed(struct scanner *scanner, const struct inventory *inventory)
{
    if (!scanner->request->previous)
        return;
    table_each (const struct pack, old, &scanner->request->previous->packs) {
        if (table_find_like(&inventory->packs, &old->item))
            continue;
        struct pack *copy = pack_new(pack_path(old), old);
        unload(scanner, copy);
        shared_unref(copy);
    }
}

/* One that cannot be read cannot be read again under a new name. */
static bool must_unload(const struct pack *pack)
{
    return !pack->chosen_name ||
           (pack->is_unreadable && !text_equal(blob_text(pack->name), text_of(pack->chosen_name)));
}

/* No watcher sees a buffer come, change or go, so the path of each counts as hinted. */
static void walk_where_hinted(struct scanner *scanner, struct pack *pack)
{
    const struct hint *hint = table_find_like(scanner->request->hints, &pack->item);
    struct table buffered = { 0 };
    overlay_add_to_hints(pack->overlay, pack->item.name, &buffered);
    overlay_add_to_hints(pack->former_overlay, pack->item.name, &buffered);
    struct hint *both = table_find_like(&buffered, &pack->item);
    if (both && hint)
        hint_merge(both, hint);
    if (both || hint)
        walk_folder_pack(scanner, pack, both ? both : hint);
    table_clear(&buffered);
}

static void update_content(struct scanner *scanner, struct pack *pack)
{
    if (pack->is_unreadable)
        return;
    renew_identity(scanner, pack);
    if (pack->is_archive && (!pack->root || pack->former_rules) && !pack->archive)
        pack_reopen(scanner, pack);
    if (pack->is_unreadable)
        return;
    if (pack->is_archive) {
        if (pack->archive)
            walk_archive_pack(scanner, pack);
        return;
    }
    if (!scanner->request->hints || !pack->root || pack->is_replaced || pack->former_rules)
        walk_folder_pack(scanner, pack, NULL);
    else
        walk_where_hinted(scanner, pack);
}

static bool holds_file(const struct node *node)
{
    table_each (const struct node, child, &node->children)
        if (holds_file(child))
            return true;
    return node->source || node->document || node->kind == NODE_COMMON;
}

static bool keeps_unread_part(const struct pack *pack)
{
    table_each (const struct notice, notice, &pack->notices) {
        const struct node *node = notice->problem->code == PROBLEM_UNREADABLE
                                      ? pack_find_node(pack, notice->item.name)
                                      : NULL;
        if (node && holds_file(node))
            return true;
    }
    return false;
}

static void read_from_nothing(struct scanner *scanner, struct pack *pack)
{
    unload(scanner, pack);
    shared_unref(pack->former_rules);
    pack->former_rules = NULL;
    update_content(scanner, pack);
}

static void describe(struct pack_order *order, const struct pack *pack,
                     const struct pack_overrides *lasting, const problem_list *problems)
{
    struct pack_info *info = pack_order_add(order, pack->chosen_name, pack_path(pack));
    info->version = pack->manifest ? xstrdup(pack->manifest->version) : NULL;
    info->manifest = pack->manifest ? shared_ref(pack->manifest->document.json) : NULL;
    info->has_manifest = pack->has_manifest_file;
    info->is_transient =
        pack->is_added && !(lasting && string_list_has(&lasting->added, info->path));
    info->is_mod = pack->mods_folder != NULL;
    info->is_archive = pack->is_archive;
    info->is_writable = pack->is_writable;
    info->is_stale = pack->is_unreadable || keeps_unread_part(pack);
    list_each (problem, problems)
        if (((*problem)->code == PROBLEM_PACK_MISSING ||
             (*problem)->code == PROBLEM_PACK_VERSION) &&
            text_equal(text_of((*problem)->pack), info->item.name))
            info->lacks_dependency = true;
}

/* A probe runs before the pack has a name, and its findings outlive the name. */
static void report_probe(struct edits *edits, const struct pack *pack)
{
    list_each (found, &pack->probe_problems) {
        struct place place = { pack->chosen_name, (*found)->file, (*found)->position };
        struct problem *problem =
            problem_new((*found)->code, place, "%s%s", (*found)->message,
                        pack->is_unreadable && pack->chosen_name ? STILL_SERVED : "");
        problem->field = xstrdup((*found)->field);
        list_add(&edits->problems, problem);
    }
}

static void finish_pack(struct edits *edits, struct pack *pack)
{
    report_probe(edits, pack);
    strays_report(pack, &edits->problems);
    shared_unref(pack->former_rules);
    pack->former_rules = NULL;
    shared_unref(pack->former_overlay);
    pack->former_overlay = NULL;
    archive_close(pack->archive);
    pack->archive = NULL;
}

struct inventory *scan_packs(const struct scan_request *request, struct edits *edits)
{
    struct scanner scanner = { .request = request,
                               .edits = edits,
                               .grace_budget_ms =
                                   GRACE_PERIODS * request->settings->removal_grace_ms };
    struct inventory *inventory = shared_new(sizeof *inventory, inventory_clear);
    inventory->rules = shared_ref(request->rules);
    struct pack_order *order = pack_order_new();
    shared_unref(edits->packs);
    edits->packs = order;
    shared_list_clear(&edits->problems);
    scan_builtins(&scanner, inventory);
    if (request->previous)
        memory_packs_carry(&inventory->memory, &request->previous->memory, request->rules, edits);

    pack_list found = { 0 };
    pack_list ordered = { 0 };
    buffers_locate(request->buffers, &scanner.buffers);
    discover_packs(&scanner, inventory, &found);
    watcher_drop_unfollowed(request->watcher);
    choose_packs(&scanner, &found);
    order_packs(&scanner, &found, &ordered);

    unload_departed(&scanner, inventory);
    list_each (pack, &found)
        if (must_unload(*pack))
            unload(&scanner, *pack);
    list_each (pack, &ordered) {
        update_content(&scanner, *pack);
        /* Old sources that a failed reading leaves behind must not outlive their pack's name. */
        if ((*pack)->former_rules && pack_has_unread_part(*pack))
            read_from_nothing(&scanner, *pack);
        describe(order, *pack, request->lasting, &edits->problems);
    }
    string_list_append(&order->also_present, &request->settings->provided);
    list_each (pack, &found) {
        if ((*pack)->is_plugin && (*pack)->manifest->name)
            list_add(&order->also_present, xstrdup((*pack)->manifest->name));
        if ((*pack)->manifest && ((*pack)->is_plugin || (*pack)->chosen_name))
            list_each (alias, &(*pack)->manifest->aliases)
                list_add(&order->also_present, xstrdup(alias->name));
        finish_pack(edits, *pack);
    }
    list_sort(&edits->problems, problem_compare_listed);
    located_buffers_clear(&scanner.buffers);
    list_clear(&found);
    list_clear(&ordered);
    return inventory;
}
