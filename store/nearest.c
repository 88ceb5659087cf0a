#include "store/nearest.h"
#include "codecs/base/hash.h"
#include "codecs/game/outline.h"
#include "store/sets.h"

enum {
    MAX_NAMESAKES = 256,
    BUCKET_COUNT = 4096,
};

/* Files by the hash of their last step, so that only those which are asked for get sorted. */
struct bucket {
    LIST(struct namesake) files;
    bool is_sorted;
};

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
    for (size_t i = 0; nearest->buckets && i < BUCKET_COUNT; i++)
        list_clear(&nearest->buckets[i].files);
    free(nearest->buckets);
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

struct text name_as_offered(struct name name)
{
    return name.space == NAME_PATH && text_starts_with(name.text, TEXT(COMMON_FOLDER))
               ? text_from(name.text, strlen(COMMON_FOLDER))
               : name.text;
}

void nearest_offer(struct nearest *nearest, struct name among, struct suggestion *suggestion)
{
    uv_mutex_lock(&nearest->lock);
    nearest->steps += suggestion_offer_index(suggestion, index_of(nearest, among));
    uv_mutex_unlock(&nearest->lock);
}

static int compare_namesakes(const void *a, const void *b)
{
    const struct namesake *left = a;
    const struct namesake *right = b;
    int order = text_compare_by_length(left->name, right->name);
    return order ? order : strcmp(left->path, right->path);
}

static struct bucket *bucket_of(struct nearest *nearest, struct text name)
{
    return &nearest->buckets[hash_text(name, 0) % BUCKET_COUNT];
}

struct namesakes nearest_namesakes(struct nearest *nearest, struct text path)
{
    struct text name = text_last_step(path);
    uv_mutex_lock(&nearest->lock);
    if (!nearest->buckets) {
        nearest->buckets = xcalloc(BUCKET_COUNT, sizeof *nearest->buckets);
        list_each (file, &index_of(nearest, (struct name){ .space = NAME_PATH })->names) {
            struct namesake namesake = { text_last_step(*file), file->data };
            struct bucket *its = bucket_of(nearest, namesake.name);
            list_add(&its->files, namesake);
        }
    }
    struct bucket *bucket = bucket_of(nearest, name);
    if (!bucket->is_sorted)
        list_sort(&bucket->files, compare_namesakes);
    bucket->is_sorted = true;
    uv_mutex_unlock(&nearest->lock);
    const struct namesake *files = bucket->files.items;
    size_t count = bucket->files.count;
    size_t first = 0;
    for (size_t end = count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (text_compare_by_length(files[middle].name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    struct namesakes found = { first < count ? files + first : NULL };
    while (first + found.count < count && found.count < MAX_NAMESAKES &&
           text_equal(files[first + found.count].name, name))
        found.count++;
    return found;
}

const char *namesakes_nested(struct namesakes namesakes, struct text path)
{
    list_each (other, &namesakes)
        if (text_starts_with(path, text_folder(text_of(other->path))) ||
            text_starts_with(text_of(other->path), text_folder(path)))
            return other->path;
    return NULL;
}

const char *namesakes_only(struct namesakes namesakes)
{
    /* A pack and the outline may both have it. */
    return namesakes.count &&
                   strcmp(namesakes.items->path, namesakes.items[namesakes.count - 1].path) == 0
               ? namesakes.items->path
               : NULL;
}

const char *nearest_to_wanted(struct nearest *nearest, const struct problem *problem,
                              struct name name, size_t most_edits)
{
    struct suggestion suggestion = { .wanted = name_as_offered(name),
                                     .most_edits = most_edits,
                                     .must_differ = !name_minds_case(name.space) };
    if (problem->code == PROBLEM_PARENT_MISSING) {
        suggestion_offer(&suggestion, "super");
        suggestion.except = strchr(problem->address, ':') + 1;
    }
    nearest_offer(nearest, name, &suggestion);
    return suggestion.best;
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
