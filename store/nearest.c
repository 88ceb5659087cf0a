#include "store/nearest.h"
#include "codecs/game/outline.h"
#include "store/sets.h"

void nearest_init(struct nearest *nearest, const struct registry *registry)
{
    size_t count = NAME_SPACE_COUNT + registry->rules->by_number.count;
    *nearest = (struct nearest){ .registry = registry,
                                 .indexes = xcalloc(count, sizeof *nearest->indexes) };
    uv_mutex_init(&nearest->lock);
}

void nearest_clear(struct nearest *nearest)
{
    for (size_t i = 0; i < NAME_SPACE_COUNT + nearest->registry->rules->by_number.count; i++)
        name_index_clear(&nearest->indexes[i]);
    free(nearest->indexes);
    list_clear(&nearest->file_names);
    table_clear(&nearest->paths);
    uv_mutex_destroy(&nearest->lock);
}

static void add_declared(struct name_index *index, const struct registry *registry,
                         enum name_space space)
{
    table_each (const struct document, document, &registry->documents)
        list_each (declaration, &document->declarations)
            if ((*declaration)->space == space)
                list_add(&index->names, text_of((*declaration)->spelling));
}

static struct name_index *index_of(struct nearest *nearest, struct name among)
{
    const struct registry *registry = nearest->registry;
    struct name_index *index =
        &nearest->indexes[among.store ? NAME_SPACE_COUNT + among.store->number : among.space];
    if (index->is_filled)
        return index;
    index->is_filled = true;
    if (among.store) {
        table_each (const struct entry, entry, &registry->stores[among.store->number].entries)
            if (entry_is_defined(entry))
                list_add(&index->names, text_of(entry_spelling(entry)->key));
    } else if (among.space == NAME_PATH) {
        table_each (const struct common_file, file, &registry->files)
            list_add(&index->names, file->item.name);
    } else {
        add_declared(index, registry, among.space);
    }
    struct text prefix = among.space == NAME_PATH ? TEXT(COMMON_FOLDER) : TEXT("");
    table_each (const struct outlined, name, outline_names(registry->rules->outline, among))
        if (text_starts_with(text_of(name->spelling), prefix))
            list_add(&index->names, text_of(name->spelling + prefix.length));
    return index;
}

void nearest_offer(struct nearest *nearest, struct name among, struct suggestion *suggestion)
{
    uv_mutex_lock(&nearest->lock);
    nearest->steps += suggestion_offer_index(suggestion, index_of(nearest, among));
    uv_mutex_unlock(&nearest->lock);
}

struct file_name {
    struct text name;
    const char *path; /* NULL if several files have the name. */
};

static int compare_file_names(const void *a, const void *b)
{
    struct text left = ((const struct file_name *)a)->name;
    struct text right = ((const struct file_name *)b)->name;
    return left.length == right.length ? memcmp(left.data, right.data, left.length)
                                       : COMPARE(left.length, right.length);
}

static void list_file_names(struct nearest *nearest)
{
    list_each (path, &index_of(nearest, (struct name){ .space = NAME_PATH })->names)
        list_add(&nearest->file_names, (struct file_name){ text_last_step(*path), path->data });
    list_sort(&nearest->file_names, compare_file_names);
    struct file_name *files = nearest->file_names.items;
    size_t kept = 0;
    list_each (file, &nearest->file_names) {
        if (!kept || compare_file_names(&files[kept - 1], file))
            files[kept++] = *file;
        else if (files[kept - 1].path && strcmp(files[kept - 1].path, file->path) != 0)
            files[kept - 1].path = NULL;
    }
    nearest->file_names.count = kept;
}

const char *nearest_namesake(struct nearest *nearest, struct text path)
{
    uv_mutex_lock(&nearest->lock);
    if (!nearest->file_names.count)
        list_file_names(nearest);
    struct file_name wanted = { text_last_step(path) };
    const struct file_name *found =
        nearest->file_names.count
            ? bsearch(&wanted, nearest->file_names.items, nearest->file_names.count, sizeof wanted,
                      compare_file_names)
            : NULL;
    uv_mutex_unlock(&nearest->lock);
    return found ? found->path : NULL;
}

const char *nearest_find(struct nearest *nearest, struct name name)
{
    bool is_path = name.space == NAME_PATH;
    if (is_path && !text_starts_with(name.text, TEXT(COMMON_FOLDER)))
        return NULL;
    struct suggestion suggestion = { .wanted = text_from(name.text,
                                                         is_path ? strlen(COMMON_FOLDER) : 0) };
    nearest_offer(nearest, name, &suggestion);
    if (!is_path || !suggestion.best)
        return suggestion.best;
    char *path = xformat(COMMON_FOLDER "%s", suggestion.best);
    uv_mutex_lock(&nearest->lock);
    if (!table_find(&nearest->paths, text_of(path)))
        table_add_name(&nearest->paths, text_of(path));
    const struct item *kept = table_find(&nearest->paths, text_of(path));
    uv_mutex_unlock(&nearest->lock);
    free(path);
    return kept->name.data;
}

bool problem_wanted_name(const struct problem *problem, const struct ruleset *rules,
                         struct name *out)
{
    struct text store = text_of(problem->wanted_store);
    *out = (struct name){ .store = store.data ? ruleset_find(rules, store) : NULL,
                          .text = text_of(problem->wanted) };
    if (text_equal(store, TEXT(ROLE_STORE)) && !out->store)
        out->space = NAME_ROLE;
    else if (problem->code == PROBLEM_TRANSLATION_MISSING)
        *out = (struct name){ .space = NAME_TRANSLATION, .text = out->text };
    else if (problem->code == PROBLEM_FILE_MISSING && !store.data)
        out->space = NAME_PATH;
    return problem->wanted && (out->store || out->space != NAME_ASSET);
}
