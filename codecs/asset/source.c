#include "codecs/asset/source.h"

#include "codecs/asset/split.h"
#include "codecs/json/scan.h"

static void source_clear(void *object)
{
    struct source *source = object;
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
    struct source *source = shared_new(sizeof *source + file.length + 1, source_clear);
    text_place((char *)(source + 1), file);
    source->rules = shared_ref(origin->rules);
    source->pack = shared_ref(origin->pack);
    source->file = file.data ? (const char *)(source + 1) : NULL;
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

/* The last problem is the cause if there is no document. */
static struct source *finish(struct source *source, const struct source_origin *origin)
{
    source_split(source, origin->type, origin->key);
    if (source->kind != SOURCE_ASSET)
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
    struct place place = { .pack = source->pack->data, .file = source->file };
    struct json_mark own_mark = definition->mark;
    if (at && source->file)
        place.position = json_locate(&source->document, mark ? mark : &own_mark, at);
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    struct problem *problem = problem_new(code, place, "%s", message);
    problem->address = definition_address(definition);
    free(message);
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
    return children + low;
}
