#include "server/media/task.h"

#include "codecs/json/decode.h"

enum {
    MAX_FACT_NESTING = 128,
    MAX_NAME_BYTES = 100,
};

void task_write(struct wire *wire, const struct decode_task *task)
{
    const string_list *command = task->plan.command;
    const uint64_t numbers[] = { task->depth, task->wants_payload, task->decoded_bytes,
                                 task->process_bytes, command ? command->count : 0 };
    wire_begin(wire, MESSAGE_TASK);
    binary_add(&wire->out, numbers, sizeof numbers);
    for (size_t i = 0; command && i < command->count; i++)
        binary_add_sized(&wire->out, text_of(command->items[i]));
    binary_add_sized(&wire->out, text_of(task->plan.importer ? task->plan.importer->name : NULL));
    binary_add_sized(&wire->out, task->folder);
    binary_add_sized(&wire->out, task->path);
    binary_add_sized(&wire->out, task->bytes);
}

struct decode_task task_read(struct text fields, string_list *command)
{
    uint64_t numbers[5];
    binary_take_into(&fields, numbers, sizeof numbers);
    struct decode_task task = { .plan.command = numbers[4] ? command : NULL,
                                .depth = (enum media_depth)numbers[0],
                                .wants_payload = numbers[1],
                                .decoded_bytes = numbers[2],
                                .process_bytes = numbers[3] };
    while (command->count < numbers[4] && fields.data)
        list_add(command, text_copy(binary_take_sized(&fields)));
    task.plan.importer = importer_named(binary_take_sized(&fields));
    task.folder = binary_take_sized(&fields);
    task.path = binary_take_sized(&fields);
    task.bytes = binary_take_sized(&fields);
    return task;
}

void product_write(struct wire *wire, const media_product *product, struct text file)
{
    wire_begin(wire, MESSAGE_PRODUCT);
    list_each (part, product) {
        bool is_file = (*part)->data && text_equal(blob_text((*part)->data), file);
        binary_add_u32(&wire->out, (*part)->type);
        binary_add_u32(&wire->out, is_file);
        binary_add_sized(&wire->out, (*part)->item.name);
        binary_add_sized(&wire->out, blob_text((*part)->facts));
        wire_add_optional(wire, is_file ? NO_TEXT : blob_text((*part)->data));
        wire_add_optional(wire, blob_text((*part)->encoded));
    }
}

static struct media_part *read_part(struct text *fields, const struct blob *file, bool is_first)
{
    uint32_t type = binary_take_u32(fields);
    bool is_file = binary_take_u32(fields);
    struct text name = binary_take_sized(fields);
    struct text facts = binary_take_sized(fields);
    struct text data = wire_take_optional(fields);
    struct text encoded = wire_take_optional(fields);
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    bool ok = fields->data && type < MEDIA_BATCH &&
              (is_first ? !name.length : text_is_plain(name, MAX_NAME_BYTES)) &&
              json_decode(facts, (struct json_dialect){ MAX_FACT_NESTING }, (struct place){ 0 },
                          &document, &problems);
    shared_list_clear(&problems);
    if (!ok)
        return NULL;
    struct media_part *part = media_part_new(name, type, document.json,
                                             is_file     ? shared_ref(file)
                                             : data.data ? blob_new(data)
                                                         : NULL);
    part->encoded = encoded.data ? blob_new(encoded) : NULL;
    return part;
}

bool product_read(struct text fields, const struct blob *file, media_product *product)
{
    do {
        struct media_part *part =
            product->count < MAX_PARTS ? read_part(&fields, file, !product->count) : NULL;
        if (!part)
            return false;
        list_add(product, part);
    } while (fields.length);
    return true;
}
