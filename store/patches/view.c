#include "store/patches/view.h"

#include "store/documents.h"

static uint64_t hash_of(const struct source *source)
{
    return source->definitions->id->item.hash;
}

static int compare_hashes(const void *a, const void *b)
{
    return COMPARE(hash_of(*(const struct source *const *)a),
                   hash_of(*(const struct source *const *)b));
}

static bool is_file_of_asset(const struct source *source)
{
    return source->kind == SOURCE_ASSET && source->file && !source->extras->patched;
}

void patch_view_init(struct patch_view *view, const struct registry *live,
                     const struct registry *next, const struct edits *edits)
{
    *view = (struct patch_view){ .live = live, .next = next };
    list_each (source, &edits->retired)
        list_add(&view->retired, *source);
    list_sort(&view->retired, compare_pointers);
    list_each (source, &edits->added)
        if (is_file_of_asset(*source) && !patch_view_is_retired(view, *source))
            list_add(&view->added, *source);
    list_sort(&view->added, compare_hashes);
}

void patch_view_clear(struct patch_view *view)
{
    list_clear(&view->added);
    list_clear(&view->retired);
}

bool patch_view_is_retired(const struct patch_view *view, const struct source *source)
{
    return view->retired.count && bsearch(&source, view->retired.items, view->retired.count,
                                          sizeof *view->retired.items, compare_pointers);
}

struct candidate {
    const struct source *source;
    size_t rank;
};

typedef LIST(struct candidate) candidate_list;

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *left = a;
    const struct candidate *right = b;
    int order = COMPARE(left->rank, right->rank);
    return order ? order : strcmp(left->source->file, right->source->file);
}

static void add_candidate(candidate_list *files, const struct patch_view *view,
                          const struct source *source)
{
    list_add(files, (struct candidate){ source, pack_rank(view->next->packs, source->pack) });
}

/* Lowest first. */
static candidate_list list_files(const struct patch_view *view, const struct asset_id *id)
{
    candidate_list files = { 0 };
    const struct entry *entry = registry_find(view->live, id);
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct definition *definition = entry->layers[i].definition;
        if (!entry->layers[i].is_retired && !definition->container &&
            is_file_of_asset(definition->source) &&
            !patch_view_is_retired(view, definition->source))
            add_candidate(&files, view, definition->source);
    }
    const source_list *added = &view->added;
    size_t low = 0;
    for (size_t high = added->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (hash_of(added->items[middle]) < id->item.hash)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < added->count && hash_of(added->items[low]) == id->item.hash; low++)
        if (asset_id_equal(added->items[low]->definitions->id, id))
            add_candidate(&files, view, added->items[low]);
    list_sort(&files, compare_candidates);
    return files;
}

/* NULL for a broken file that keeps no value. */
static const struct source *find_good(const struct patch_view *view, const struct source *source)
{
    if (!source_failure(source))
        return source;
    const struct layer *layer =
        entry_layer_for(registry_find(view->live, source->definitions->id), source);
    const struct definition *kept = layer ? layer->resolved.definition : NULL;
    if (!kept || kept->container || view->next->rules->on_error == ON_ERROR_DROP)
        return NULL;
    return kept->source->extras->patched ? kept->source->extras->patched->good : kept->source;
}

static void find_source(struct patch_base *base, const struct patch_view *view,
                        const struct asset_id *id)
{
    candidate_list files = list_files(view, id);
    base->exists = files.count;
    list_each (file, &files)
        if (source_path(file->source))
            list_add(&base->paths, source_path(file->source));
    for (size_t i = files.count; i-- && !base->good;) {
        /* The last of a pack wins there, even if it is broken. */
        if (i + 1 < files.count && files.items[i + 1].rank == files.items[i].rank)
            continue;
        base->good = find_good(view, files.items[i].source);
        base->source = base->good ? files.items[i].source : NULL;
    }
    if (base->source) {
        struct json_document document = source_document(base->good);
        base->text = json_file_new(base->source->pack, base->source->file, &document);
    }
    list_clear(&files);
}

static void find_document(struct patch_base *base, const struct patch_view *view,
                          const struct asset_id *id)
{
    const struct declaration *found = documents_find(
        view->next, (struct name){ .space = NAME_PATH, .text = patch_target_path(id) });
    const struct patch_target *old = patchwork_find(view->live, id);
    if (!found || (old && old->document == found->document))
        return;
    const struct document *document = base->document = found->document;
    base->exists = true;
    list_add(&base->paths, document->path);
    if (json_text_is(document_json(document), '{'))
        base->text = json_file_new(document->pack, document->item.name.data, &document->json);
}

struct patch_base patch_base_find(const struct patch_view *view, const struct asset_id *id)
{
    struct patch_base base = { 0 };
    (id->store == NO_STORE ? find_document : find_source)(&base, view, id);
    return base;
}

void patch_base_clear(struct patch_base *base)
{
    shared_unref(base->text);
    list_clear(&base->paths);
}
