#include "packs/recall.h"

#include "packs/scanner.h"

/* Of a pack that is gone. Borrowed, or NULL. */
static const char *find_unreadable_mods_folder(const struct pack_settings *settings,
                                               const struct edits *edits, const char *path)
{
    struct text folder = text_folder(text_of(path));
    folder.length -= folder.length > 0;
    list_each (problem, &edits->problems)
        if ((*problem)->code == PROBLEM_UNREADABLE &&
            text_equal(text_of((*problem)->file), folder) &&
            string_list_has(&settings->mods, (*problem)->file))
            return (*problem)->file;
    return NULL;
}

static bool is_in_trouble(const struct pack *pack)
{
    return pack_has_unread_part(pack) || (pack->has_manifest_file && !pack->manifest);
}

static const struct manifest *recall_manifest(const struct pack *pack, const struct blob *json)
{
    problem_list problems = { 0 };
    char *file = pack_show(pack, TEXT(MANIFEST_NAME));
    const struct manifest *manifest =
        json ? manifest_decode(blob_text(json), ruleset_dialect(pack->rules), file, &problems)
             : NULL;
    shared_list_clear(&problems);
    free(file);
    return manifest;
}

static struct pack *recall_pack(const struct pack_info *info, const char *mods_folder,
                                const struct ruleset *rules)
{
    struct pack *pack = pack_new(info->path, NULL);
    pack->mods_folder = xstrdup(mods_folder);
    pack->is_archive = info->is_archive;
    pack->has_manifest_file = info->has_manifest;
    pack->name = blob_new(info->item.name);
    pack->rules = shared_ref(rules);
    pack->manifest = recall_manifest(pack, info->manifest);
    pack->root = node_new(NODE_FOLDER, TEXT(""));
    return pack;
}

static bool is_from_probe(const struct problem *problem)
{
    return text_ends_with(text_of(problem->message), TEXT(STILL_SERVED)) ||
           ((problem->code == PROBLEM_SYNTAX || problem->code == PROBLEM_MANIFEST) &&
            text_is(text_last_step(text_of(problem->file)), MANIFEST_NAME));
}

static struct problem *as_probed(const struct problem *old)
{
    struct text message = text_of(old->message);
    message.length -= text_ends_with(message, TEXT(STILL_SERVED)) ? strlen(STILL_SERVED) : 0;
    struct problem *problem =
        problem_new(old->code, (struct place){ NULL, old->file, old->position }, "%.*s",
                    (int)message.length, message.data);
    problem->field = xstrdup(old->field);
    return problem;
}

/* A pack in a mods folder that cannot be read is not probed again, and keeps what was found. */
static void recall_findings(struct pack *pack, const problem_list *former)
{
    list_each (slot, former) {
        const struct problem *old = *slot;
        if (!text_equal(text_of(old->pack), blob_text(pack->name)))
            continue;
        if (old->only_reports && old->code != PROBLEM_PACK_DUPLICATE &&
            old->code != PROBLEM_WRONG_FOLDER)
            list_add(&pack->findings, shared_ref(old));
        else if (is_from_probe(old))
            list_add(&pack->probe_problems, as_probed(old));
    }
}

/* With no stamp, so that it is read again once it can be. NULL where another is in the way. */
static struct node *add_node(struct pack *pack, struct text path, enum node_kind kind)
{
    struct node *folder = pack->root;
    struct text name = pack->is_archive ? path : text_cut(&path, '/');
    for (; !pack->is_archive && path.data; name = text_cut(&path, '/')) {
        struct node *inner = table_find(&folder->children, name);
        folder = inner ? inner : table_adopt(&folder->children, node_new(NODE_FOLDER, name));
        if (folder->kind != NODE_FOLDER)
            return NULL;
    }
    return table_find(&folder->children, name)
               ? NULL
               : table_adopt(&folder->children, node_new(kind, name));
}

static void add_source(struct pack *pack, const struct pack_info *info, const struct source *source,
                       struct edits *edits)
{
    const char *inner =
        source_path(source) ? source_path(source) : pack_inner_path(info, source->file);
    struct node *node = inner ? add_node(pack, text_of(inner), NODE_SOURCE) : NULL;
    if (!node)
        return;
    node->source = shared_ref(source);
    list_add(&edits->added, shared_ref(source));
}

/* Without its notice, the start would differ from the generation that it goes on from. */
static void note_if_stray(struct pack *pack, struct node *node, struct text path)
{
    struct zone zone = { 0 };
    struct text folder = text_folder(path);
    folder.length -= folder.length > 0;
    zone_find(&zone, pack->rules, folder);
    enum document_kind kind = zone.holds_documents ? node->document->kind : DOCUMENT_OTHER;
    struct stray stray = stray_describe(pack->rules, &zone, text_last_step(path));
    if (zone.is_server && (kind == DOCUMENT_OTHER || kind == DOCUMENT_PLUGIN) &&
        stray.is_worth_telling) {
        node->kind = NODE_SKIPPED;
        scanner_note_stray(&(struct found_file){ .pack = pack, .path = path }, stray);
    }
    zone_clear(&zone);
}

static void add_document(struct pack *pack, const struct document *document, struct edits *edits)
{
    struct text path = text_of(document->path);
    struct node *node = add_node(pack, path, path_is_common(path) ? NODE_COMMON : NODE_DOCUMENT);
    if (!node)
        return;
    node->document = shared_ref(document);
    list_add(&edits->documents_added, shared_ref(document));
    list_common_paths(&edits->files_added, pack->rules, path);
    if (node->kind == NODE_COMMON)
        table_add_name(&pack->common_roots, text_cut(&path, '/'));
    else
        note_if_stray(pack, node, path);
}

static void add_content(const struct table *packs, const struct edits *former, struct edits *edits)
{
    list_each (source, &former->added) {
        struct text name = blob_text((*source)->pack);
        struct pack *pack = (*source)->file ? table_get_pointer(packs, name) : NULL;
        if (pack)
            add_source(pack, pack_order_find(former->packs, name), *source, edits);
    }
    list_each (document, &former->documents_added) {
        struct pack *pack = table_get_pointer(packs, blob_text((*document)->pack));
        if (pack)
            add_document(pack, *document, edits);
    }
}

bool inventory_recall(struct inventory *inventory, const struct pack_settings *settings,
                      const struct edits *former, const struct ruleset *rules, struct edits *edits)
{
    struct scanner scanner = { .request = &(struct scan_request){ 0 }, .edits = edits };
    struct table recalled = { 0 };
    list_each (slot, &former->packs->packs) {
        const struct pack_info *info = *slot;
        if (!info->path || inventory->rules->on_error == ON_ERROR_DROP)
            continue;
        struct pack *found = table_find(&inventory->packs, text_of(info->path));
        const char *mods_folder =
            found ? found->mods_folder : find_unreadable_mods_folder(settings, edits, info->path);
        if (found ? !is_in_trouble(found) : !mods_folder)
            continue;
        if (found)
            scanner_forget(&scanner, found, found->root, TEXT(""));
        struct pack *pack = recall_pack(info, mods_folder, rules);
        recall_findings(pack, &former->problems);
        table_set_pointer(&recalled, info->item.name, table_adopt(&inventory->packs, pack));
    }
    bool has_any = recalled.count;
    if (has_any)
        add_content(&recalled, former, edits);
    table_clear(&recalled);
    return has_any;
}
