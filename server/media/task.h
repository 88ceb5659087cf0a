/* What a decoding process is asked and what it answers, as the fields of messages. */
#pragma once

#include "codecs/media/import/settings.h"
#include "server/media/wire.h"

struct decode_task {
    struct import_plan plan;
    struct text folder; /* Where a command runs. */
    struct text path;
    struct text bytes;
    enum media_depth depth;
    bool wants_payload; /* One part, whose data is as hlasset_make_payload has it. */
    size_t decoded_bytes;
    size_t process_bytes;
};

void task_write(struct wire *wire, const struct decode_task *task);
/* It borrows from the fields, and from `command`, which it fills. */
struct decode_task task_read(struct text fields, string_list *command);

/* Data that are just the file's bytes are not sent back. */
void product_write(struct wire *wire, const media_product *product, struct text file);
/* False unless it is well formed, with facts that are canonical JSON. */
bool product_read(struct text fields, const struct blob *file, media_product *product);
