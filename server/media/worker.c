#include "server/media/worker.h"

#include "codecs/media/hlasset.h"
#include "server/media/external.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    NICENESS = 10
};

static void send_text(struct wire *wire, enum message_kind kind, struct text text)
{
    wire_begin(wire, kind);
    buffer_add(&wire->out, text);
    wire_send(wire);
}

static bool fetch(void *context, struct text path, struct buffer *out, struct error *error)
{
    /* A wire of its own, because the task is still in the other's buffer. */
    struct wire wire = { ((struct wire *)context)->socket, -1 };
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

/* A sanitizer reserves terabytes. */
static void limit_memory(size_t bytes, bool is_for_good)
{
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
    static size_t in_force;
    struct rlimit limit;
    if (bytes == in_force && !is_for_good)
        return;
    in_force = bytes;
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    limit.rlim_max = is_for_good ? limit.rlim_cur : limit.rlim_max;
    setrlimit(RLIMIT_DATA, &limit);
#else
    (void)bytes;
    (void)is_for_good;
#endif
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

static void carry_out(struct wire *wire, const struct decode_task *task)
{
    struct error error = { 0 };
    struct buffer converted = { 0 };
    media_product product = { 0 };
    struct decoding decoding = { task->path, task->bytes, task->depth, task->decoded_bytes,
                                 fetch,      enter_stage, wire,        &error };
    limit_memory(task->process_bytes, task->plan.command);
    bool ok = !task->plan.command || external_run(task, &converted, &error);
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
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "assetd-decoder");
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    /* Lookups go first. */
    setpriority(PRIO_PROCESS, 0, NICENESS);
    struct wire wire = { STDIN_FILENO, -1 };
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
