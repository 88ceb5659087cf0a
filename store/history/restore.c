#include "store/history/restorer.h"

#include "codecs/base/parallel.h"
#include "codecs/documents.h"
#include "codecs/json/decode.h"
#include "store/history/describe.h"
#include "store/history/problem_record.h"
#include "store/review/review.h"

enum {
    PARTS_PER_BATCH = 256
};

struct pack_name {
    struct item item;
    const struct blob *name;
};

static void pack_name_clear(void *object)
{
    shared_unref(((struct pack_name *)object)->name);
}

bool restorer_fail(struct restorer *restorer, const char *what)
{
    return !restorer->error->message &&
           error_set_kind(restorer->error, ERROR_INVALID, "it is damaged: %s cannot be read", what);
}

struct stored_file restorer_take_file(const struct restorer *restorer, struct record *name)
{
    const struct pack_name *pack = table_find(&restorer->pack_names, record_take_text(name));
    bool is_inner = record_take_bool(name);
    char *file = record_need_string(name);
    const struct pack_info *info =
        pack ? table_find_like(&restorer->edits.packs->by_name, &pack->item) : NULL;
    if (is_inner && info && info->path)
        string_replace(&file, pack_shown_path(text_of(info->path), text_of(file)));
    return (struct stored_file){ .pack = pack ? pack->name : NULL, .file = file };
}

char *restorer_take_path(struct record *detail, const char *file)
{
    size_t length = record_take_number(detail, SIZE_MAX);
    if (!length)
        return record_take_string(detail);
    return xstrdup(length < strlen(file) ? file + strlen(file) - length : file);
}

bool restorer_read(struct restorer *restorer, const struct part *part)
{
    const struct restoration *request = restorer->request;
    restorer->content.length = 0;
    return !restorer->error->message &&
           (part->has_content
                ? request->read_content(request->context, part, &restorer->content, restorer->error)
                : restorer_fail(restorer, "a content"));
}

struct json_document restorer_read_json(struct restorer *restorer, const struct part *part)
{
    struct json_document document = { 0 };
    if (restorer_read(restorer, part) &&
        !json_decode_stored(buffer_text(&restorer->content), &document))
        restorer_fail(restorer, "a file's JSON");
    return document;
}

static struct source *make_result(const struct source_origin *origin, struct json_document document,
                                  const struct source *good)
{
    struct patched patched = { .target = shared_ref(good), .good = shared_ref(good) };
    list_add(&patched.passages,
             (struct passage){ .author = json_file_new(origin->pack, origin->file, &document) });
    return source_new_patched(origin, document, patched);
}

struct source *restorer_make_source(struct restorer *restorer, const struct part *part,
                                    bool is_result, const struct source *good)
{
    struct record name = { .rest = part->name };
    struct record detail = { .rest = part->detail };
    struct stored_file file = restorer_take_file(restorer, &name);
    struct source_origin origin = { .rules = restorer->rules,
                                    .pack = file.pack,
                                    .file = file.file };
    origin.kind = (enum source_kind)record_take_number(&name, SOURCE_PUT);
    origin.type = ruleset_find(restorer->rules, record_take_text(&detail));
    char *key = record_need_string(&detail);
    char *path = restorer_take_path(&detail, file.file);
    origin.key = text_of(key);
    origin.path = path;
    problem_list problems = record_take_problems(
        &detail, &(struct place){ .pack = blob_text(file.pack).data, .file = file.file });
    struct source *source = NULL;
    if (name.is_broken || detail.is_broken || (!part->has_content && !problems.count) ||
        text_valid_utf8(origin.key) < origin.key.length) {
        restorer_fail(restorer, "a source");
    } else if (origin.pack && origin.type) {
        struct json_document document =
            part->has_content ? restorer_read_json(restorer, part) : (struct json_document){ 0 };
        if (is_result && document.json) {
            source = make_result(&origin, document, good);
        } else if (document.json || !part->has_content) {
            source = source_new_decoded(&origin, document, problems);
            problems = (problem_list){ 0 };
        }
    }
    shared_list_clear(&problems);
    free(file.file);
    free(key);
    free(path);
    return source;
}

static void fill_document(struct restorer *restorer, struct document *document,
                          const struct part *part, struct record *detail)
{
    struct text hash = record_take_text(detail);
    struct place place = document_place(document, (struct position){ 0 });
    if (!part->has_content) {
        document->hash = hash.data ? blob_new(hash) : NULL;
        document->problems = record_take_problems(detail, &place);
    } else if (document_appetite(restorer->rules, document) != READS_NOTHING &&
               restorer_read(restorer, part)) {
        document_decode(document, restorer->rules, buffer_text(&restorer->content));
        document_remember(document, buffer_text(&restorer->content));
        list_each (problem, &document->problems)
            (*problem)->only_reports = true;
    }
}

static struct document *make_document(struct restorer *restorer, const struct part *part)
{
    struct record name = { .rest = part->name };
    struct record detail = { .rest = part->detail };
    struct stored_file file = restorer_take_file(restorer, &name);
    char *path = restorer_take_path(&detail, file.file);
    struct document *document = NULL;
    if (file.pack && path) {
        document = document_new(file.pack, file.file, text_of(path),
                                document_kind_of(restorer->rules, text_of(path)));
        fill_document(restorer, document, part, &detail);
    }
    if (name.is_broken || detail.is_broken || !path)
        restorer_fail(restorer, "a file");
    free(file.file);
    free(path);
    return document;
}

/* A source or a document that is at hand. */
struct candidate {
    uint64_t file_hash;
    enum part_kind kind;
    const void *object;
};

struct matching {
    const struct restorer *restorer;
    LIST(struct candidate) candidates; /* By hash. */
    const void **matches;              /* For each part, or NULL. */
};

static int compare_candidates(const void *a, const void *b)
{
    return COMPARE(((const struct candidate *)a)->file_hash,
                   ((const struct candidate *)b)->file_hash);
}

static void list_candidates(struct matching *matching)
{
    const struct restoration *request = matching->restorer->request;
    list_each (source, &request->at_hand->added)
        if ((*source)->file && (*source)->rules == matching->restorer->rules)
            list_add(
                &matching->candidates,
                (struct candidate){ hash_text(text_of((*source)->file), 0), PART_SOURCE, *source });
    list_each (document, &request->at_hand->documents_added)
        list_add(&matching->candidates,
                 (struct candidate){ (*document)->item.hash, PART_DOCUMENT, *document });
    list_sort(&matching->candidates, compare_candidates);
}

static bool stands_for(const struct restorer *restorer, const struct candidate *candidate,
                       const struct part *part)
{
    const struct document *document = candidate->object;
    if (candidate->kind != part->kind ||
        (part->kind == PART_DOCUMENT &&
         document->kind != document_kind_of(restorer->rules, text_of(document->path))))
        return false;
    struct part own = part->kind == PART_SOURCE
                          ? describe_source(restorer->edits.packs, candidate->object)
                          : describe_document(restorer->edits.packs, document);
    bool is_equal = parts_equal(&own, part);
    part_clear(&own);
    return is_equal;
}

static const void *find_match(const struct matching *matching, const struct part *part)
{
    struct stored_file file =
        restorer_take_file(matching->restorer, &(struct record){ .rest = part->name });
    struct candidate wanted = { .file_hash = hash_text(text_of(file.file), 0) };
    free(file.file);
    const struct candidate *first = matching->candidates.items;
    size_t count = matching->candidates.count;
    const struct candidate *at =
        file.pack && count ? bsearch(&wanted, first, count, sizeof wanted, compare_candidates)
                           : NULL;
    while (at && at > first && at[-1].file_hash == wanted.file_hash)
        at--;
    for (; at && at < first + count && at->file_hash == wanted.file_hash; at++)
        if (stands_for(matching->restorer, at, part))
            return at->object;
    return NULL;
}

static void match_batch(void *context, size_t first, size_t end)
{
    struct matching *matching = context;
    const struct part *parts = matching->restorer->request->parts->items;
    for (size_t i = first; i < end; i++)
        if (parts[i].kind == PART_SOURCE || parts[i].kind == PART_DOCUMENT)
            matching->matches[i] = find_match(matching, &parts[i]);
}

static uint64_t checksum_of(struct part part)
{
    part_clear(&part);
    return part.checksum;
}

static void add_file(struct restorer *restorer, const struct part *part, const void *match)
{
    struct edits *edits = &restorer->edits;
    uint64_t *checksum = &restorer->request->files_checksum;
    if (part->kind == PART_SOURCE) {
        const struct source *source =
            match ? shared_ref(match) : restorer_make_source(restorer, part, false, NULL);
        if (!source)
            return;
        list_add(&edits->added, source);
        *checksum += match ? part->checksum : checksum_of(describe_source(edits->packs, source));
    } else if (part->kind == PART_DOCUMENT) {
        const struct document *document = match ? shared_ref(match) : make_document(restorer, part);
        if (!document)
            return;
        list_add(&edits->documents_added, document);
        list_common_paths(&edits->files_added, restorer->rules, text_of(document->path));
        *checksum +=
            match ? part->checksum : checksum_of(describe_document(edits->packs, document));
    }
}

static void add_files(struct restorer *restorer)
{
    const part_list *parts = restorer->request->parts;
    struct matching matching = { .restorer = restorer,
                                 .matches = xcalloc(parts->count, sizeof(void *)) };
    list_candidates(&matching);
    parallel_for_batches(parts->count, PARTS_PER_BATCH, match_batch, &matching);
    for (size_t i = 0; i < parts->count && !restorer->error->message; i++)
        add_file(restorer, &parts->items[i], matching.matches[i]);
    list_clear(&matching.candidates);
    free(matching.matches);
    sources_add_builtins(&restorer->edits.added, restorer->rules);
}

static void follow_move(const struct restoration *request, struct pack_info *pack)
{
    const struct pack_info *present = pack_order_find(request->present, pack->item.name);
    pack->is_recalled = pack->path && !(present && present->path &&
                                        text_equal(text_last_step(text_of(present->path)),
                                                   text_last_step(text_of(pack->path))));
    if (pack->path && !pack->is_recalled && present) {
        string_replace(&pack->path, xstrdup(present->path));
        pack->is_transient =
            pack->is_transient && (present->is_transient || !request->drops_transient);
    }
}

static void take_pack(struct restorer *restorer, struct record *record, struct pack_order *order,
                      struct table *dropped)
{
    char *name = record_need_string(record);
    struct pack_info pack = { .item = item_probe(text_of(name)) };
    pack.path = record_take_string(record);
    pack.version = record_take_string(record);
    struct text manifest = record_take_text(record);
    bool *const flags[] = { &pack.has_manifest, &pack.is_mod,   &pack.is_archive,
                            &pack.is_writable,  &pack.is_stale, &pack.lacks_dependency,
                            &pack.is_transient };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        *flags[i] = record_take_bool(record);
    record->is_broken = record->is_broken || pack_order_find(order, pack.item.name);
    follow_move(restorer->request, &pack);
    if (record->is_broken ||
        (restorer->request->drops_transient && (!pack.path || pack.is_transient))) {
        table_add_name(dropped, pack.item.name);
        free(pack.path);
        free(pack.version);
    } else {
        struct pack_info *info = pack_order_add(order, name, NULL);
        size_t start = offsetof(struct pack_info, path);
        pack.manifest = manifest.data ? blob_new(manifest) : NULL;
        memcpy((char *)info + start, (char *)&pack + start, sizeof pack - start);
        struct pack_name *known = table_adopt(
            &restorer->pack_names, item_new(sizeof *known, pack.item.name, pack_name_clear));
        known->name = blob_new(pack.item.name);
    }
    free(name);
}

static bool add_packs(struct restorer *restorer)
{
    const struct part *part = parts_find(restorer->request->parts, PART_PACKS);
    struct record record = { .rest = part ? part->detail : NO_TEXT };
    struct pack_order *order = pack_order_new();
    struct table dropped = { 0 };
    restorer->edits.packs = order;
    for (size_t left = record_take_number(&record, SIZE_MAX); left && !record.is_broken; left--)
        take_pack(restorer, &record, order, &dropped);
    for (size_t left = record_take_number(&record, SIZE_MAX); left && !record.is_broken; left--)
        list_add(&order->also_present, record_need_string(&record));
    problem_list problems = record_take_problems(&record, NULL);
    list_each (problem, &problems)
        if (!(*problem)->pack || !table_find(&dropped, text_of((*problem)->pack)))
            list_add(&restorer->edits.problems, shared_ref(*problem));
    shared_list_clear(&problems);
    restorer->request->has_dropped = dropped.count > 0;
    table_clear(&dropped);
    return !record.is_broken || restorer_fail(restorer, "the list of packs");
}

struct registry *restore_registry(struct restoration *restoration, struct error *error)
{
    struct restorer restorer = { .request = restoration,
                                 .rules = restoration->base->rules,
                                 .edits.former_numbers = restoration->former_numbers,
                                 .error = error };
    if (add_packs(&restorer))
        add_files(&restorer);
    struct registry *seed = error->message ? NULL : restorer_make_seed(&restorer);
    struct registry *registry = NULL;
    if (!error->message) {
        struct change_set *changes = change_set_build(seed, &restorer.edits);
        review_changes(changes, &restorer.edits);
        registry = shared_ref(changes->next);
        shared_unref(changes);
    }
    shared_unref(seed);
    restorer.edits.former_numbers = NULL;
    edits_clear(restoration->edits ? restoration->edits : &restorer.edits);
    if (restoration->edits)
        *restoration->edits = restorer.edits;
    table_clear(&restorer.pack_names);
    buffer_clear(&restorer.content);
    return registry;
}

bool restoration_is_exact(const struct restoration *restoration, const struct registry *registry)
{
    const struct part *settings = parts_find(restoration->parts, PART_SETTINGS);
    return settings && !restoration->has_dropped &&
           settings->checksum + restoration->files_checksum +
                   describe_checksum_without_files(registry) ==
               parts_checksum(restoration->parts);
}
