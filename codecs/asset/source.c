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

static const struct source_extras no_extras;

static void source_clear(void *object)
{
    struct source *source = object;
    if (source->extras != &no_extras) {
        struct source_extras *extras = (struct source_extras *)source->extras;
        patched_free(extras->patched);
        shared_list_clear(&extras->problems);
        list_clear(&extras->outline);
        free(extras->marks);
        free(extras);
    }
    for (uint32_t i = 0; i < source->definition_count; i++)
        shared_unref(source->definitions[i].id);
    shared_unref(source->text);
    shared_unref(source->pack);
    shared_unref(source->rules);
}

/* A source in the making. It takes all of this over. */
struct makings {
    const struct source_origin *origin;
    struct json_document document;
    struct source_extras extras; /* The last problem is the cause if there is no document. */
    found_definition_list found;
    bool is_text_patch; /* Whatever it says. */
};

static void split(struct makings *makings)
{
    const struct source_origin *origin = makings->origin;
    makings->extras.outline = json_outline_if_deep(blob_text(makings->document.json));
    const struct source draft = { .rules = origin->rules,
                                  .pack = origin->pack,
                                  .file = origin->file,
                                  .extras = &makings->extras,
                                  .text = makings->document.json,
                                  .layout_length = (uint32_t)makings->document.layout_length,
                                  .kind = origin->kind };
    struct problem *failure = source_split(&draft, origin->type, origin->key,
                                           makings->is_text_patch || !draft.text, &makings->found);
    if (!failure)
        return;
    list_add(&makings->extras.problems, failure);
    list_clear(&makings->extras.outline);
    json_document_clear(&makings->document);
    split(makings);
}

static size_t room_for(struct text string)
{
    return string.data ? string.length + 1 : 0;
}

/* Moves `room` on. None stays NULL. */
static const char *place_string(char **room, struct text string)
{
    char *start = *room;
    if (string.data)
        *room = text_place(start, string);
    return string.data ? start : NULL;
}

static void place_definitions(struct source *source, struct makings *makings, char **room)
{
    const found_definition_list *found = &makings->found;
    if (found->count > 1 && found->items[found->count - 1].mark.json_offset)
        makings->extras.marks = xcalloc(found->count, sizeof *makings->extras.marks);
    for (size_t i = 0; i < found->count; i++) {
        const struct found_definition *each = &found->items[i];
        struct definition *definition = &source->definitions[source->definition_count++];
        *definition = each->definition;
        definition->source = source;
        definition->container = i ? &source->definitions[each->container] : NULL;
        definition->children = &source->definitions[each->first_child];
        definition->parent_key = place_string(room, text_of(each->definition.parent_key));
        free((char *)each->definition.parent_key);
        if (makings->extras.marks)
            makings->extras.marks[i] = each->mark;
    }
}

static struct source *assemble(struct makings *makings)
{
    const struct source_origin *origin = makings->origin;
    struct text file = text_of(origin->file);
    struct text path =
        origin->rules->patch_rules == PATCH_RULES_MODS ? text_of(origin->path) : NO_TEXT;
    /* Nearly always, the file's name ends in the path. */
    struct text own_path = file.data && text_ends_with(file, path) ? NO_TEXT : path;
    size_t size = sizeof(struct source) + room_for(file) + room_for(own_path);
    list_each (found, &makings->found)
        size += sizeof found->definition + room_for(text_of(found->definition.parent_key));

    struct source *source = shared_new(size, source_clear);
    char *room = (char *)(source->definitions + makings->found.count);
    source->file = place_string(&room, file);
    place_string(&room, own_path);
    source->path_start = path.data ? (uint32_t)(room - room_for(path) - (char *)source) : 0;
    place_definitions(source, makings, &room);
    source->rules = shared_ref(origin->rules);
    source->pack = shared_ref(origin->pack);
    source->extras = &makings->extras;
    atomic_init(&source->text, makings->document.json);
    source->layout_length = (uint32_t)makings->document.layout_length;
    source->kind = origin->kind;
    return source;
}

static void read_priority(const struct source *source, struct source_extras *extras)
{
    struct text priority = json_member(definition_body(source->definitions), TEXT("$Priority"));
    if (!priority.data || text_to_integer(priority, &extras->priority))
        return;
    struct problem *problem =
        definition_problem(source->definitions, PROBLEM_PATCH, priority.data, NULL,
                           "$Priority must be a whole number, so 0 is used");
    problem->severity = SEVERITY_WARNING;
    list_add(&extras->problems, problem);
}

static bool patches_text(const struct source *source)
{
    if (source->kind == SOURCE_ASSET || source->rules->patch_rules != PATCH_RULES_MODS ||
        !source->text)
        return false;
    int64_t priority = 0;
    text_to_integer(json_member(definition_body(source->definitions), TEXT("$Priority")),
                    &priority);
    return priority != SAVED_PRIORITY && priority != LIVE_PRIORITY;
}

static const struct source_extras *keep_extras(const struct source_extras *extras)
{
    if (!extras->patched && !extras->outline.items && !extras->problems.items &&
        !extras->priority && !extras->marks)
        return &no_extras;
    return memcpy(xmalloc(sizeof *extras), extras, sizeof *extras);
}

static struct source *finish(struct makings *makings)
{
    split(makings);
    struct source *source = assemble(makings);
    list_clear(&makings->found);
    source->patches_text = makings->is_text_patch || patches_text(source);
    if (source->kind != SOURCE_ASSET && !source->patches_text)
        read_priority(source, &makings->extras);
    list_each (problem, &makings->extras.problems)
        string_replace(&(*problem)->address, definition_address(source->definitions));
    source->extras = keep_extras(&makings->extras);
    return source;
}

struct source *source_decode(const struct source_origin *origin, struct text bytes)
{
    struct makings makings = { .origin = origin };
    struct place place = { .pack = origin->pack->data, .file = origin->file };
    struct json_dialect dialect = ruleset_dialect(origin->rules);
    problem_list *problems = &makings.extras.problems;
    if (origin->kind == SOURCE_ASSET)
        origin->type->format->decode(bytes, dialect, place, &makings.document, problems);
    else
        json_decode(bytes, dialect, place, &makings.document, problems);
    return finish(&makings);
}

struct source *source_new_broken(const struct source_origin *origin, struct problem *failure)
{
    struct makings makings = { .origin = origin };
    list_add(&makings.extras.problems, failure);
    return finish(&makings);
}

struct source *source_new_decoded(const struct source_origin *origin, struct json_document document,
                                  problem_list problems)
{
    struct source *source = finish(
        &(struct makings){ .origin = origin, .document = document, .extras.problems = problems });
    /* It had those that have just been found again. */
    problem_list *now = (problem_list *)&source->extras->problems;
    while (source->text && now->count > problems.count)
        shared_unref(now->items[--now->count]);
    return source;
}

struct source *source_new_patched(const struct source_origin *origin, struct json_document document,
                                  struct patched patched)
{
    struct makings makings = { .origin = origin, .document = document };
    makings.extras.patched = memcpy(xmalloc(sizeof patched), &patched, sizeof patched);
    return finish(&makings);
}

struct source *source_new_text_patch(struct source_origin origin, const struct json_file *patch)
{
    origin.pack = patch->pack;
    origin.file = patch->item.name.data;
    origin.kind = SOURCE_PATCH;
    shared_ref(patch->document.json);
    return finish(
        &(struct makings){ .origin = &origin, .document = patch->document, .is_text_patch = true });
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
    if (!source->extras->patched || !at)
        return (struct place){ .pack = source->pack->data, .file = source->file };
    const struct json_file *author = passages_author_at(
        &source->extras->patched->passages, (size_t)(at - source_document(source).json->data));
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
    if (a->rules != b->rules || !text_equal(text_of(a->file), text_of(b->file)) ||
        !text_equal(blob_text(a->pack), blob_text(b->pack)) ||
        !problem_lists_equal(&a->extras->problems, &b->extras->problems))
        return false;
    struct json_document documents[] = { source_share_document(a), source_share_document(b) };
    bool is_equal = json_documents_equal(&documents[0], &documents[1]);
    json_document_clear(&documents[0]);
    json_document_clear(&documents[1]);
    return is_equal;
}

struct position source_locate(const struct source *source, struct json_mark *mark, const char *at)
{
    struct json_document document = source_document(source);
    return json_locate(&document, mark, at);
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
    struct json_mark own_mark = definition_mark(definition);
    if (at && source->file)
        place.position = source_locate(source, mark ? mark : &own_mark, at);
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
    struct text parent = json_member(definition_body(definition), TEXT("Parent"));
    return parent.data ? parent.data : definition_body(definition).data;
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
        if (definition_body(&children[middle]).data < body)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0; low + *count < definition->child_count &&
                     definition_body(&children[low + *count]).data == body;)
        ++*count;
    return children ? children + low : NULL;
}

bool store_fits_better(const struct store_type *a, const struct store_type *b)
{
    int order = COMPARE(strlen(a->folded_path), strlen(b->folded_path));
    return order ? order > 0 : strlen(a->extension) > strlen(b->extension);
}
