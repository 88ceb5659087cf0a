#include "store/questions/reviewed_edges.h"

#include "codecs/base/fold.h"
#include "codecs/game/outline.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/documents.h"
#include "store/nearest.h"
#include "store/patches/patchwork.h"
#include "store/sets.h"
#include "store/verdict.h"

bool layer_hides_lower(const struct layer *layer)
{
    return layer->resolved.value && !layer_is_patch(layer) &&
           layer->definition->parent_kind != PARENT_SUPER &&
           layer->resolved.definition->parent_kind != PARENT_SUPER;
}

bool reviewed_name_parse(const struct registry *registry, struct text address, struct name *out)
{
    struct text key = address;
    struct text store = text_cut(&key, ':');
    if (!registry->rules->game_checks || (key.data && ruleset_find(registry->rules, store)))
        return false;
    if (key.data && (text_is(store, ROLE_STORE) || text_is(store, TRANSLATION_STORE))) {
        *out = (struct name){ .space = text_is(store, ROLE_STORE) ? NAME_ROLE : NAME_TRANSLATION,
                              .text = key };
        return true;
    }
    *out = (struct name){ .space = NAME_PATH, .text = address };
    return text_starts_with(address, TEXT(COMMON_FOLDER)) ||
           text_starts_with(address, TEXT("Server/"));
}

static char *address_of(struct name name)
{
    const char *store = name.store                       ? name.store->name
                        : name.space == NAME_ROLE        ? ROLE_STORE
                        : name.space == NAME_TRANSLATION ? TRANSLATION_STORE
                                                         : NULL;
    return xformat("%s%s%.*s", store ? store : "", store ? ":" : "", (int)name.text.length,
                   name.text.data);
}

static struct name target_of(const struct registry *registry, const struct outgoing *link)
{
    return (struct name){ link->space,
                          link->space == NAME_ASSET ? registry->stores[link->store].type : NULL,
                          text_of(link->text) };
}

/* NULL if it is missing. */
static const char *find_spelling(const struct registry *registry, struct name name)
{
    const struct entry *entry =
        name.store ? store_find(&registry->stores[name.store->number], name.text) : NULL;
    const struct declaration *declared = name.store ? NULL : documents_find(registry, name);
    if (entry_is_defined(entry) || declared)
        return declared ? declared->spelling : entry_spelling(entry)->key;
    if (name.space == NAME_PATH && text_starts_with(name.text, TEXT(COMMON_FOLDER)) &&
        table_find(&registry->files, text_from(name.text, strlen(COMMON_FOLDER))))
        return name.text.data;
    return outline_has(registry->rules->outline, name)
               ? outline_spelling(registry->rules->outline, name)
               : NULL;
}

/* Takes over the address. `is_missing` is NULL for a user. */
static void add_edge(string_list *edges, char *address, const struct verdict *verdict,
                     const struct outgoing *link, const bool *is_missing)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "address", address);
    json_put_string(&json, "kind", link->space == NAME_PATH ? "file" : "ref");
    json_put_string(&json, "pack",
                    (verdict->source ? verdict->source->pack : verdict->document->pack)->data);
    json_put_string(&json, "file", verdict->item.name.data);
    if (is_missing)
        json_put_bool(&json, "missing", *is_missing);
    buffer_add_char(&json, '}');
    list_add(edges, buffer_take(&json));
    free(address);
}

static void put_new_edges(struct buffer *json, size_t start, string_list *edges)
{
    struct table known = { 0 };
    struct buffer earlier = { 0 };
    buffer_add(&earlier, text_from(buffer_text(json), start - 1));
    buffer_add_char(&earlier, ']');
    for (struct json_cursor edge = json_enter(buffer_text(&earlier)); json_step(&edge);)
        table_add_name(&known, edge.value);
    string_list_sort(edges);
    list_each (edge, edges)
        if (!table_find(&known, text_of(*edge)))
            json_put_json(json, NULL, text_of(*edge));
    string_list_clear(edges);
    buffer_clear(&earlier);
    table_clear(&known);
}

static void add_use(string_list *edges, const struct registry *registry,
                    const struct verdict *verdict, const struct outgoing *link)
{
    struct name target = target_of(registry, link);
    const char *spelling = find_spelling(registry, target);
    target.text = spelling ? text_of(spelling) : target.text;
    add_edge(edges, address_of(target), verdict, link, &(bool){ !spelling });
}

void reviewed_add_uses(struct buffer *json, size_t start, const struct registry *registry,
                       const struct entry *entry)
{
    string_list edges = { 0 };
    for (uint32_t i = entry->layer_count; i--;) {
        const struct layer *layer = &entry->layers[i];
        if (!layer_is_in_force(layer) &&
            !patchwork_has_applied(registry, layer->definition->source))
            continue;
        const struct verdict *verdict =
            table_find(&registry->verdicts, text_of(layer->definition->source->file));
        for (size_t j = 0; verdict && j < verdict->links.count; j++) {
            const struct outgoing *link = &verdict->links.items[j];
            if (link->written_in && asset_id_equal(link->written_in->id, entry->id))
                add_use(&edges, registry, verdict, link);
        }
        if (layer_hides_lower(layer))
            break;
    }
    put_new_edges(json, start, &edges);
}

/* NULL if a later pack has replaced it. */
static char *name_asset(const struct registry *registry, const struct definition *definition)
{
    const struct entry *entry = registry_find(registry, definition->id);
    for (uint32_t i = entry ? entry->layer_count : 0; i--;) {
        const struct layer *layer = &entry->layers[i];
        if (text_equal(text_of(layer->definition->source->file), text_of(definition->source->file)))
            return entry_address(entry);
        if (layer_is_in_force(layer) && layer_hides_lower(layer))
            break;
    }
    return NULL;
}

/* Likewise. */
static char *name_document(const struct registry *registry, const struct document *document)
{
    const struct declaration *own = document->declarations.items[0];
    list_each (declaration, &document->declarations)
        own = (*declaration)->space == NAME_ROLE ? *declaration : own;
    struct name name = { .space = own->space, .text = text_of(own->spelling) };
    return documents_find(registry, name) == own ? address_of(name) : NULL;
}

static bool leads_to(const struct registry *registry, const struct outgoing *link, struct name name)
{
    struct name target = target_of(registry, link);
    return target.space == name.space && target.store == name.store &&
           (name_minds_case(name.space) ? text_equal : fold_equal)(target.text, name.text);
}

void reviewed_add_users(struct buffer *json, size_t start, const struct registry *registry,
                        struct name name)
{
    string_list edges = { 0 };
    struct buffer key = { 0 };
    name_write(&key, name);
    struct item probe = item_probe(buffer_text(&key));
    sorted_set_each (const struct verdict, verdict, sets_members(&registry->needed_by, &probe)) {
        list_each (link, &verdict->links) {
            char *user = !leads_to(registry, link, name) ? NULL
                         : link->written_in              ? name_asset(registry, link->written_in)
                                            : name_document(registry, verdict->document);
            if (user)
                add_edge(&edges, user, verdict, link, NULL);
        }
    }
    put_new_edges(json, start, &edges);
    buffer_clear(&key);
}

static bool fail_unknown(const struct registry *registry, struct name name, struct error *error)
{
    struct nearest nearest;
    struct buffer hint = { 0 };
    nearest_init(&nearest, registry);
    struct suggestion suggestion = { .wanted = name_as_offered(name) };
    bool is_path = name.space == NAME_PATH;
    if (!is_path || text_starts_with(name.text, TEXT(COMMON_FOLDER)))
        nearest_offer(&nearest, name, &suggestion);
    char *near =
        suggestion.best ? xformat("%s%s", is_path ? COMMON_FOLDER : "", suggestion.best) : NULL;
    suggestion_append(&(struct suggestion){ .best = near }, &hint);
    free(near);
    char *address = address_of(name);
    error_set(error, "no pack has \"%.*s\"%s", TEXT_SHOWN(text_of(address)), buffer_string(&hint));
    free(address);
    buffer_clear(&hint);
    nearest_clear(&nearest);
    return false;
}

bool reviewed_write_uses(struct buffer *json, const struct registry *registry, struct name name,
                         struct error *error)
{
    const struct declaration *declared = documents_find(registry, name);
    if (!declared)
        return fail_unknown(registry, name, error);
    const struct verdict *verdict = table_find_like(&registry->verdicts, &declared->document->item);
    if (!verdict)
        return error_set(error, "the files of %s are not checked, so what they use is not known",
                         declared->document->pack->data);
    string_list edges = { 0 };
    for (size_t i = 0; name.space != NAME_TRANSLATION && i < verdict->links.count; i++)
        add_use(&edges, registry, verdict, &verdict->links.items[i]);
    buffer_add_char(json, '[');
    put_new_edges(json, json->length, &edges);
    buffer_add_char(json, ']');
    return true;
}

bool reviewed_write_users(struct buffer *json, const struct registry *registry, struct name name,
                          struct error *error)
{
    buffer_add_char(json, '[');
    size_t start = json->length;
    reviewed_add_users(json, start, registry, name);
    bool ok = json->length > start || name.space == NAME_PATH || find_spelling(registry, name) ||
              fail_unknown(registry, name, error);
    buffer_add_char(json, ']');
    return ok;
}
