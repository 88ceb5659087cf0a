#include "packs/scanner.h"

#include "codecs/base/parallel.h"
#include "packs/disk/watcher.h"
#include "packs/strays.h"

#include <errno.h>

enum {
    FILES_PER_BATCH = 64
};

/* The path below Common/, and each other that it stands for. */
static void list_common(string_list *paths, const struct ruleset *rules, struct text path)
{
    text_cut(&path, '/');
    list_add(paths, text_copy(path));
    list_each (alias, &rules->file_aliases)
        if (text_ends_with(path, text_of(alias->ending)))
            list_add(paths, xformat("%.*s%s", (int)(path.length - strlen(alias->ending)), path.data,
                                    alias->stands_for));
}

void scanner_forget(struct scanner *scanner, struct pack *pack, const struct node *node,
                    struct text path)
{
    if (!node)
        return;
    pack_set_notice(pack, path, NULL);
    if (node->source)
        list_add(&scanner->edits->retired, shared_ref(node->source));
    if (node->kind == NODE_COMMON)
        list_common(&scanner->edits->files_removed,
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

struct node *scanner_skip(struct scanner *scanner, const struct found_file *found,
                          enum problem_code code, const char *message)
{
    struct node *node = replace_node(scanner, found, NODE_SKIPPED);
    char *file = pack_show(found->pack, found->entry ? text_of(found->entry->name) : found->path);
    struct place place = { .pack = found->pack->name->data, .file = file };
    pack_set_notice(found->pack, found->path, problem_new(code, place, "%s", message));
    free(file);
    return node;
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
    node->stamp = found->entry ? found->stamp : node->stamp;
    list_add(&scanner->readings,
             (struct reading){ shared_ref(node), was_source ? shared_ref(old->source) : NULL,
                               claim.type, text_copy(found->path), key.length, found->entry,
                               claim.kind });
    return node;
}

static struct node *take_stray(struct scanner *scanner, const struct found_file *found,
                               struct stray stray)
{
    struct node *node =
        scanner_skip(scanner, found, stray.code, stray.message ? stray.message : "");
    struct notice *notice = table_find(&found->pack->notices, found->path);
    notice->problem->severity = stray.code == PROBLEM_PATCH ? SEVERITY_WARNING : SEVERITY_NOTE;
    if (!stray.message)
        notice->folder = text_copy(stray_folder(scanner->request->rules, found->path));
    return node;
}

static struct node *take_common(struct scanner *scanner, const struct found_file *found)
{
    struct pack *pack = found->pack;
    const struct node *old = found->old;
    bool was_there = old && old->kind == NODE_COMMON && !pack->former_rules;
    if (was_there && stamps_equal(old->stamp, found->stamp))
        return shared_ref(old);
    list_common(was_there ? &scanner->edits->files_changed : &scanner->edits->files_added,
                pack->rules, found->path);
    struct text root = text_cut(&(struct text){ found->path.data, found->path.length }, '/');
    if (!table_find(&pack->common_roots, root))
        table_add_name(&pack->common_roots, root);
    struct node *node = was_there ? node_new(NODE_COMMON, found->node_name)
                                  : replace_node(scanner, found, NODE_COMMON);
    node->stamp = found->stamp;
    return node;
}

struct node *scanner_take_file(struct scanner *scanner, const struct found_file *found)
{
    struct text name = text_last_step(found->path);
    struct claim claim = zone_claim(found->zone, name);
    if (claim.type)
        return take_source(scanner, found, claim);
    struct stray stray = found->zone->is_server
                             ? stray_describe(scanner->request->rules, found->zone, name)
                             : (struct stray){ 0 };
    if (stray.is_worth_telling)
        return take_stray(scanner, found, stray);
    if (!found->zone->is_common) {
        scanner_forget(scanner, found->pack, found->old, found->path);
        return NULL;
    }
    return take_common(scanner, found);
}

struct problem *file_too_large(struct place place, const struct ruleset *rules)
{
    return problem_new(PROBLEM_LIMIT, place,
                       "the file is larger than %zu bytes (limits.file_bytes)",
                       rules->limits.file_bytes);
}

struct source *decode_within_limit(const struct source_origin *origin, struct text bytes)
{
    if (bytes.length <= origin->rules->limits.file_bytes)
        return source_decode(origin, bytes);
    struct place place = { .pack = origin->pack->data, .file = origin->file };
    return source_new_broken(origin, file_too_large(place, origin->rules));
}

struct read_job {
    const struct scanner *scanner;
    const struct pack *pack;
    const struct folder *root;
};

/* One thread's view of a run of readings, which mostly share a folder. */
struct batch {
    const struct read_job *job;
    struct buffer bytes;
    struct text folder_path;
    struct folder *folder;
};

static int read_from_folder(struct batch *batch, const struct reading *reading)
{
    struct text name = text_last_step(text_of(reading->path));
    struct text folder = text_between(reading->path, name.data);
    if (!batch->folder || !text_equal(folder, batch->folder_path)) {
        folder_close(batch->folder);
        batch->folder_path = folder;
        int failure = folder_open_below(batch->job->root, folder, false, &batch->folder);
        if (failure)
            return failure;
    }
    return folder_read_file(batch->folder, name.data,
                            batch->job->scanner->request->rules->limits.file_bytes, &batch->bytes,
                            &reading->node->stamp);
}

/* NULL for a file that has gone since it was seen. Another hint is then on its way. */
static struct source *load_file(struct batch *batch, const struct reading *reading,
                                const struct source_origin *origin, struct place place)
{
    int failure = read_from_folder(batch, reading);
    if (!failure)
        return source_decode(origin, buffer_text(&batch->bytes));
    if (failure == ENOENT)
        return NULL;
    return source_new_broken(origin, failure == EFBIG ? file_too_large(place, origin->rules)
                                                      : problem_new(PROBLEM_UNREADABLE, place,
                                                                    "cannot read the file: %s",
                                                                    errno_text(failure)));
}

static struct source *load_entry(struct batch *batch, const struct reading *reading,
                                 const struct source_origin *origin, struct place place)
{
    if (reading->entry->size > origin->rules->limits.file_bytes)
        return source_new_broken(origin, file_too_large(place, origin->rules));
    struct error error = { 0 };
    if (archive_read(batch->job->pack->archive, reading->entry, &batch->bytes, &error))
        return source_decode(origin, buffer_text(&batch->bytes));
    struct problem *problem =
        problem_new(PROBLEM_ARCHIVE, place, "cannot unpack the file: %s", error.message);
    error_clear(&error);
    reading->node->stamp = (struct stamp){ 0 };
    return source_new_broken(origin, problem);
}

static void read_one(struct batch *batch, struct reading *reading)
{
    const struct pack *pack = batch->job->pack;
    char *file = pack_show(pack, text_of(reading->entry ? reading->entry->name : reading->path));
    struct source_origin origin = {
        .rules = batch->job->scanner->request->rules,
        .type = reading->type,
        .pack = pack->name,
        .file = file,
        .key = { text_last_step(text_of(reading->path)).data, reading->key_length },
        .kind = reading->kind,
    };
    struct place place = { .pack = pack->name->data, .file = file };
    const struct source *source = reading->entry ? load_entry(batch, reading, &origin, place)
                                                 : load_file(batch, reading, &origin, place);
    if (!source && reading->old && pack->former_rules)
        source = source_new_broken(&origin, problem_new(PROBLEM_UNREADABLE, place,
                                                        "the file went while it was being read"));
    if (!source || (reading->old && source_equal(source, reading->old))) {
        shared_unref(source);
        source = shared_ref(reading->old);
    }
    reading->node->source = source;
    reading->new = source == reading->old ? NULL : shared_ref(source);
    free(file);
}

static void read_batch(void *context, size_t first, size_t end)
{
    struct batch batch = { .job = context };
    const struct scanner *scanner = batch.job->scanner;
    if (scanner->request->cancelled && atomic_load(scanner->request->cancelled))
        return;
    for (size_t i = first; i < end; i++)
        read_one(&batch, &scanner->readings.items[i]);
    if (scanner->request->files_read)
        atomic_fetch_add(scanner->request->files_read, end - first);
    folder_close(batch.folder);
    buffer_clear(&batch.bytes);
}

void scanner_read(struct scanner *scanner, const struct pack *pack, const struct folder *root)
{
    parallel_for_batches(scanner->readings.count, FILES_PER_BATCH, read_batch,
                         &(struct read_job){ scanner, pack, root });
    list_each (reading, &scanner->readings) {
        if (reading->new && reading->old)
            list_add(&scanner->edits->retired, shared_ref(reading->old));
        if (reading->new)
            list_add(&scanner->edits->added, reading->new);
        shared_unref(reading->old);
        shared_unref(reading->node);
        free(reading->path);
    }
    list_clear(&scanner->readings);
}

bool scanner_comes_back(struct scanner *scanner, const struct folder *folder, const char *name)
{
    return file_comes_back(folder, name, scanner->request->settings->removal_grace_ms,
                           &scanner->grace_budget_ms);
}
