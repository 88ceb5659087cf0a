/* The decoding process. It is this program, started with CHILD_FLAG. It opens no file of a pack:
 * its parent reads those, and hands over their bytes. */
#include "codecs/media/hlasset.h"
#include "codecs/media/import/importers.h"
#include "server/media/decoder.h"
#include "server/media/task.h"
#include "server/os/filter.h"

static void send_text(struct wire *wire, enum message_kind kind, struct text text)
{
    wire_begin(wire, kind);
    buffer_add(&wire->out, text);
    wire_send(wire);
}

static bool fetch(void *context, struct text path, struct buffer *out, struct error *error)
{
    /* A wire of its own, because the task is still in the other's buffer. */
    struct wire wire = { .channel = ((struct wire *)context)->channel };
    enum message_kind kind;
    struct text fields = TEXT("the daemon has gone");
    send_text(&wire, MESSAGE_FETCH, path);
    bool ok = wire_receive(&wire, SIZE_MAX, &kind, &fields) == 0 && kind == MESSAGE_BYTES;
    if (ok)
        buffer_add(out, fields);
    else
        error_set(error, "%.*s", (int)fields.length, fields.data);
    wire_rest(&wire);
    return ok;
}

static void enter_stage(void *wire, enum media_stage stage)
{
    send_text(wire, MESSAGE_STAGE, (struct text){ &(char){ (char)stage }, 1 });
}

static bool replace_by_payload(struct decoding *decoding, media_product *product)
{
    struct buffer payload = { 0 };
    bool ok = hlasset_make_payload(decoding, product, &payload);
    shared_list_clear(product);
    list_add(product, media_part_new(TEXT(""), MEDIA_CUSTOM, blob_new(TEXT("{}")),
                                     blob_new(buffer_text(&payload))));
    buffer_clear(&payload);
    return ok;
}

static bool run_command(const struct decode_task *task, struct buffer *out, struct error *error)
{
    struct filter filter = { .words = task->plan.command,
                             .folder = task->folder,
                             .input = task->bytes,
                             .max_output_bytes = task->decoded_bytes,
                             .limit_name = "media.decoded_bytes" };
    return filter_run(&filter, out, error);
}

static void carry_out(struct wire *wire, const struct decode_task *task)
{
    struct error error = { 0 };
    struct buffer converted = { 0 };
    media_product product = { 0 };
    struct decoding decoding = { task->path, task->bytes, task->depth, task->decoded_bytes,
                                 fetch,      enter_stage, wire,        &error };
    child_limit_memory(task->process_bytes, task->plan.command);
    bool ok = !task->plan.command || run_command(task, &converted, &error);
    if (task->plan.command)
        decoding.bytes = buffer_text(&converted);
    if (ok && task->plan.importer)
        ok = importer_run(task->plan.importer, &decoding, &product);
    else if (ok)
        list_add(&product, media_part_new(TEXT(""), MEDIA_CUSTOM, blob_new(TEXT("{}")),
                                          blob_new(decoding.bytes)));
    if (ok && (!task->wants_payload || replace_by_payload(&decoding, &product))) {
        product_write(wire, &product, task->bytes);
        wire_send(wire);
    } else {
        send_text(wire, MESSAGE_FAILURE, text_of(error.message));
    }
    shared_list_clear(&product);
    buffer_clear(&converted);
    error_clear(&error);
}

int worker_main(void)
{
    struct channel channel = child_begin("assetd-decoder");
    struct wire wire = { .channel = &channel };
    enum message_kind kind;
    for (struct text fields; wire_receive(&wire, SIZE_MAX, &kind, &fields) == 0; wire_rest(&wire)) {
        string_list command = { 0 };
        struct decode_task task = task_read(fields, &command);
        carry_out(&wire, &task);
        string_list_clear(&command);
    }
    wire_rest(&wire);
    return 0;
}
