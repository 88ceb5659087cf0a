/* Reads and decodes the definition files and documents that a walk has queued. */
#include "codecs/documents.h"
#include "packs/scanner.h"

#include "codecs/base/parallel.h"

#include <errno.h>
#include <uv.h>

enum {
    FILES_PER_BATCH = 64,
    /* Where there are enough to keep the cores busy all the same. */
    FILES_PER_LARGE_BATCH = 512
};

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
    struct reading *readings;
};

/* One thread's view of a run of readings, which mostly share a folder. */
struct batch {
    const struct read_job *job;
    struct buffer bytes;
    struct text folder_path;
    struct folder *folder;
};

static int read_from_folder(struct batch *batch, const struct reading *reading, bool only_start)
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
    if (only_start)
        return folder_read_start(batch->folder, name.data, DOCUMENT_START_BYTES, &batch->bytes);
    return folder_read_file(batch->folder, name.data,
                            batch->job->scanner->request->rules->limits.file_bytes, &batch->bytes,
                            &reading->node->stamp);
}

/* NULL for a file that has gone since it was seen. Another hint is then on its way. */
static struct source *load_file(struct batch *batch, const struct reading *reading,
                                const struct source_origin *origin, struct place place)
{
    if (reading->text)
        return decode_within_limit(origin, blob_text(reading->text));
    int failure = read_from_folder(batch, reading, false);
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
        .path = reading->path,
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

/* Leaves the bytes in the batch, or returns why it could not. */
static struct problem *fetch_document(struct batch *batch, const struct reading *reading,
                                      const struct ruleset *rules)
{
    struct place place = document_place(reading->document, (struct position){ 0 });
    bool only_start = document_appetite(rules, reading->document) == READS_START;
    const struct archive_entry *entry = reading->entry;
    size_t size = entry ? entry->size : blob_text(reading->text).length;
    if (!only_start && size > rules->limits.file_bytes)
        return file_too_large(place, rules);
    if (reading->is_past_limit)
        return problem_new(PROBLEM_LIMIT, place,
                           "not read, since the archive's other files already unpack to "
                           "limits.archive_bytes");
    batch->bytes.length = 0;
    if (reading->text) {
        buffer_add(&batch->bytes, blob_text(reading->text));
        return NULL;
    }
    if (!entry) {
        int failure = read_from_folder(batch, reading, only_start);
        if (!failure || failure == EFBIG)
            return failure ? file_too_large(place, rules) : NULL;
        reading->node->stamp = (struct stamp){ 0 };
        return problem_new(PROBLEM_UNREADABLE, place, "cannot read the file: %s",
                           errno_text(failure));
    }
    struct archive *archive = batch->job->pack->archive;
    struct error error = { 0 };
    if (only_start ? archive_read_start(archive, entry, DOCUMENT_START_BYTES, &batch->bytes, &error)
                   : archive_read(archive, entry, &batch->bytes, &error))
        return NULL;
    struct problem *problem =
        problem_new(PROBLEM_ARCHIVE, place, "cannot unpack the file: %s", error.message);
    error_clear(&error);
    reading->node->stamp = (struct stamp){ 0 };
    return problem;
}

static void read_document(struct batch *batch, const struct reading *reading)
{
    const struct ruleset *rules = batch->job->scanner->request->rules;
    struct problem *failure = fetch_document(batch, reading, rules);
    if (!failure) {
        document_decode(reading->document, rules, buffer_text(&batch->bytes));
        if (batch->job->scanner->request->is_recorded)
            document_remember(reading->document, buffer_text(&batch->bytes));
    } else {
        /* The limit is ours, and the game may well read the file. */
        if (failure->code == PROBLEM_LIMIT)
            failure->severity = SEVERITY_NOTE;
        list_add(&reading->document->problems, failure);
    }
    list_each (problem, &reading->document->problems)
        (*problem)->only_reports = true;
}

/* Side by side, so that whole pages are free once they are packed. The next batch fills the gaps.
 */
static void gather_texts_to_pack(struct reading *readings, size_t count)
{
    LIST(struct blob *) old = { 0 };
    for (struct reading *reading = readings; reading < readings + count; reading++) {
        reading->may_pack = reading->new &&source_may_pack(reading->new);
        if (reading->may_pack)
            list_add(&old, source_move_text((struct source *)reading->new));
    }
    shared_list_clear(&old);
}

static void read_batch(void *context, size_t first, size_t end)
{
    struct batch batch = { .job = context };
    const struct scanner *scanner = batch.job->scanner;
    struct reading *readings = batch.job->readings;
    if (scanner->request->cancelled && atomic_load(scanner->request->cancelled))
        return;
    for (size_t i = first; i < end; i++)
        if (readings[i].document)
            read_document(&batch, &readings[i]);
        else
            read_one(&batch, &readings[i]);
    gather_texts_to_pack(readings + first, end - first);
    if (scanner->request->files_read)
        atomic_fetch_add(scanner->request->files_read, end - first);
    folder_close(batch.folder);
    buffer_clear(&batch.bytes);
}

/* Documents have as much room as definition files, so that no check keeps an archive from loading.
 */
static void ration_documents(struct scanner *scanner)
{
    const struct ruleset *rules = scanner->request->rules;
    uint64_t total = 0;
    list_each (reading, &scanner->readings) {
        if (!reading->entry || !reading->document ||
            reading->entry->size > rules->limits.file_bytes ||
            document_appetite(rules, reading->document) != READS_ALL)
            continue;
        total += reading->entry->size;
        reading->is_past_limit = total > rules->limits.archive_bytes;
    }
}

/* It has a copy of its readings, since the walk may move their list. */
struct read_ahead {
    uv_thread_t thread;
    atomic_bool is_done;
    struct read_job job;
    size_t first;
    struct reading readings[FILES_PER_LARGE_BATCH];
};

static void run_read_ahead(void *argument)
{
    struct read_ahead *ahead = argument;
    read_batch(&ahead->job, 0, COUNT_OF(ahead->readings));
    atomic_store(&ahead->is_done, true);
}

static void finish_read_ahead(struct scanner *scanner)
{
    struct read_ahead *ahead = scanner->read_ahead;
    if (!ahead)
        return;
    uv_thread_join(&ahead->thread);
    memcpy(scanner->readings.items + ahead->first, ahead->readings, sizeof ahead->readings);
    free(ahead);
    scanner->read_ahead = NULL;
}

void scanner_read_ahead(struct scanner *scanner, const struct pack *pack, const struct folder *root)
{
    if (scanner->readings.count - scanner->begun_count < FILES_PER_LARGE_BATCH ||
        (scanner->read_ahead && !atomic_load(&scanner->read_ahead->is_done)))
        return;
    finish_read_ahead(scanner);
    struct read_ahead *ahead = xcalloc(1, sizeof *ahead);
    ahead->job = (struct read_job){ scanner, pack, root, ahead->readings };
    ahead->first = scanner->begun_count;
    memcpy(ahead->readings, scanner->readings.items + ahead->first, sizeof ahead->readings);
    if (uv_thread_create(&ahead->thread, run_read_ahead, ahead) != 0) {
        free(ahead);
        return;
    }
    scanner->read_ahead = ahead;
    scanner->begun_count += COUNT_OF(ahead->readings);
}

void scanner_read(struct scanner *scanner, const struct pack *pack, const struct folder *root)
{
    ration_documents(scanner);
    size_t left = scanner->readings.count - scanner->begun_count;
    bool are_many =
        left >= FILES_PER_LARGE_BATCH && left / FILES_PER_LARGE_BATCH >= 4 * parallel_core_count();
    if (left)
        parallel_for_batches(left, are_many ? FILES_PER_LARGE_BATCH : FILES_PER_BATCH, read_batch,
                             &(struct read_job){ scanner, pack, root,
                                                 scanner->readings.items + scanner->begun_count });
    finish_read_ahead(scanner);
    scanner->begun_count = 0;
    list_each (reading, &scanner->readings) {
        if (reading->new && reading->old)
            list_add(&scanner->edits->retired, shared_ref(reading->old));
        if (reading->new)
            list_add(&scanner->edits->added, reading->new);
        if (reading->may_pack)
            list_add(&scanner->edits->to_pack, shared_ref(reading->new));
        shared_unref(reading->old);
        shared_unref(reading->node);
        free(reading->path);
    }
    list_clear(&scanner->readings);
}
