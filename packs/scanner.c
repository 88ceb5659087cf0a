#include "packs/scanner.h"

#include "packs/disk/watcher.h"
#include "packs/strays.h"

void scanner_forget(struct scanner *scanner, struct pack *pack, const struct node *node,
                    struct text path)
{
    if (!node)
        return;
    pack_set_notice(pack, path, NULL);
    if (node->source)
        list_add(&scanner->edits->retired, shared_ref(node->source));
    if (node->document)
        list_add(&scanner->edits->documents_retired, shared_ref(node->document));
    if (node->kind == NODE_COMMON)
        list_common_paths(&scanner->edits->files_removed,
                          pack->former_rules ? pack->former_rules : pack->rules, path);
    if (node->kind != NODE_FOLDER)
        return;
    watcher_leave_folder(scanner->request->watcher, pack_path(pack), path);
    struct buffer inner = { 0 };
    table_each (const struct node, child, &node->children) {
        inner.length = 0;
        buffer_add(&inner, path);
        if (path.length)
            buffer_add_char(&inner, '/');
        buffer_add(&inner, child->item.name);
        scanner_forget(scanner, pack, child, buffer_text(&inner));
    }
    buffer_clear(&inner);
}

static struct node *replace_node(struct scanner *scanner, const struct found_file *found,
                                 enum node_kind kind)
{
    scanner_forget(scanner, found->pack, found->old, found->path);
    return node_new(kind, found->node_name);
}

static void set_notice(const struct found_file *found, enum problem_code code, const char *message)
{
    char *file = pack_show(found->pack, found->entry ? text_of(found->entry->name) : found->path);
    struct place place = { .pack = found->pack->name->data, .file = file };
    pack_set_notice(found->pack, found->path, problem_new(code, place, "%s", message));
    free(file);
}

struct node *scanner_skip(struct scanner *scanner, const struct found_file *found,
                          enum problem_code code, const char *message)
{
    struct node *node = replace_node(scanner, found, NODE_SKIPPED);
    set_notice(found, code, message);
    return node;
}

/* Gives a new node its document. */
static struct node *with_document(struct scanner *scanner, const struct found_file *found,
                                  struct node *node)
{
    const struct ruleset *rules = scanner->request->rules;
    node->stamp = found->stamp;
    if (!ruleset_keeps_documents(rules) && !scanner->request->is_recorded)
        return node;
    char *file = pack_show(found->pack, found->entry ? text_of(found->entry->name) : found->path);
    struct document *document =
        document_new(found->pack->name, file, found->path, document_kind_of(rules, found->path));
    free(file);
    node->document = document;
    if (found->old && found->old->document && !stamps_differ(found->old->stamp, found->stamp))
        scanner->edits->documents_read_again++;
    list_add(&scanner->edits->documents_added, shared_ref(document));
    if (document_appetite(rules, document) != READS_NOTHING)
        list_add(&scanner->readings, (struct reading){ .node = shared_ref(node),
                                                       .document = document,
                                                       .path = text_copy(found->path),
                                                       .entry = found->entry,
                                                       .text = found->text });
    return node;
}

/* Outside Common/, a document that is not read has no stamp, and never changes. */
static struct node *take_document(struct scanner *scanner, const struct found_file *found,
                                  enum node_kind kind)
{
    const struct node *old = found->old;
    if (old && old->kind == kind && old->document && !found->pack->former_rules &&
        (document_appetite(found->pack->rules, old->document) == READS_NOTHING ||
         stamps_equal(old->stamp, found->stamp)))
        return shared_ref(old);
    return with_document(scanner, found, replace_node(scanner, found, kind));
}

static struct node *take_source(struct scanner *scanner, const struct found_file *found,
                                struct claim claim)
{
    struct text key = claim.key;
    if (text_valid_utf8(key) < key.length)
        return scanner_skip(scanner, found, PROBLEM_ENCODING,
                            "the file's name is not UTF-8, so it cannot be a key; rename it");
    if (key.length > scanner->request->rules->limits.key_bytes)
        return scanner_skip(scanner, found, PROBLEM_LIMIT,
                            "the file's name is too long for a key (limits.key_bytes)");
    const struct node *old = found->old;
    bool was_source = old && old->kind == NODE_SOURCE;
    if (was_source && !found->pack->former_rules && stamps_equal(old->stamp, found->stamp))
        return shared_ref(old);
    struct node *node = was_source ? node_new(NODE_SOURCE, found->node_name)
                                   : replace_node(scanner, found, NODE_SOURCE);
    /* A file on disk gets its stamp as it is read. */
    if (found->entry || found->text)
        node->stamp = found->stamp;
    list_add(&scanner->readings,
             (struct reading){ .node = shared_ref(node),
                               .old = was_source ? shared_ref(old->source) : NULL,
                               .type = claim.type,
                               .path = text_copy(found->path),
                               .key_length = key.length,
                               .entry = found->entry,
                               .text = found->text,
                               .kind = claim.kind });
    return node;
}

void scanner_note_stray(const struct found_file *found, struct stray stray)
{
    set_notice(found, stray.code, stray.message ? stray.message : "");
    struct notice *notice = table_find(&found->pack->notices, found->path);
    notice->problem->severity = stray.code == PROBLEM_PATCH ? SEVERITY_WARNING : SEVERITY_NOTE;
    if (!stray.message)
        notice->folder = text_copy(stray_folder(found->pack->rules, found->path));
}

static struct node *take_stray(struct scanner *scanner, const struct found_file *found,
                               struct stray stray)
{
    struct node *node = take_document(scanner, found, NODE_SKIPPED);
    scanner_note_stray(found, stray);
    return node;
}

static struct node *take_common(struct scanner *scanner, const struct found_file *found)
{
    struct pack *pack = found->pack;
    const struct node *old = found->old;
    bool was_there = old && old->kind == NODE_COMMON && !pack->former_rules;
    if (was_there && stamps_equal(old->stamp, found->stamp))
        return shared_ref(old);
    if (was_there && stamps_differ(old->stamp, found->stamp))
        scanner->edits->has_rewritten_file = true;
    list_common_paths(was_there ? &scanner->edits->files_changed : &scanner->edits->files_added,
                      pack->rules, found->path);
    struct text root = text_cut(&(struct text){ found->path.data, found->path.length }, '/');
    if (!table_find(&pack->common_roots, root))
        table_add_name(&pack->common_roots, root);
    if (was_there && old->document)
        list_add(&scanner->edits->documents_retired, shared_ref(old->document));
    return with_document(scanner, found,
                         was_there ? node_new(NODE_COMMON, found->node_name)
                                   : replace_node(scanner, found, NODE_COMMON));
}

struct node *scanner_take_file(struct scanner *scanner, const struct found_file *found)
{
    const struct ruleset *rules = scanner->request->rules;
    const struct zone *zone = found->zone;
    struct text name = text_last_step(found->path);
    struct claim claim = zone_claim(zone, name);
    if (claim.type)
        return take_source(scanner, found, claim);
    if (zone->is_common)
        return take_common(scanner, found);
    if (rules->patch_rules == PATCH_RULES_MODS && name.length == found->path.length &&
        name_is_patch_setting(name))
        return take_document(scanner, found, NODE_DOCUMENT);
    enum document_kind kind =
        zone->holds_documents ? document_kind_of(rules, found->path) : DOCUMENT_OTHER;
    bool is_foreign = kind == DOCUMENT_OTHER || kind == DOCUMENT_PLUGIN;
    struct stray stray =
        zone->is_server && is_foreign ? stray_describe(rules, zone, name) : (struct stray){ 0 };
    if (stray.is_worth_telling)
        return take_stray(scanner, found, stray);
    /* In a store's folder, other files are mostly an editor's drafts. */
    if (zone->holds_documents && (!is_foreign || !zone->stores.count))
        return take_document(scanner, found, NODE_DOCUMENT);
    scanner_forget(scanner, found->pack, found->old, found->path);
    return NULL;
}

bool scanner_comes_back(struct scanner *scanner, const struct folder *folder, const char *name)
{
    return file_comes_back(folder, name, scanner->request->settings->removal_grace_ms,
                           &scanner->grace_budget_ms);
}
