#include "codecs/asset/source.h"

#include "codecs/asset/pack_order.h"
#include "codecs/asset/split.h"
#include "codecs/json/scan.h"

static void patched_free(struct patched *patched)
{
    if (!patched)
        return;
    shared_unref(patched->target);
    shared_unref(patched->good);
    shared_unref(patched->stale_cause);
    shared_list_clear(&patched->patches);
    passages_clear(&patched->passages);
    free(patched);
}

static void source_clear(void *object)
{
    struct source *source = object;
    patched_free(source->patched);
    for (uint32_t i = 0; i < source->definition_count; i++)
        definition_clear(&source->definitions[i]);
    free(source->definitions);
    shared_list_clear(&source->problems);
    list_clear(&source->outline);
    json_document_clear(&source->document);
    shared_unref(source->pack);
    shared_unref(source->rules);
}

static struct source *source_new(const struct source_origin *origin)
{
    struct text file = text_of(origin->file);
    struct text path =
        origin->rules->patch_rules == PATCH_RULES_MODS ? text_of(origin->path) : NO_TEXT;
    /* Nearly always, the file's name ends in the path. */
    size_t extra = path.data && !text_ends_with(file, path) ? path.length + 1 : 0;
    struct source *source = shared_new(sizeof *source + file.length + 1 + extra, source_clear);
    char *names = (char *)(source + 1);
    text_place(names, file);
    if (extra)
        text_place(names + file.length + 1, path);
    source->path = path.data ? names + file.length + extra - path.length : NULL;
    source->rules = shared_ref(origin->rules);
    source->pack = shared_ref(origin->pack);
    source->file = file.data ? names : NULL;
    source->kind = origin->kind;
    return source;
}

static void read_priority(struct source *source)
{
    struct text priority = json_member(source->definitions->body, TEXT("$Priority"));
    if (!priority.data || text_to_integer(priority, &source->priority))
        return;
    struct problem *problem =
        definition_problem(source->definitions, PROBLEM_PATCH, priority.data, NULL,
                           "$Priority must be a whole number, so 0 is used");
    problem->severity = SEVERITY_WARNING;
    list_add(&source->problems, problem);
}

static bool patches_text(const struct source *source)
{
    if (source->kind == SOURCE_ASSET || source->rules->patch_rules != PATCH_RULES_MODS ||
        !source->document.json)
        return false;
    int64_t priority = 0;
    text_to_integer(json_member(blob_text(source->document.json), TEXT("$Priority")), &priority);
    return priority != SAVED_PRIORITY && priority != LIVE_PRIORITY;
}

/* The last problem is the cause if there is no document. */
static struct source *finish(struct source *source, const struct source_origin *origin)
{
    source->patches_text = patches_text(source);
    source_split(source, origin->type, origin->key, false);
    if (source->kind != SOURCE_ASSET && !source->patches_text)
        read_priority(source);
    list_each (problem, &source->problems)
        string_replace(&(*problem)->address, definition_address(source->definitions));
    return source;
}

struct source *source_decode(const struct source_origin *origin, struct text bytes)
{
    struct source *source = source_new(origin);
    struct place place = { .pack = origin->pack->data, .file = origin->file };
    struct json_dialect dialect = ruleset_dialect(origin->rules);
    if (origin->kind == SOURCE_ASSET)
        origin->type->format->decode(bytes, dialect, place, &source->document, &source->problems);
    else
        json_decode(bytes, dialect, place, &source->document, &source->problems);
    return finish(source, origin);
}

struct source *source_new_broken(const struct source_origin *origin, struct problem *failure)
{
    struct source *source = source_new(origin);
    list_add(&source->problems, failure);
    return finish(source, origin);
}

struct source *source_new_decoded(const struct source_origin *origin, struct json_document document,
                                  problem_list problems)
{
    struct source *source = source_new(origin);
    source->document = document;
    source->problems = problems;
    finish(source, origin);
    /* It had those that have just been found again. */
    while (source->document.json && source->problems.count > problems.count)
        shared_unref(source->problems.items[--source->problems.count]);
    return source;
}

struct source *source_new_patched(const struct source_origin *origin, struct json_document document,
                                  struct patched patched)
{
    struct source *source = source_new(origin);
    source->document = document;
    source->patched = xmalloc(sizeof patched);
    *source->patched = patched;
    return finish(source, origin);
}

struct source *source_new_text_patch(struct source_origin origin, const struct json_file *patch)
{
    origin.pack = patch->pack;
    origin.file = patch->item.name.data;
    origin.kind = SOURCE_PATCH;
    struct source *source = source_new(&origin);
    source->document = patch->document;
    shared_ref(source->document.json);
    source->patches_text = true;
    source_split(source, origin.type, origin.key, true);
    return source;
}

void sources_add_builtins(source_list *sources, const struct ruleset *rules)
{
    struct blob *pack = blob_new(TEXT(BUILTIN_PACK));
    list_each (type, &rules->load_order) {
        list_each (builtin, &(*type)->builtins) {
            struct source_origin origin = { rules, *type, pack, NULL, text_of(builtin->key) };
            list_add(sources, source_decode(&origin, text_of(builtin->json)));
        }
    }
    shared_unref(pack);
}

struct place source_author(const struct source *source, const char *at)
{
    if (!source->patched || !at)
        return (struct place){ .pack = source->pack->data, .file = source->file };
    const struct json_file *author =
        passages_author_at(&source->patched->passages, (size_t)(at - source->document.json->data));
    return (struct place){ .pack = author->pack->data, .file = author->item.name.data };
}

const struct definition *source_find_counterpart(const struct source *source,
                                                 const struct definition *other)
{
    /* Patches mostly leave definitions about where they were, so the search spreads from there. */
    size_t start = (size_t)(other - other->source->definitions);
    size_t count = source->definition_count;
    for (size_t distance = 0; distance <= start || start + distance < count; distance++) {
        const size_t sides[] = { start + distance, start - distance };
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[i] < count && asset_id_equal(source->definitions[sides[i]].id, other->id))
                return &source->definitions[sides[i]];
    }
    return NULL;
}

bool source_equal(const struct source *a, const struct source *b)
{
    return a->rules == b->rules && text_equal(text_of(a->file), text_of(b->file)) &&
           text_equal(blob_text(a->pack), blob_text(b->pack)) &&
           json_documents_equal(&a->document, &b->document) &&
           problem_lists_equal(&a->problems, &b->problems);
}

const struct definition *definition_ref(const struct definition *definition)
{
    if (definition)
        shared_ref(definition->source);
    return definition;
}

void definition_unref(const struct definition *definition)
{
    if (definition)
        shared_unref(definition->source);
}

char *definition_address(const struct definition *definition)
{
    return xformat("%s:%s", definition->type->name, definition->key);
}

struct problem *definition_problem(const struct definition *definition, enum problem_code code,
                                   const char *at, struct json_mark *mark, const char *format, ...)
{
    const struct source *source = definition->source;
    struct place place = source_author(source, at);
    struct json_mark own_mark = definition->mark;
    if (at && source->file)
        place.position = json_locate(&source->document, mark ? mark : &own_mark, at);
    va_list arguments;
    va_start(arguments, format);
    struct problem *problem = problem_vnew(code, place, format, arguments);
    va_end(arguments);
    problem->address = definition_address(definition);
    return problem;
}

struct asset_id *definition_parent_id(const struct definition *definition)
{
    return definition->parent_kind == PARENT_KEY
               ? asset_id_new(definition->type, text_of(definition->parent_key))
               : NULL;
}

const char *definition_parent_token(const struct definition *definition)
{
    struct text parent = json_member(definition->body, TEXT("Parent"));
    return parent.data ? parent.data : definition->body.data;
}

bool definition_takes_container_tags(const struct definition *definition)
{
    return definition->container && !definition->is_generated && !definition_is_patch(definition) &&
           definition->rule->mode != MODE_GENERATE_ID;
}

const struct definition *definition_children_at(const struct definition *definition,
                                                const char *body, size_t *count)
{
    const struct definition *children = definition->children;
    size_t low = 0;
    for (size_t high = definition->child_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (children[middle].body.data < body)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0;
         low + *count < definition->child_count && children[low + *count].body.data == body;)
        ++*count;
    return children ? children + low : NULL;
}

bool store_fits_better(const struct store_type *a, const struct store_type *b)
{
    int order = COMPARE(strlen(a->folded_path), strlen(b->folded_path));
    return order ? order > 0 : strlen(a->extension) > strlen(b->extension);
}
