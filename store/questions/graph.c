/* The edges of an asset are those of the text that its served value is made of: its own layer, what
 * that takes through `super`, its patches, and its defaults. */
#include "codecs/base/fold.h"
#include "codecs/game/outline.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/questions/finder.h"
#include "store/questions/leaves.h"
#include "store/questions/links.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"
#include "store/questions/reviewed_edges.h"
#include "store/sets.h"

struct edge {
    const struct asset_id *target; /* Holds a reference. */
    const char *kind;
    const struct definition *written_in;
    const char *spelling; /* As written, where that is known. */
    const char *at;       /* Its token in a patched text, where that is known. */
};

typedef LIST(struct edge) edge_list;

/* A layer's problems are in the order of its mentions, so `next` only moves on. */
static const char *take_spelling(const struct layer *layer, size_t *next, const struct asset_id *id)
{
    while (*next < layer_problems(layer)->count &&
           layer_problems(layer)->items[*next]->code != PROBLEM_REF_MISSING)
        ++*next;
    const struct problem *problem =
        *next < layer_problems(layer)->count ? layer_problems(layer)->items[*next] : NULL;
    if (!problem || id->store == NO_STORE ||
        !fold_equal(text_of(problem->wanted), asset_id_folded_key(id)))
        return NULL;
    ++*next;
    return problem->wanted;
}

static void add_family_edges(edge_list *edges, const struct layer *layer,
                             const struct definition *definition)
{
    if (definition->parent_kind == PARENT_KEY &&
        (layer->resolved.has_parent || !definition->parent_is_implied))
        list_add(edges, (struct edge){ definition_parent_id(definition), "parent", definition,
                                       definition->parent_key });
    if (definition->parent_kind == PARENT_CONTAINER)
        list_add(edges, (struct edge){ shared_ref(definition->container->id), "parent", definition,
                                       definition->parent_key });
    for (uint32_t i = 0; !definition_is_patch(definition) && i < definition->child_count; i++)
        if (resolved_contains(&layer->resolved, &definition->children[i]))
            list_add(edges, (struct edge){ shared_ref(definition->children[i].id), "contains",
                                           definition, definition->children[i].key });
}

static bool keeps_former_value(const struct layer *layer)
{
    return layer->state != LAYER_GOOD && layer->resolved.value;
}

struct former_reader {
    edge_list *edges;
    const struct resolved *former;
    struct finder finder;
    path_steps steps;
};

static struct asset_id *link_target_new(const struct link *link)
{
    return link->store ? asset_id_new(link->store, link->name) : asset_id_new_file(link->name);
}

static void add_if_own(void *context, const struct link *link)
{
    struct former_reader *reader = context;
    const struct definition *definition = reader->former->definition;
    struct text unused;
    reader->steps.count = 0;
    bool is_name = finder_steps_to(&reader->finder, &reader->steps, resolved_served(reader->former),
                                   link->token.data);
    struct text own = finder_find_own(&reader->finder, definition, &reader->steps, &unused);
    /* A patch's array has only some of the elements, and an object has become an inline asset. */
    bool is_own =
        is_name ? own.data != NULL : !is_json_object(own) && text_contains(own, link->token);
    bool is_default =
        reader->former->is_typed &&
        !finder_follow(&reader->finder, blob_text(reader->former->value), &reader->steps).data;
    if (is_own || is_default)
        list_add(reader->edges, (struct edge){ .target = link_target_new(link),
                                               .kind = link->store ? "ref" : "file",
                                               .written_in = definition });
}

/* A layer's mentions are of its present text, so those of a kept value are found again. */
static void add_former_edges(edge_list *edges, const struct registry *registry,
                             const struct layer *layer)
{
    struct former_reader reader = { .edges = edges, .former = &layer->resolved };
    add_family_edges(edges, layer, layer->resolved.definition);
    links_each_of_layer(registry, layer, add_if_own, &reader);
    finder_clear(&reader.finder);
    list_clear(&reader.steps);
}

/* A patched text has several authors. An edge is taken to be where its name first stands. */
static void place_edges(edge_list *edges, size_t first, const struct definition *definition)
{
    struct table tokens = { 0 };
    struct text body = definition_body(definition);
    for (const char *at = body.data; at < text_end(body); at = json_token_end(at, text_end(body))) {
        char *name = json_string_copy(text_between(at, json_token_end(at, text_end(body))));
        char *folded = name ? fold_copy(text_of(name)) : NULL;
        if (folded && !table_find(&tokens, text_of(folded)))
            table_set_pointer(&tokens, text_of(folded), (char *)at);
        free(folded);
        free(name);
    }
    for (size_t i = first; i < edges->count; i++) {
        const struct asset_id *id = edges->items[i].target;
        char *folded = fold_copy(id->store == NO_STORE ? id->item.name : text_of(id->key));
        edges->items[i].at = table_get_pointer(&tokens, text_of(folded));
        free(folded);
    }
    table_clear(&tokens);
}

static void add_layer_edges(edge_list *edges, const struct layer *layer)
{
    size_t next_problem = 0;
    size_t first = edges->count;
    add_family_edges(edges, layer, layer->definition);
    list_each (id, layer_mentions(layer))
        list_add(edges,
                 (struct edge){ shared_ref(*id), (*id)->store == NO_STORE ? "file" : "ref",
                                layer->definition, take_spelling(layer, &next_problem, *id) });
    if (layer->definition->source->extras->patched)
        place_edges(edges, first, layer->definition);
}

/* A failed layer counts too, with both its text and the value that it keeps: it is what a modder is
 * asking about. */
static void list_edges(edge_list *edges, const struct registry *registry, const struct entry *entry)
{
    for (uint32_t i = entry->layer_count; i--;) {
        const struct layer *layer = &entry->layers[i];
        if (!layer_is_in_force(layer))
            continue;
        add_layer_edges(edges, layer);
        if (keeps_former_value(layer))
            add_former_edges(edges, registry, layer);
        if (layer_hides_lower(layer))
            break;
    }
}

static int compare_edges(const void *a, const void *b)
{
    const struct edge *left = a;
    const struct edge *right = b;
    int order = strcmp(left->kind, right->kind);
    if (!order)
        order = item_compare(&left->target, &right->target);
    return order ? order
                 : text_compare(text_of(left->written_in->source->file),
                                text_of(right->written_in->source->file));
}

static char *name_target(const struct registry *registry, const struct edge *edge, bool *is_missing)
{
    const struct asset_id *id = edge->target;
    if (id->store == NO_STORE) {
        *is_missing = !table_find_like(&registry->files, &id->item) &&
                      !outline_has_file(registry->rules->outline, id->item.name);
        return xformat(COMMON_FOLDER "%s", id->item.name.data);
    }
    const struct entry *entry = registry_find(registry, id);
    /* An inline asset is kept with its container, though a broken file defines only its own key. */
    *is_missing = !entry_is_defined(entry) &&
                  !(entry && entry->served && strcmp(edge->kind, "contains") == 0);
    if (!*is_missing)
        return entry_address(entry);
    const struct store_type *type = registry->stores[id->store].type;
    const char *outlined = outline_spelling(
        registry->rules->outline, (struct name){ NAME_ASSET, type, asset_id_folded_key(id) });
    const char *spelling = outlined ? outlined : edge->spelling;
    *is_missing = !outlined;
    return xformat("%s:%s", type->name, spelling ? spelling : asset_id_folded_key(id).data);
}

/* With `only`, the edges to that target, under the name of their source. Returns whether there is
 * any among them that is not to a parent. */
static bool put_edges(struct buffer *json, const struct registry *registry,
                      const struct entry *entry, const struct asset_id *only)
{
    edge_list edges = { 0 };
    list_edges(&edges, registry, entry);
    list_sort(&edges, compare_edges);
    bool names_one = false;
    list_each (edge, &edges) {
        if ((edge != edges.items && compare_edges(edge, edge - 1) == 0) ||
            (only && !asset_id_equal(edge->target, only)))
            continue;
        names_one = names_one || strcmp(edge->kind, "parent") != 0;
        bool is_missing = false;
        char *address = only ? entry_address(entry) : name_target(registry, edge, &is_missing);
        json_open(json, NULL, '{');
        json_put_string(json, "address", address);
        json_put_string(json, "kind", edge->kind);
        struct place author = source_author(edge->written_in->source, edge->at);
        json_put_string(json, "pack", author.pack);
        json_put_string(json, "file", author.file);
        if (!only)
            json_put_bool(json, "missing", is_missing);
        buffer_add_char(json, '}');
        free(address);
    }
    list_each (edge, &edges)
        shared_unref(edge->target);
    list_clear(&edges);
    return names_one;
}

bool ask_uses(const struct registry *registry, const struct text *arguments, size_t count,
              struct buffer *json, struct error *error)
{
    (void)count;
    struct name name;
    if (reviewed_name_parse(registry, arguments[0], &name))
        return reviewed_write_uses(json, registry, name, error);
    const struct entry *entry;
    if (!find_asked(registry, arguments[0], &entry, error))
        return false;
    if (!entry_is_defined(entry))
        return report_not_served(registry, arguments[0], error);
    buffer_add_char(json, '[');
    size_t start = json->length;
    put_edges(json, registry, entry, NULL);
    reviewed_add_uses(json, start, registry, entry);
    buffer_add_char(json, ']');
    return true;
}

static void add_members(struct table *users, const struct table *sets, const struct asset_id *id)
{
    sorted_set_each (const struct asset_id, user, sets_members(sets, &id->item))
        table_put(users, user);
}

/* No table says what a kept value names, so each that there is may be a user. */
static void add_keepers(struct table *users, const struct registry *registry)
{
    table_each (const struct entry, entry, &registry->with_problems)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            if (keeps_former_value(&entry->layers[i]))
                table_put(users, entry->id);
}

static void find_users(struct table *users, const struct registry *registry,
                       const struct asset_id *id)
{
    add_members(users, id->store == NO_STORE ? &registry->file_users : &registry->referrers, id);
    if (id->store == NO_STORE)
        return;
    add_members(users, &registry->children, id);
    const struct entry *entry = registry_find(registry, id);
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct definition *definition = entry->layers[i].definition;
        if (definition->container)
            table_put(users, definition->container->id);
        for (uint32_t j = 0; j < definition->child_count; j++)
            table_put(users, definition->children[j].id);
    }
}

struct link_search {
    const struct asset_id *target;
    bool is_found;
};

static void look_at_link(void *context, const struct link *link)
{
    struct link_search *search = context;
    struct asset_id *id = link_target_new(link);
    search->is_found = search->is_found || asset_id_equal(id, search->target);
    shared_unref(id);
}

static bool links_to(const struct registry *registry, const struct entry *entry,
                     const struct asset_id *target)
{
    struct link_search search = { target };
    links_each(registry, entry, look_at_link, &search);
    return search.is_found;
}

static void put_heir(struct buffer *json, const struct entry *heir, const struct entry *parent,
                     const struct asset_id *target)
{
    char *address = entry_address(heir);
    char *parent_address = entry_address(parent);
    const struct source *source = entry_base(heir)->resolved.definition->source;
    json_open(json, NULL, '{');
    json_put_string(json, "address", address);
    json_put_string(json, "kind", target->store == NO_STORE ? "file" : "ref");
    json_put_string(json, "pack", source->pack->data);
    json_put_string(json, "file", source->file);
    json_put_string(json, "inherited_from", parent_address);
    buffer_add_char(json, '}');
    free(parent_address);
    free(address);
}

/* The descendants of `users` whose value still names the target, though their own text does not. */
static void put_heirs(struct buffer *json, const struct registry *registry, const entry_list *users,
                      const struct asset_id *target)
{
    struct table seen = { 0 };
    entry_list parents = { 0 };
    entry_list children = { 0 };
    list_each (user, users) {
        table_put(&seen, (*user)->id);
        if (links_to(registry, *user, target))
            list_add(&parents, *user);
    }
    for (size_t i = 0; i < parents.count; i++) {
        children.count = 0;
        registry_list_children(registry, parents.items[i], &children);
        list_each (child, &children) {
            if (table_find_like(&seen, &(*child)->item) || !links_to(registry, *child, target))
                continue;
            table_put(&seen, (*child)->id);
            put_heir(json, *child, parents.items[i], target);
            list_add(&parents, *child);
        }
    }
    list_clear(&children);
    list_clear(&parents);
    table_clear(&seen);
}

bool ask_used_by(const struct registry *registry, const struct text *arguments, size_t count,
                 struct buffer *json, struct error *error)
{
    if (count > 1 && !text_is(arguments[1], "INHERITED"))
        return error_set(error, "syntax error; the only option is INHERITED");
    const struct store_type *type = NULL;
    struct text key;
    struct name name;
    if (reviewed_name_parse(registry, arguments[0], &name) &&
        !text_starts_with(arguments[0], TEXT(COMMON_FOLDER)))
        return reviewed_write_users(json, registry, name, error);
    if (!text_starts_with(arguments[0], TEXT(COMMON_FOLDER)) &&
        !asset_address_parse(registry->rules, arguments[0], &type, &key, error))
        return false;
    struct asset_id *id = type ? asset_id_new(type, key)
                               : asset_id_new_file(text_from(arguments[0], strlen(COMMON_FOLDER)));
    struct table users = { 0 };
    entry_list entries = { 0 };
    find_users(&users, registry, id);
    bool is_known = users.count || !type || registry_find(registry, id) ||
                    outline_has_key(registry->rules->outline, type, key);
    add_keepers(&users, registry);
    table_each (const struct asset_id, user, &users)
        if (registry_find(registry, user))
            list_add(&entries, registry_find(registry, user));
    list_sort(&entries, item_compare);
    buffer_add_char(json, '[');
    size_t start = json->length;
    entry_list direct = { 0 };
    list_each (entry, &entries)
        if (put_edges(json, registry, *entry, id))
            list_add(&direct, *entry);
    reviewed_add_users(json, start, registry,
                       type ? (struct name){ NAME_ASSET, type, key }
                            : (struct name){ .space = NAME_PATH, .text = arguments[0] });
    if (count > 1)
        put_heirs(json, registry, &direct, id);
    list_clear(&direct);
    bool ok = is_known || json->length > start || report_not_served(registry, arguments[0], error);
    buffer_add_char(json, ']');
    list_clear(&entries);
    table_clear(&users);
    shared_unref(id);
    return ok;
}
