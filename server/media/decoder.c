#include "server/media/decoder.h"

#include "codecs/media/hlasset.h"
#include "codecs/media/media_path.h"
#include "server/media/digest.h"
#include "server/os/clock.h"

#include <errno.h>

enum {
    MAX_INPUTS = 4096,
    /* For facts, which a decoder counts only roughly. */
    SPARE_BYTES = 64 << 20,
    MAX_FAILURE_BYTES = 2000,
};

/* One file on its way through. */
struct decode_attempt {
    struct decoder *decoder;
    const struct decode_request *request;
    const struct media_settings *settings;
    struct media_origin *origin;
    struct digest digest;
    const struct blob *file;
};

void decoder_init(struct decoder *decoder, int cancel)
{
    *decoder =
        (struct decoder){ .child.channel.cancel = cancel, .wire.channel = &decoder->child.channel };
}

static struct child_ending end_process(struct decoder *decoder)
{
    wire_rest(&decoder->wire);
    return child_end(&decoder->child);
}

void decoder_rest(struct decoder *decoder)
{
    end_process(decoder);
}

static bool have_process(struct decoder *decoder, struct error *error)
{
    if (child_is_idle(&decoder->child))
        return true;
    /* One that has ended while it was idle is no fault of this file. */
    end_process(decoder);
    int failure = child_start(&decoder->child);
    return !failure || error_set(error, "cannot start a decoding process: %s", errno_text(failure));
}

static bool explain_loss(const struct decode_attempt *attempt, int failure, struct error *error)
{
    struct child_ending ending = end_process(attempt->decoder);
    if (failure == ETIMEDOUT)
        return error_set(error, "limit: decoding took more than %zu ms (media.timeout_ms)",
                         attempt->settings->timeout_ms);
    if (failure == ECANCELED)
        return error_set(error, "the daemon is stopping");
    if (ending.has_aborted)
        return error_set(
            error,
            "limit: the decoder gave up, most likely for lack of memory (media.process_bytes)");
    return error_set(error, "the decoder crashed%s%s", ending.signal_name ? " with SIG" : "",
                     ending.signal_name ? ending.signal_name : "");
}

/* Returns as a file_reader does, but always with the error set. */
static int read_input(struct decode_attempt *attempt, struct text path, struct buffer *out,
                      const char **pack, struct error *error)
{
    const struct decode_request *request = attempt->request;
    size_t most = attempt->settings->file_bytes;
    list_add(&attempt->origin->inputs, text_copy(path));
    int failure = request->read(request->context, path, most, out, pack, error);
    if (failure == ENOENT)
        error_set(error, "there is no file %.*s", TEXT_SHOWN(path));
    else if (failure == EFBIG)
        error_set(error, "limit: %.*s is larger than %zu bytes (media.file_bytes)",
                  TEXT_SHOWN(path), most);
    else if (failure)
        error_set(error, "cannot read %.*s: %s", TEXT_SHOWN(path), error->message);
    return failure;
}

static int answer_fetch(struct decode_attempt *attempt, struct text path)
{
    struct wire *wire = &attempt->decoder->wire;
    struct buffer bytes = { 0 };
    struct error error = { 0 };
    char sha256[SHA256_TEXT_BYTES];
    if (attempt->request->bytes)
        error_set(&error, "an asset without a file cannot name others");
    else if (!media_path_is_valid(path) || attempt->origin->inputs.count >= MAX_INPUTS)
        error_set(&error, "limit: it names more than %d files, or one outside the pack",
                  MAX_INPUTS);
    bool ok = !error.message && !read_input(attempt, path, &bytes, &(const char *){ NULL }, &error);
    if (ok)
        digest_add_file(&attempt->digest, buffer_text(&bytes), sha256);
    wire_begin(wire, ok ? MESSAGE_BYTES : MESSAGE_FAILURE);
    buffer_add(&wire->out, ok ? buffer_text(&bytes) : text_of(error.message));
    buffer_clear(&bytes);
    error_clear(&error);
    return wire_send(wire);
}

static void note_stage(const struct decode_request *request, unsigned stage)
{
    if (request->stage && stage < STAGE_COUNT)
        atomic_store(request->stage, (int)stage);
}

static bool converse(struct decode_attempt *attempt, const struct decode_task *task,
                     media_product *product, struct error *error)
{
    struct wire *wire = &attempt->decoder->wire;
    enum message_kind kind = MESSAGE_STAGE;
    struct text fields = NO_TEXT;
    size_t most = task->decoded_bytes + attempt->settings->file_bytes + SPARE_BYTES;
    attempt->decoder->child.channel.deadline_ms = clock_ms() + attempt->settings->timeout_ms;
    note_stage(attempt->request, STAGE_PARSE);
    task_write(wire, task);
    int failure = wire_send(wire);
    while (!failure && !(failure = wire_receive(wire, most, &kind, &fields))) {
        if (kind == MESSAGE_FETCH)
            failure = answer_fetch(attempt, fields);
        else if (kind == MESSAGE_STAGE && fields.length)
            note_stage(attempt->request, (uint8_t)fields.data[0]);
        else
            break;
    }
    if (!failure && kind == MESSAGE_FAILURE)
        return error_set(
            error, "%.*s",
            (int)(fields.length < MAX_FAILURE_BYTES ? fields.length : MAX_FAILURE_BYTES),
            fields.data);
    return (!failure && kind == MESSAGE_PRODUCT && product_read(fields, attempt->file, product)) ||
           explain_loss(attempt, failure, error);
}

static bool decode(struct decode_attempt *attempt, const struct import_plan *plan,
                   media_product *product, struct error *error)
{
    const struct decode_request *request = attempt->request;
    struct decode_task task = { *plan,
                                text_of(request->config->folder),
                                request->path,
                                blob_text(attempt->file),
                                request->depth,
                                request->wants_payload,
                                attempt->settings->decoded_bytes,
                                attempt->settings->process_bytes };
    bool is_raw = !plan->command && !plan->importer->decode;
    /* A container is known by its first bytes, unless the bytes themselves were asked for. */
    if (is_raw && (request->importer.data || !hlasset_has_magic(task.bytes))) {
        list_add(product, media_part_new(TEXT(""), MEDIA_RAW, blob_new(TEXT("{}")),
                                         shared_ref(attempt->file)));
        return true;
    }
    if (plan->command && !attempt->settings->may_run_commands)
        return error_set(
            error,
            "the importer %s runs a command, which needs its configuration to be named with -c",
            plan->name);
    bool ok = have_process(attempt->decoder, error) && converse(attempt, &task, product, error);
    if (plan->command)
        end_process(attempt->decoder);
    wire_rest(&attempt->decoder->wire);
    return ok;
}

static bool read_file(struct decode_attempt *attempt, struct error *error)
{
    if ((attempt->file = shared_ref(attempt->request->bytes)))
        return true;
    struct buffer bytes = { 0 };
    const char *pack = NULL;
    int failure = read_input(attempt, attempt->request->path, &bytes, &pack, error);
    attempt->origin->is_missing = failure == ENOENT;
    attempt->origin->pack = xstrdup(pack);
    attempt->file = failure ? NULL : blob_new(buffer_text(&bytes));
    buffer_clear(&bytes);
    return attempt->file != NULL;
}

bool decoder_run(struct decoder *decoder, const struct decode_request *request,
                 media_product *product, struct media_origin *origin, struct error *error)
{
    struct decode_attempt attempt = { decoder, request, &request->config->media, origin };
    struct import_plan plan;
    note_stage(request, STAGE_READ);
    if (!import_plan_choose(attempt.settings, request->path, request->importer, &plan, error) ||
        !read_file(&attempt, error))
        return false;
    origin->size = attempt.file->length;
    digest_begin(&attempt.digest);
    digest_add_file(&attempt.digest, blob_text(attempt.file), origin->sha256);
    bool ok = decode(&attempt, &plan, product, error);
    digest_end(&attempt.digest, origin->digest);
    shared_unref(attempt.file);
    if (!ok)
        shared_list_clear(product);
    return ok;
}
