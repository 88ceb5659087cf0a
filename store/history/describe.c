#include "store/history/describe.h"

#include "codecs/base/parallel.h"
#include "store/history/contents.h"
#include "store/history/problem_record.h"
#include "store/patches/patchwork.h"

enum {
    PARTS_PER_BATCH = 256
};

/* Takes over both records. */
static struct part finish(enum part_kind kind, struct buffer name, struct buffer detail,
                          struct text content)
{
    struct part part = part_new(kind, buffer_text(&name), buffer_text(&detail), content);
    buffer_clear(&name);
    buffer_clear(&detail);
    return part;
}

/* By its path inside the pack, so that a pack which moves changes no part. */
static struct buffer name_file(const struct pack_order *packs, const struct blob *pack,
                               const char *file)
{
    const struct pack_info *info = pack_order_find(packs, blob_text(pack));
    const char *inner = info && info->path ? pack_inner_path(info, file) : NULL;
    struct buffer name = { 0 };
    record_put_text(&name, blob_text(pack));
    record_put_number(&name, inner != NULL);
    record_put_string(&name, inner ? inner : file);
    return name;
}

/* Mostly the end of the file's name, and then only its length is written. */
static void put_path(struct buffer *record, const char *path, const char *file)
{
    bool is_end = path && *path && text_ends_with(text_of(file), text_of(path));
    record_put_number(record, is_end ? strlen(path) : 0);
    if (!is_end)
        record_put_string(record, path);
}

struct part describe_source(const struct pack_order *packs, const struct source *source)
{
    struct buffer name = name_file(packs, source->pack, source->file);
    struct buffer detail = { 0 };
    record_put_number(&name, source->kind);
    record_put_string(&detail, source->definitions->type->name);
    record_put_string(&detail, source->definitions->key);
    put_path(&detail, source_path(source), source->file);
    record_put_problems(&detail, &source->extras->problems, source->extras->problems.count, true);
    struct json_document document = source_share_document(source);
    struct part part = finish(PART_SOURCE, name, detail, json_document_bytes(&document));
    part.holder = document.json;
    return part;
}

struct part describe_document(const struct pack_order *packs, const struct document *document)
{
    const char *file = document->item.name.data;
    struct buffer detail = { 0 };
    put_path(&detail, document->path, file);
    record_put_text(&detail, blob_text(document->hash));
    if (!document->bytes)
        record_put_problems(&detail, &document->problems, document->problems.count, true);
    return finish(PART_DOCUMENT, name_file(packs, document->pack, file), detail,
                  blob_text(document->bytes));
}

static struct part describe_value(const struct entry *entry)
{
    struct buffer address = { 0 };
    entry_write_address(&address, entry);
    struct part part = part_new(PART_VALUE, entry->item.name, buffer_text(&address), entry->value);
    buffer_clear(&address);
    return part;
}

static struct part describe_packs(const struct registry *registry)
{
    const struct pack_order *order = registry->packs;
    struct buffer detail = { 0 };
    record_put_number(&detail, order->packs.count);
    list_each (slot, &order->packs) {
        const struct pack_info *pack = *slot;
        const bool flags[] = { pack->has_manifest, pack->is_mod,   pack->is_archive,
                               pack->is_writable,  pack->is_stale, pack->lacks_dependency,
                               pack->is_transient };
        record_put_text(&detail, pack->item.name);
        record_put_string(&detail, pack->path);
        record_put_string(&detail, pack->version);
        record_put_text(&detail, blob_text(pack->manifest));
        for (size_t i = 0; i < COUNT_OF(flags); i++)
            record_put_number(&detail, flags[i]);
    }
    record_put_number(&detail, order->also_present.count);
    list_each (name, &order->also_present)
        record_put_string(&detail, *name);
    record_put_problems(&detail, &registry->pack_problems, registry->scan_problem_count, false);
    return finish(PART_PACKS, (struct buffer){ 0 }, detail, NO_TEXT);
}

static struct part describe_kept_patch(const struct pack_order *packs,
                                       const struct patch_file *file)
{
    struct buffer detail = { 0 };
    put_path(&detail, file->path, file->item.name.data);
    record_put_number(&detail, (uint64_t)file->priority);
    record_put_number(&detail, file->hytalor != NULL);
    return finish(PART_KEPT_PATCH, name_file(packs, file->pack, file->item.name.data), detail,
                  json_document_bytes(&file->text->document));
}

/* Whether building from the present files alone might not give its value. */
static bool is_kept(const struct layer *layer)
{
    const struct definition *definition = layer->resolved.definition;
    return layer->resolved.value &&
           (layer->state != LAYER_GOOD ||
            (layer->resolved.is_stale &&
             (definition->container || definition->source->extras->patched)));
}

struct keeping {
    const struct registry *registry;
    part_list *parts;
    struct table numbers; /* Of the part of each source, by the source's address and by its name. */
};

struct numbered_part {
    struct item item;
    size_t number;
};

static size_t note_part(struct keeping *keeping, struct text key, size_t number)
{
    struct numbered_part *item = table_adopt(&keeping->numbers, item_new(sizeof *item, key, NULL));
    return item->number = number;
}

/* Returns the name of its part, which is a hash of all that it holds. */
static struct text add_former_source(struct keeping *keeping, const struct source *source)
{
    struct text address = { (const char *)&source, sizeof(const struct source *) };
    const struct numbered_part *known = table_find(&keeping->numbers, address);
    if (known)
        return keeping->parts->items[known->number].name;
    const struct source *good = source->extras->patched ? source->extras->patched->good : NULL;
    struct part own = describe_source(keeping->registry->packs, source);
    struct buffer detail = { 0 };
    record_put_text(&detail, own.name);
    record_put_text(&detail, own.detail);
    /* A put's result was made from no file. */
    record_put_text(&detail, good                      ? add_former_source(keeping, good)
                             : source->extras->patched ? TEXT("")
                                                       : NO_TEXT);
    size_t length = detail.length;
    buffer_add(&detail, content_hash_text(&own.hash));
    struct content_hash hash = hash_content(buffer_text(&detail));
    struct text name = content_hash_text(&hash);
    if (!(known = table_find(&keeping->numbers, name))) {
        struct part part =
            part_new(PART_FORMER_SOURCE, name, (struct text){ detail.data, length }, own.content);
        part.holder = shared_ref(own.holder);
        list_add(keeping->parts, part);
    }
    size_t number = known ? known->number : note_part(keeping, name, keeping->parts->count - 1);
    part_clear(&own);
    buffer_clear(&detail);
    return keeping->parts->items[note_part(keeping, address, number)].name;
}

static void put_definition(struct keeping *keeping, struct buffer *record,
                           const struct definition *definition)
{
    record_put_text(record, add_former_source(keeping, definition->source));
    record_put_number(record, (uint64_t)(definition - definition->source->definitions));
}

static void add_kept_layer(struct keeping *keeping, const struct entry *entry, uint32_t number)
{
    const struct layer *layer = &entry->layers[number];
    const struct resolved *kept = &layer->resolved;
    struct buffer name = { 0 };
    struct buffer detail = { 0 };
    record_put_text(&name, entry->item.name);
    record_put_number(&name, number);
    put_definition(keeping, &detail, kept->definition);
    record_put_text(&detail, blob_text(kept->real_children));
    record_put_number(&detail, kept->chain_length);
    record_put_number(&detail, kept->patch_count);
    record_put_number(&detail, kept->has_parent);
    record_put_number(&detail, kept->lacks_ancestor);
    record_put_number(&detail, kept->is_incomplete);
    /* It had failed already in the text that its container holds on to. */
    const struct definition *held = layer->is_retired ? layer->definition : kept->definition;
    if (held != kept->definition || kept->is_typed)
        put_definition(keeping, &detail, held);
    /* The schema that typed it may be gone, so neither value can be made from the other. */
    if (kept->is_typed)
        record_put_text(&detail, blob_text(kept->value));
    list_add(keeping->parts, finish(PART_KEPT_LAYER, name, detail, resolved_served(kept)));
}

/* All at once, since many layers can share one former source. */
static void add_kept_layers(part_list *parts, const struct registry *registry)
{
    struct keeping keeping = { .registry = registry, .parts = parts };
    table_each (const struct entry, entry, &registry->with_problems)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            if (is_kept(&entry->layers[i]))
                add_kept_layer(&keeping, entry, i);
    table_clear(&keeping.numbers);
}

/* Hashing takes the time, so these are first listed, and then described on all cores. */
struct subject {
    enum part_kind kind;
    const void *object;
};

/* One of the two registries. */
struct side {
    const struct registry *registry;
    part_list *parts;
    LIST(struct subject) subjects;
    size_t first_part;
};

struct comparison {
    struct side sides[2];
    bool skips_files;
    bool touches_kept;
};

static bool has_source(const struct entry *entry, const struct source *source)
{
    struct layer_range layers = entry_layers_in_place(entry, source);
    list_each (layer, &layers)
        if ((*layer)->definition == source->definitions)
            return true;
    return false;
}

static bool serve_the_same(const struct entry *a, const struct entry *b)
{
    return b && b->served && text_equal(a->value, b->value) &&
           strcmp(entry_spelling(a)->key, entry_spelling(b)->key) == 0 &&
           strcmp(entry_spelling(a)->type->name, entry_spelling(b)->type->name) == 0;
}

static void note_entry(struct comparison *comparison, struct side *side, const struct entry *entry,
                       const struct entry *other)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct source *source =
            comparison->skips_files ? NULL : layer_own_source(&entry->layers[i]);
        if (source && source->file && !has_source(other, source))
            list_add(&side->subjects, (struct subject){ PART_SOURCE, source });
        comparison->touches_kept = comparison->touches_kept || is_kept(&entry->layers[i]);
    }
    if (entry && entry->served && !serve_the_same(entry, other))
        list_add(&side->subjects, (struct subject){ PART_VALUE, entry });
}

static void note_entries(void *context, const void *before, const void *after)
{
    struct comparison *comparison = context;
    note_entry(comparison, &comparison->sides[0], before, after);
    note_entry(comparison, &comparison->sides[1], after, before);
}

static void note_documents(void *context, const void *before, const void *after)
{
    const struct document *const documents[] = { before, after };
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        struct side *side = &((struct comparison *)context)->sides[i];
        if (documents[i] && document_is_own(side->registry, documents[i]))
            list_add(&side->subjects, (struct subject){ PART_DOCUMENT, documents[i] });
    }
}

static void note_patch_files(void *context, const void *before, const void *after)
{
    const struct patch_file *const files[] = { before, after };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] && files[i]->failure && files[i]->text)
            list_add(&((struct comparison *)context)->sides[i].subjects,
                     (struct subject){ PART_KEPT_PATCH, files[i] });
}

static void describe_batch(void *context, size_t first, size_t end)
{
    const struct side *side = context;
    const struct pack_order *packs = side->registry->packs;
    for (size_t i = first; i < end; i++) {
        struct subject subject = side->subjects.items[i];
        side->parts->items[side->first_part + i] =
            subject.kind == PART_VALUE      ? describe_value(subject.object)
            : subject.kind == PART_SOURCE   ? describe_source(packs, subject.object)
            : subject.kind == PART_DOCUMENT ? describe_document(packs, subject.object)
                                            : describe_kept_patch(packs, subject.object);
    }
}

static void describe_side(struct side *side, bool with_kept)
{
    side->first_part = side->parts->count;
    for (size_t i = 0; i < side->subjects.count; i++)
        list_add(side->parts, (struct part){ 0 });
    parallel_for_batches(side->subjects.count, PARTS_PER_BATCH, describe_batch, side);
    list_clear(&side->subjects);
    if (with_kept)
        add_kept_layers(side->parts, side->registry);
    list_add(side->parts, describe_packs(side->registry));
}

static const struct table no_table;

static const struct table *entries_of(const struct registry *registry, size_t store)
{
    return registry && store < registry->rules->by_number.count ? &registry->stores[store].entries
                                                                : &no_table;
}

static const struct table *patch_files_of(const struct registry *registry)
{
    return registry && registry->patchwork ? &registry->patchwork->files : &no_table;
}

static void compare(struct delta *delta, const struct registry *before,
                    const struct registry *after, bool skips_files)
{
    struct comparison comparison = { .sides = { { .registry = before, .parts = &delta->gone },
                                                { .registry = after, .parts = &delta->added } },
                                     .skips_files = skips_files };
    for (size_t i = 0; entries_of(before, i) != &no_table || entries_of(after, i) != &no_table; i++)
        table_compare(entries_of(before, i), entries_of(after, i), note_entries, &comparison);
    if (!skips_files)
        table_compare(before ? &before->documents : &no_table, &after->documents, note_documents,
                      &comparison);
    table_compare(patch_files_of(before), patch_files_of(after), note_patch_files, &comparison);
    for (size_t i = before ? 0 : 1; i < COUNT_OF(comparison.sides); i++)
        describe_side(&comparison.sides[i], comparison.touches_kept);
}

void describe_change(struct delta *delta, const struct registry *before,
                     const struct registry *after)
{
    compare(delta, before, after, false);
}

uint64_t describe_checksum_without_files(const struct registry *registry)
{
    struct delta delta = { 0 };
    compare(&delta, NULL, registry, true);
    uint64_t checksum = parts_checksum(&delta.added);
    delta_clear(&delta);
    return checksum;
}
