#include "server/load/conflicts.h"

#include "codecs/base/suggest.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "packs/copies.h"
#include "packs/pack.h"
#include "store/questions/questions.h"

static void put_side(struct buffer *json, const char *name, const struct file_copy *copy)
{
    const struct document *document = copy->node->document;
    char *file = pack_show(copy->pack, text_of(copy->path));
    json_open(json, name, '{');
    json_put_string(json, "pack", copy->info->item.name.data);
    json_put_string(json, "file", document ? document->item.name.data : file);
    json_put_integer(json, "line", 1);
    json_put_integer(json, "column", 1);
    buffer_add_char(json, '}');
    free(file);
}

static void put_lost_file(struct buffer *json, const struct file_copies *file, size_t lost,
                          size_t winner)
{
    json_open(json, NULL, '{');
    json_put_string(json, "address", file->address);
    json_put_string(json, "field", "");
    json_put_bool(json, "whole_file", true);
    put_side(json, "lost", &file->copies.items[lost]);
    put_side(json, "winner", &file->copies.items[winner]);
    buffer_add_char(json, '}');
}

/* As with a field, a copy that only repeats the one below it, or the lowest, is no edit. */
static void judge_file(struct buffer *json, const struct registry *registry,
                       struct common_reader *reader, const struct file_copies *file)
{
    const struct file_copy *copies = file->copies.items;
    size_t top = file->copies.count - 1;
    if (!pack_is_a_mod(registry, copies[top - 1].info))
        return;
    uint64_t *digests = xcalloc(top + 1, sizeof *digests);
    bool is_known = true;
    for (size_t i = 0; is_known && i <= top; i++)
        is_known = file_copy_digest(reader, &copies[i], &digests[i]);
    for (size_t i = 0; is_known && i < top; i++) {
        bool is_edit = i ? digests[i] != digests[i - 1] && digests[i] != digests[0]
                         : pack_is_a_mod(registry, copies[0].info);
        if (!is_edit || digests[i] == digests[top] || copies[i].info == copies[i + 1].info)
            continue;
        size_t winner = i + 1;
        while (digests[winner] == digests[i])
            winner++;
        put_lost_file(json, file, i, winner);
    }
    free(digests);
}

static void write_all(struct buffer *json, const struct registry *registry,
                      const struct inventory *inventory)
{
    entry_list entries = { 0 };
    registry_list(registry, &entries);
    buffer_add_char(json, '[');
    put_conflicts(json, registry, &entries);
    list_clear(&entries);

    file_copies_list files = { 0 };
    struct common_reader reader;
    common_reader_init(&reader);
    file_copies_find(&files, inventory, registry->packs);
    list_each (file, &files)
        judge_file(json, registry, &reader, *file);
    buffer_add_char(json, ']');
    common_reader_clear(&reader);
    shared_list_clear(&files);
}

/* Writes its name as a JSON string. */
static bool find_pack(const struct pack_order *order, struct text wanted, struct buffer *name,
                      struct error *error)
{
    const struct pack_info *found = pack_order_find(order, wanted);
    struct suggestion nearest = { .wanted = wanted, .any_distance = true };
    list_each (pack, &order->packs) {
        struct text path = text_of((*pack)->path);
        if (!found && path.data &&
            (text_equal(wanted, path) || text_equal(wanted, text_last_step(path))))
            found = *pack;
        suggestion_offer(&nearest, (*pack)->item.name.data);
    }
    if (found) {
        json_write_string(name, found->item.name);
        return true;
    }
    struct buffer hint = { 0 };
    suggestion_append(&nearest, &hint);
    error_set(error, "no pack \"%.*s\" is loaded%s", TEXT_SHOWN(wanted), buffer_string(&hint));
    buffer_clear(&hint);
    return false;
}

static bool involves(struct text conflict, const struct buffer *name)
{
    struct text lost = json_member(json_member(conflict, TEXT("lost")), TEXT("pack"));
    struct text winner = json_member(json_member(conflict, TEXT("winner")), TEXT("pack"));
    return !name->length || text_equal(lost, buffer_text(name)) ||
           text_equal(winner, buffer_text(name));
}

bool conflicts_write(struct buffer *json, const struct registry *registry,
                     const struct inventory *inventory, const struct text *packs, size_t count,
                     struct error *error)
{
    struct buffer names[2] = { 0 };
    struct buffer all = { 0 };
    bool ok = true;
    for (size_t i = 0; ok && i < count && i < COUNT_OF(names); i++)
        ok = find_pack(registry->packs, packs[i], &names[i], error);
    if (ok) {
        write_all(&all, registry, inventory);
        buffer_add_char(json, '[');
        for (struct json_cursor conflict = json_enter(buffer_text(&all)); json_step(&conflict);)
            if (involves(conflict.value, &names[0]) && involves(conflict.value, &names[1]))
                json_put_json(json, NULL, conflict.value);
        buffer_add_char(json, ']');
    }
    buffer_clear(&names[0]);
    buffer_clear(&names[1]);
    buffer_clear(&all);
    return ok;
}
