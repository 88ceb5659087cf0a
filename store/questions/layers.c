/* One asset laid open: its layers and its links. */
#include "codecs/game/outline.h"
#include "codecs/json/write.h"
#include "store/patches/patchwork.h"
#include "store/patches/steps.h"
#include "store/questions/finder.h"
#include "store/questions/leaves.h"
#include "store/questions/links.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

static const char *state_of(const struct entry *entry, const struct layer *layer)
{
    if (layer->state == LAYER_SHADOWED)
        return "duplicate";
    if (layer->state == LAYER_ABSENT)
        return "skipped";
    if (layer->state != LAYER_GOOD)
        return layer->resolved.value ? "stale" : "failed";
    return layer >= entry_base(entry) ? "served" : "covered";
}

static void put_layer(struct buffer *json, const struct definition *definition, const char *state,
                      const struct layer *layer)
{
    char *container = definition->container ? definition_address(definition->container) : NULL;
    json_open(json, NULL, '{');
    struct finder finder = { 0 };
    finder_put_place(&finder, json, definition, NULL);
    finder_clear(&finder);
    json_put_string(json, "state", state);
    json_put_bool(json, "patch", definition_is_patch(definition));
    json_put_string(json, "parent", definition->parent_key);
    json_put_string(json, "container", container);
    json_put_json(json, "own", definition_body(definition));
    json_put_json(json, "value", resolved_served(&layer->resolved));
    buffer_add_char(json, '}');
    free(container);
}

static bool is_told_by_steps(const struct registry *registry, const struct layer *layer)
{
    const struct source *source = layer->definition->source;
    if (!patchwork_has_applied(registry, source))
        return patchwork_result_of(registry, source);
    const struct asset_id *id = layer->definition->id;
    const struct layer *result =
        entry_layer_for(registry_find(registry, id), patchwork_find(registry, id)->source);
    return result && result->state == LAYER_GOOD;
}

/* The result of patching shows as its target's own layer, and one for each patch that went in. */
static void put_layers(struct buffer *json, const struct registry *registry,
                       const struct entry *entry)
{
    struct patch_steps all = { 0 };
    layer_list steps = { 0 };
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        const struct layer *layer = &entry->layers[i];
        if (is_told_by_steps(registry, layer))
            continue;
        const char *state = state_of(entry, layer);
        steps.count = 0;
        patch_steps_list(&all, registry, layer, &steps);
        list_each (step, &steps) {
            const struct patched *patched = (*step)->definition->source->extras->patched;
            bool is_broken = patched && patched->target != patched->good;
            put_layer(json,
                      is_broken && !layer->definition->container
                          ? patched->target->definitions
                          : definition_as_written((*step)->definition),
                      is_broken ? "stale" : state, *step);
        }
    }
    list_clear(&steps);
    patch_steps_clear(&all);
}

bool ask_layers(const struct registry *registry, const struct text *arguments, size_t count,
                struct buffer *json, struct error *error)
{
    (void)count;
    const struct entry *entry;
    if (!find_asked(registry, arguments[0], &entry, error))
        return false;
    if (!entry)
        return report_not_served(registry, arguments[0], error);
    char *address = entry_address(entry);
    char *version = entry_version(entry);
    buffer_add_char(json, '{');
    json_put_string(json, "address", address);
    json_put_string(json, "version", version);
    json_open(json, "layers", '[');
    put_layers(json, registry, entry);
    buffer_add_string(json, "]}");
    free(address);
    free(version);
    return true;
}

struct link_writer {
    const struct registry *registry;
    struct sight sight;
    struct buffer *json;
};

static void put_link(void *context, const struct link *link)
{
    const struct link_writer *writer = context;
    const struct registry *registry = writer->registry;
    struct buffer *json = writer->json;
    bool is_seen = writer->sight.sees(writer->sight.context, link->store);
    const struct entry *target =
        is_seen && link->store ? store_find(&registry->stores[link->store->number], link->name)
                               : NULL;
    char *address = entry_is_defined(target)
                        ? entry_address(target)
                        : xformat("%s%s%.*s", link->store ? link->store->name : "Common",
                                  link->store ? ":" : "/", (int)link->name.length, link->name.data);
    json_open(json, NULL, '{');
    json_put_string(json, "field", link->field);
    json_put_string(json, "kind",
                    !link->store                        ? "file"
                    : link->rule->role == ROLE_CONTAINS ? "contains"
                                                        : "ref");
    json_put_string(json, "address", address);
    json_put(json, "written");
    json_write_string(json, link->written);
    if (!is_seen)
        json_put_string(json, "missing", NULL);
    else
        json_put_bool(json, "missing",
                      link->store
                          ? !entry_is_defined(target) &&
                                !outline_has_key(registry->rules->outline, link->store, link->name)
                          : !table_find(&registry->files, link->name) &&
                                !outline_has_file(registry->rules->outline, link->name));
    buffer_add_char(json, '}');
    free(address);
}

bool ask_links(const struct registry *registry, struct text address, struct sight sight,
               struct buffer *json, struct error *error)
{
    const struct entry *entry;
    if (!find_asked(registry, address, &entry, error))
        return false;
    buffer_add_char(json, '[');
    if (entry)
        links_each(registry, entry, put_link,
                   &(struct link_writer){ .registry = registry, .sight = sight, .json = json });
    buffer_add_char(json, ']');
    return true;
}
