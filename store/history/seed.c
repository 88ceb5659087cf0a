/* Last good values, as a registry whose layers are all retired. A build on it carries each value
 * over to the layer that takes its place, just as it does after a save that breaks a file. */
#include "store/history/restorer.h"

#include "codecs/json/decode.h"
#include "store/build/budget.h"
#include "store/build/stages.h"
#include "store/history/describe.h"
#include "store/patches/files.h"
#include "store/patches/job.h"

struct seeding {
    struct restorer *restorer;
    struct registry *seed;
    struct table files;          /* Pointers to the restored sources, by file. */
    struct table former_parts;   /* Pointers, by name. */
    struct table former_sources; /* Likewise, to those in `made`. */
    source_list made;
};

struct kept_layer {
    struct text address; /* Folded. */
    uint64_t number;
    const struct definition *definition; /* Borrowed. */
    struct resolved resolved;
};

typedef LIST(struct kept_layer) kept_list;

/* Inline assets know their container by its address, so an unchanged file must be one source. */
static const struct source *find_unchanged(const struct seeding *seeding, const struct part *part)
{
    const struct restorer *restorer = seeding->restorer;
    struct stored_file file = restorer_take_file(restorer, &(struct record){ .rest = part->name });
    const struct source *source = table_get_pointer(&seeding->files, text_of(file.file));
    free(file.file);
    if (!source)
        return NULL;
    struct part own = describe_source(restorer->edits.packs, source);
    bool is_equal = parts_equal(&own, part);
    part_clear(&own);
    return is_equal ? shared_ref(source) : NULL;
}

/* Borrowed. NULL if its pack or store is not there. */
static const struct source *find_former(struct seeding *seeding, struct text name,
                                        bool may_be_result)
{
    const struct source *source = table_get_pointer(&seeding->former_sources, name);
    const struct part *stored = table_get_pointer(&seeding->former_parts, name);
    if (source || !stored)
        return source;
    struct record record = { .rest = stored->detail };
    struct text own_name = record_take_text(&record);
    struct text detail = record_take_text(&record);
    struct text good_name = record_take_text(&record);
    const struct source *good =
        good_name.length && may_be_result ? find_former(seeding, good_name, false) : NULL;
    if (good_name.length && (!good || source_failure(good) || good->extras->patched))
        return NULL;
    struct part part = part_new_stored(PART_SOURCE, own_name, detail, &stored->hash);
    bool is_result = good_name.data;
    source = is_result ? NULL : find_unchanged(seeding, &part);
    source = source ? source : restorer_make_source(seeding->restorer, &part, is_result, good);
    part_clear(&part);
    if (source) {
        list_add(&seeding->made, source);
        table_set_pointer(&seeding->former_sources, name, (void *)source);
    }
    return source;
}

static bool are_flags(struct text bytes)
{
    for (size_t i = 0; i < bytes.length; i++)
        if (bytes.data[i] & ~1)
            return false;
    return true;
}

/* Borrowed. NULL unless it is there, and defines the address. */
static const struct definition *take_definition(struct seeding *seeding, struct record *record,
                                                struct text address)
{
    const struct source *source = find_former(seeding, record_take_text(record), true);
    size_t number = record_take_number(record, UINT32_MAX);
    if (!source || source_failure(source) || source->patches_text ||
        number >= source->definition_count)
        return NULL;
    const struct definition *definition = &source->definitions[number];
    return text_equal(definition->id->item.name, address) ? definition : NULL;
}

/* The part's content is what was served. `written` is none if that is the same. */
static bool read_values(struct restorer *restorer, const struct part *part, struct text written,
                        struct text real_children, struct resolved *resolved)
{
    const struct blob *served = restorer_read_json(restorer, part).json;
    struct json_document document = { 0 };
    if (served && written.data && !json_decode_stored(written, &document))
        restorer_fail(restorer, "a last good value");
    resolved->value = written.data ? document.json : shared_ref(served);
    if (resolved->value)
        resolved_attach(resolved, real_children, written.data ? blob_text(served) : NO_TEXT);
    shared_unref(served);
    return resolved->value != NULL;
}

/* One that today's program splits otherwise is left out, and the values then tell. */
static void take_layer(struct seeding *seeding, const struct part *part, kept_list *layers)
{
    struct record name = { .rest = part->name };
    struct record detail = { .rest = part->detail };
    struct kept_layer kept = { .address = record_take_text(&name), .resolved.is_stale = true };
    struct resolved *resolved = &kept.resolved;
    kept.number = record_take_number(&name, UINT32_MAX);
    const struct definition *definition = take_definition(seeding, &detail, kept.address);
    struct text real_children = record_take_text(&detail);
    resolved->chain_length = record_take_number(&detail, LONGEST_CHAIN) & LONGEST_CHAIN;
    resolved->patch_count = record_take_number(&detail, MOST_PATCHES) & MOST_PATCHES;
    resolved->has_parent = record_take_bool(&detail);
    resolved->lacks_ancestor = record_take_bool(&detail);
    resolved->is_incomplete = record_take_bool(&detail);
    kept.definition =
        record_goes_on(&detail) ? take_definition(seeding, &detail, kept.address) : definition;
    struct text written = record_goes_on(&detail) ? record_take_text(&detail) : NO_TEXT;
    if (name.is_broken || detail.is_broken || !are_flags(real_children))
        restorer_fail(seeding->restorer, "a last good value");
    if (!definition || !kept.definition || real_children.length != definition->child_count ||
        !read_values(seeding->restorer, part, written, real_children, resolved))
        return;
    resolved->definition = definition_ref(definition);
    list_add(layers, kept);
}

static int compare_kept(const void *a, const void *b)
{
    const struct kept_layer *left = a;
    const struct kept_layer *right = b;
    int order = text_compare(left->address, right->address);
    return order ? order : COMPARE(left->number, right->number);
}

static struct patchwork *edit_patchwork(struct registry *seed)
{
    if (!seed->patchwork)
        seed->patchwork = patchwork_copy(NULL);
    return (struct patchwork *)seed->patchwork;
}

/* A broken file whose patches have gone is built from its last good text only if it had a result.
 */
static void add_result(struct registry *seed, const struct definition *definition)
{
    if (definition->container || !definition->source->extras->patched ||
        seed->rules->patch_rules != PATCH_RULES_MODS)
        return;
    struct patch_target *target = patch_target_new(definition->id);
    target->source = shared_ref(definition->source);
    table_adopt(&edit_patchwork(seed)->targets, target);
}

static bool is_present(const struct seeding *seeding, const struct source *source)
{
    return table_get_pointer(&seeding->files, text_of(source->file)) == source;
}

static void add_entry(const struct seeding *seeding, const struct kept_layer *kept, size_t count)
{
    struct registry *seed = seeding->seed;
    struct entry *entry = entry_new(kept->resolved.definition->id, count);
    for (size_t i = 0; i < count; i++) {
        struct layer *layer = &entry->layers[i];
        layer->definition = definition_ref(kept[i].definition);
        layer->resolved = kept[i].resolved;
        /* One that the edits add again only hands its value over. */
        layer->state = is_present(seeding, layer->definition->source) ? LAYER_FAILED : LAYER_HELD;
        layer->is_retired = true;
        add_result(seed, layer->resolved.definition);
    }
    entry_sort_places(entry);
    budget_count(seed->inherited_bytes, entry, 1);
    link_drafts(seed, &(draft_list){ &(struct draft){ .entry = entry }, 1 });
    table_adopt(&seed->stores[entry->id->store].entries, entry);
}

static void add_layers(struct seeding *seeding)
{
    const part_list *parts = seeding->restorer->request->parts;
    kept_list layers = { 0 };
    list_each (source, &seeding->restorer->edits.added)
        if ((*source)->file)
            table_set_pointer(&seeding->files, text_of((*source)->file), (void *)*source);
    list_each (part, parts)
        if (part->kind == PART_FORMER_SOURCE)
            table_set_pointer(&seeding->former_parts, part->name, part);
    list_each (part, parts)
        if (part->kind == PART_KEPT_LAYER)
            take_layer(seeding, part, &layers);
    list_sort(&layers, compare_kept);
    for (size_t first = 0, end = 0; first < layers.count; first = end) {
        while (end < layers.count &&
               text_equal(layers.items[end].address, layers.items[first].address))
            end++;
        add_entry(seeding, &layers.items[first], end - first);
    }
    list_clear(&layers);
}

static void add_patch_text(struct restorer *restorer, struct patchwork *work,
                           const struct part *part)
{
    struct record name = { .rest = part->name };
    struct record detail = { .rest = part->detail };
    struct stored_file file = restorer_take_file(restorer, &name);
    char *path = restorer_take_path(&detail, file.file);
    int64_t priority = (int64_t)record_take_number(&detail, UINT64_MAX);
    bool is_hytalors = record_take_bool(&detail);
    struct json_document document = { 0 };
    if (name.is_broken || detail.is_broken || !path)
        restorer_fail(restorer, "a patch's last good text");
    else if (file.pack)
        document = restorer_read_json(restorer, part);
    if (document.json) {
        struct patch_file *kept =
            patch_file_new_kept(json_file_new(file.pack, file.file, &document),
                                is_hytalors ? path : NULL, restorer->rules);
        kept->priority = priority;
        table_adopt(&work->files, kept);
    }
    json_document_clear(&document);
    free(file.file);
    free(path);
}

struct registry *restorer_make_seed(struct restorer *restorer)
{
    const struct registry *base = restorer->request->base;
    const part_list *parts = restorer->request->parts;
    struct seeding seeding = { .restorer = restorer, .seed = registry_new_after(base) };
    if (parts_find(parts, PART_KEPT_LAYER))
        add_layers(&seeding);
    list_each (part, parts)
        if (part->kind == PART_KEPT_PATCH)
            add_patch_text(restorer, edit_patchwork(seeding.seed), part);
    /* So that the build visits each of its entries. */
    seeding.seed->has_new_rules = true;
    table_clear(&seeding.files);
    table_clear(&seeding.former_parts);
    table_clear(&seeding.former_sources);
    shared_list_clear(&seeding.made);
    return seeding.seed;
}
