/* Which names a rename changes, and whether it may. */
#include "codecs/base/fold.h"
#include "codecs/fields/template.h"
#include "codecs/game/outline.h"
#include "store/checks/translations.h"
#include "store/documents.h"
#include "store/editor/rename/steps.h"
#include "store/nearest.h"

const char *rename_store_of(struct name name)
{
    return name.space == NAME_ASSET  ? name.store->name
           : name.space == NAME_ROLE ? ROLE_STORE
                                     : TRANSLATION_STORE;
}

bool renamed_only_in_case(const struct renamed *renamed)
{
    return !name_minds_case(renamed->from.space) &&
           fold_equal(renamed->from.text, renamed->to.text);
}

bool rename_read_address(const struct ruleset *rules, struct text address, struct name *out,
                         struct error *error)
{
    *out = (struct name){ .text = address };
    struct text store = text_cut(&out->text, ':');
    if (out->text.length && rules->game_checks && !ruleset_find(rules, store)) {
        out->space = text_is(store, ROLE_STORE)          ? NAME_ROLE
                     : text_is(store, TRANSLATION_STORE) ? NAME_TRANSLATION
                                                         : NAME_ASSET;
    }
    return out->space != NAME_ASSET ||
           asset_address_parse(rules, address, &out->store, &out->text, error);
}

const char *rename_why_fixed(const struct rename_plan *plan, const struct registry *registry,
                             struct text pack)
{
    const struct pack_info *info = pack_order_find(registry->packs, pack);
    if (text_equal(pack, TEXT(GAME_PACK)))
        return "the base game";
    if (!info || !info->path)
        return "no folder";
    if (info->is_archive)
        return "an archive";
    return plan->keeps_to_writable && !info->is_writable ? "a pack that is not writable" : NULL;
}

static struct name name_of(const struct definition *definition)
{
    return (struct name){ .store = definition->type, .text = text_of(definition->key) };
}

static const struct entry *entry_of(const struct registry *registry, struct name name)
{
    return name.space == NAME_ASSET ? store_find(&registry->stores[name.store->number], name.text)
                                    : NULL;
}

/* An object that might have been an asset under another Type defines nothing. */
static bool layer_defines(const struct layer *layer)
{
    return layer->defines && (layer->state != LAYER_ABSENT || layer->cause);
}

struct definer {
    struct text pack;
    const char *file; /* NULL for a built-in. */
    const char *spelling;
    const struct definition *definition; /* Of an asset. */
};

typedef LIST(struct definer) definer_list;

static definer_list definers_of(const struct registry *registry, struct name name)
{
    definer_list definers = { 0 };
    const struct entry *entry = entry_of(registry, name);
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct definition *definition = entry->layers[i].definition;
        if (layer_defines(&entry->layers[i]))
            list_add(&definers,
                     (struct definer){ layer_pack(&entry->layers[i]), definition->source->file,
                                       definition->key, definition });
    }
    if (name.space == NAME_ASSET)
        return definers;
    sorted_set_each (const struct declaration, declared, documents_declaring(registry, name))
        if (!name_minds_case(name.space) || text_equal(text_of(declared->spelling), name.text))
            list_add(&definers, (struct definer){ blob_text(declared->document->pack),
                                                  declared->document->item.name.data,
                                                  declared->spelling, NULL });
    return definers;
}

static const struct definition *outermost(const struct definition *definition)
{
    while (definition->container)
        definition = definition->container;
    return definition;
}

struct name rename_subject(const struct registry *registry, struct name name)
{
    definer_list definers = definers_of(registry, name);
    struct name subject = name;
    list_each (definer, &definers)
        if (definer->definition && definer->definition->container &&
            fold_equal(text_of(outermost(definer->definition)->key), name.text))
            subject = name_of(outermost(definer->definition));
    list_clear(&definers);
    return subject;
}

static bool refuse_unknown(const struct registry *registry, struct name name, struct error *error)
{
    struct nearest nearest;
    struct suggestion suggestion = { .wanted = name.text };
    struct buffer hint = { 0 };
    nearest_init(&nearest, registry);
    nearest_offer(&nearest, name, &suggestion);
    suggestion_append(&suggestion, &hint);
    error_set(error, "no pack defines %s:%.*s%s", rename_store_of(name), TEXT_SHOWN(name.text),
              buffer_string(&hint));
    buffer_clear(&hint);
    nearest_clear(&nearest);
    return false;
}

static void renamed_clear(void *object)
{
    struct renamed *renamed = object;
    free((char *)renamed->from.text.data);
    free((char *)renamed->to.text.data);
}

static void add_name(struct rename_plan *plan, struct name name, struct text new_key)
{
    struct buffer id = { 0 };
    name_write(&id, name);
    if (!table_find(&plan->names_by_old, buffer_text(&id))) {
        struct renamed *renamed = item_new(sizeof *renamed, buffer_text(&id), renamed_clear);
        renamed->from = renamed->to = name;
        renamed->from.text.data = text_copy(name.text);
        renamed->to.text = (struct text){ text_copy(new_key), new_key.length };
        list_add(&plan->names, table_adopt(&plan->names_by_old, renamed));
    }
    buffer_clear(&id);
}

/* Whether a definition of the name goes when the files of the plan's names are renamed. */
static bool check_definer(const struct rename_plan *plan, const struct registry *registry,
                          struct name name, const struct definer *definer, struct error *error)
{
    if (!definer->file)
        return error_set(error, "%s:%s is a built-in of the configuration", ADDRESS_OF(name));
    const char *fixed = rename_why_fixed(plan, registry, definer->pack);
    if (fixed)
        return error_set(error,
                         "%s:%s is defined in %s, which is in %s and cannot be changed, so the key "
                         "would stay",
                         ADDRESS_OF(name), definer->file, fixed);
    if (!definer->definition)
        return true;
    if (source_failure(definer->definition->source))
        return error_set(error, "%s does not load, so its inline keys are unknown; mend it first",
                         definer->file);
    const struct definition *container = outermost(definer->definition);
    return table_find_like(&plan->names_by_old, &container->id->item) ||
           error_set(error,
                     "%s:%s is inline in %s, and has its key from there; rename %s:%s instead",
                     ADDRESS_OF(name), definer->file, ADDRESS_OF(name_of(container)));
}

static bool check_old_name(const struct rename_plan *plan, const struct registry *registry,
                           struct name name, struct error *error)
{
    if (outline_has(registry->rules->outline, name))
        return error_set(error,
                         "%s:%s is defined by a pack of the outline, which cannot be changed, so "
                         "the key would stay",
                         ADDRESS_OF(name));
    definer_list definers = definers_of(registry, name);
    bool ok = definers.count || refuse_unknown(registry, name, error);
    list_each (definer, &definers)
        ok = ok && check_definer(plan, registry, name, definer, error);
    list_clear(&definers);
    return ok;
}

static bool check_new_name(const struct registry *registry, const struct renamed *renamed,
                           struct error *error)
{
    struct name name = renamed->to;
    size_t most = registry->rules->limits.key_bytes;
    if (name.text.length > most)
        return error_set(error,
                         "limit: the new key of %s:%s is longer than %zu bytes (limits.key_bytes)",
                         ADDRESS_OF(renamed->from), most);
    if (renamed_only_in_case(renamed))
        return true;
    if (outline_has(registry->rules->outline, name))
        return error_set(error, "%s:%s is taken: the outline has it", rename_store_of(name),
                         outline_spelling(registry->rules->outline, name));
    definer_list definers = definers_of(registry, name);
    const struct definer *first = definers.count ? definers.items : NULL;
    if (first)
        error_set(error, "%s:%s is taken: %s defines it", rename_store_of(name), first->spelling,
                  first->file ? first->file : "the configuration");
    bool is_free = !first;
    list_clear(&definers);
    return is_free;
}

static void write_inline_key(struct buffer *out, const struct definition *child,
                             struct text container_key)
{
    if (child->is_generated) {
        template_write_key(out, child->rule->generator.key, container_key);
    } else if (strcmp(child->key, child->container->key) == 0) {
        buffer_add(out, container_key);
    } else {
        buffer_add_char(out, '*');
        buffer_add(out, container_key);
        buffer_add_string(out, child->key + 1 + strlen(child->container->key));
    }
}

static void add_inline_names(struct rename_plan *plan, const struct registry *registry,
                             const struct definition *container, struct text new_key)
{
    struct buffer key = { 0 };
    for (uint32_t i = 0; i < container->child_count; i++) {
        const struct definition *child = &container->children[i];
        const struct entry *entry = registry_find(registry, child->id);
        struct layer_range layers = entry_layers_in_place(entry, child->source);
        bool is_real = false;
        for (size_t n = 0; n < layers.count; n++)
            is_real = is_real || layer_defines(layers.items[n]);
        key.length = 0;
        write_inline_key(&key, child, new_key);
        /* A template need not have the key in it. */
        if (is_real && !text_equal(buffer_text(&key), text_of(child->key)))
            add_name(plan, name_of(child), buffer_text(&key));
    }
    buffer_clear(&key);
}

/* One that cannot follow is no reason to refuse. The new key then lacks it, which is a problem of
 * its own. */
static void add_default_translation(struct rename_plan *plan, const struct registry *registry,
                                    const char *from, const char *to)
{
    struct renamed renamed = {
        .from = { .space = NAME_TRANSLATION, .text = text_of(from) },
        .to = { .space = NAME_TRANSLATION, .text = text_of(to) },
    };
    struct error error = { 0 };
    if (documents_find(registry, renamed.from)) {
        if (check_old_name(plan, registry, renamed.from, &error) &&
            check_new_name(registry, &renamed, &error))
            add_name(plan, renamed.from, renamed.to.text);
        else
            rename_leave(plan, LEFTOVER_NOTE, NULL, (struct position){ 0 },
                         "the default translation %s keeps its name, because %s", from,
                         error.message);
    }
    error_clear(&error);
}

static void add_followers(struct rename_plan *plan, const struct registry *registry,
                          const struct renamed *renamed)
{
    const struct entry *entry = entry_of(registry, renamed->from);
    if (!entry)
        return;
    for (uint32_t i = 0; i < entry->layer_count; i++)
        add_inline_names(plan, registry, entry->layers[i].definition, renamed->to.text);
    if (!registry->rules->game_checks)
        return;
    string_list from = { 0 };
    string_list to = { 0 };
    translations_list_defaults(&from, renamed->from.store, entry, renamed->from.text.data);
    translations_list_defaults(&to, renamed->from.store, entry, renamed->to.text.data);
    for (size_t i = 0; i < from.count && i < to.count; i++)
        add_default_translation(plan, registry, from.items[i], to.items[i]);
    string_list_clear(&from);
    string_list_clear(&to);
}

static void add_family(struct rename_plan *plan, const struct registry *registry, struct name name,
                       struct text new_key)
{
    add_name(plan, name, new_key);
    for (size_t i = 0; i < plan->names.count; i++)
        add_followers(plan, registry, plan->names.items[i]);
}

bool rename_has_indexes(const struct registry *registry, struct name name)
{
    struct rename_plan plan = { 0 };
    add_family(&plan, registry, name, TEXT(""));
    bool has_any = false;
    list_each (renamed, &plan.names)
        has_any = has_any || name_is_indexed((*renamed)->from);
    rename_plan_clear(&plan);
    return has_any;
}

/* As the highest pack spells it. */
static struct name as_defined(const struct registry *registry, struct name name)
{
    definer_list definers = definers_of(registry, name);
    list_each (definer, &definers)
        name.text = text_of(definer->spelling);
    list_clear(&definers);
    return name;
}

bool rename_is_possible(const struct registry *registry, struct name name, struct error *error)
{
    if (name.space == NAME_PATH)
        return error_set(error, "only keys can be renamed, and this names a file");
    struct rename_plan plan = { 0 };
    add_name(&plan, as_defined(registry, name), name.text);
    bool ok = true;
    list_each (renamed, &plan.names)
        ok = check_old_name(&plan, registry, (*renamed)->from, error);
    rename_plan_clear(&plan);
    return ok;
}

static bool check_new_key(struct name name, struct text key, struct error *error)
{
    if (!text_is_plain(key, SIZE_MAX))
        return error_set(
            error, "the new key must be UTF-8 text without control characters, and not empty");
    if (text_trim(key).length != key.length)
        return error_set(error, "the new key \"%.*s\" has a space at one end", TEXT_SHOWN(key));
    if (text_equal(key, name.text))
        return error_set(error, "%s:%s has that name already", ADDRESS_OF(name));
    if (name.space == NAME_TRANSLATION)
        return true;
    if (text_contains(key, TEXT("/")) || text_contains(key, TEXT("\\")))
        return error_set(error, "the new key \"%.*s\" cannot be a file's name: it has a slash",
                         TEXT_SHOWN(key));
    return !text_equal(key, TEXT("super")) ||
           error_set(error, "\"super\" cannot be a key: as a Parent, it means the layer below");
}

bool rename_list_names(struct rename_plan *plan, const struct registry *registry, struct name name,
                       struct text new_key, struct error *error)
{
    name = as_defined(registry, name);
    if (!rename_is_possible(registry, name, error) || !check_new_key(name, new_key, error))
        return false;
    add_family(plan, registry, name, new_key);
    list_each (renamed, &plan->names) {
        if (check_old_name(plan, registry, (*renamed)->from, error) &&
            check_new_name(registry, *renamed, error))
            continue;
        return renamed != plan->names.items &&
               error_set(error, "%s:%s would become %s too, but %s", ADDRESS_OF((*renamed)->from),
                         (*renamed)->to.text.data, error->message);
    }
    return true;
}
