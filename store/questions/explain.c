#include "codecs/json/path.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

/* Each field is looked up in each layer, so a huge value has to be asked about in parts. */
enum {
    MAX_FIELDS = 5000
};

struct explanation {
    struct buffer *json;
    const struct entry *entry;
    layer_list layers; /* Those that the value is built from, then the covered ones. */
    size_t built_from;
    size_t fields;
};

static const char *relation_of(const struct explanation *explanation, size_t number)
{
    const struct layer *layer = explanation->layers.items[number];
    if (layer_is_patch(layer))
        return "patch";
    if (number >= explanation->built_from)
        return "covered";
    if (!asset_id_equal(layer->definition->id, explanation->entry->id))
        return "parent";
    return layer == explanation->entry->base ? "own" : "super";
}

static void put_origin(struct buffer *json, const char *name, const struct definition *definition,
                       const char *at, const char *via, struct text value)
{
    char *address = definition_address(definition);
    json_open(json, name, '{');
    leaves_put_place(json, definition, at);
    json_put_string(json, "address", address);
    json_put_string(json, "via", via);
    if (value.data)
        json_put_json(json, "value", value);
    buffer_add_char(json, '}');
    free(address);
}

static struct text value_in(const struct explanation *explanation, size_t number,
                            const path_steps *steps)
{
    return number < explanation->layers.count
               ? leaves_follow(blob_text(explanation->layers.items[number]->resolved.value), steps)
               : NO_TEXT;
}

/* NULL unless the layer itself had a say in the field. */
static const char *find_say(const struct explanation *explanation, size_t number,
                            const path_steps *steps)
{
    struct text name;
    const struct layer *layer = explanation->layers.items[number];
    const char *at = leaves_find_own(layer->resolved.definition, steps, &name);
    bool was_idle = layer_is_patch(layer) && text_ends_with(name, TEXT("?")) &&
                    number + 1 < explanation->built_from &&
                    value_in(explanation, number + 1, steps).data;
    return was_idle ? NULL : at;
}

/* Tags from a container, and what a template adds, are in no layer's own text. */
static void put_outside_origin(const struct explanation *explanation, const path_steps *steps)
{
    const struct definition *definition = explanation->entry->base->resolved.definition;
    struct text unused;
    const struct definition *outer = definition->container;
    const char *at = outer ? leaves_find_own(outer, steps, &unused) : NULL;
    put_origin(explanation->json, "set_by", at ? outer : definition, at,
               definition->is_generated ? "generated" : "container", NO_TEXT);
}

static void put_field(void *context, const path_steps *steps, struct text none, struct text value)
{
    (void)none;
    struct explanation *explanation = context;
    struct buffer *json = explanation->json;
    if (explanation->fields++ >= MAX_FIELDS)
        return;
    json_open(json, NULL, '{');
    leaves_put_field(json, steps);
    json_put_json(json, "value", value);
    size_t number = 0;
    const char *at = NULL;
    while (number < explanation->built_from && !(at = find_say(explanation, number, steps)))
        number++;
    if (at)
        put_origin(json, "set_by", explanation->layers.items[number]->resolved.definition, at,
                   relation_of(explanation, number), NO_TEXT);
    else
        put_outside_origin(explanation, steps);
    json_open(json, "replaced", '[');
    for (number += at != NULL; number < explanation->layers.count; number++)
        if ((at = find_say(explanation, number, steps)))
            put_origin(json, NULL, explanation->layers.items[number]->resolved.definition, at,
                       relation_of(explanation, number), value_in(explanation, number, steps));
    buffer_add_string(json, "]}");
}

static void list_layers(struct explanation *explanation, const struct registry *registry)
{
    const struct entry *entry = explanation->entry;
    origins_list(&explanation->layers, registry, entry->served);
    explanation->built_from = explanation->layers.count;
    const struct layer *lowest_used = entry->served;
    list_each (layer, &explanation->layers)
        if (asset_id_equal((*layer)->definition->id, entry->id))
            lowest_used = *layer;
    while ((lowest_used = entry_value_below(entry, lowest_used)))
        list_add(&explanation->layers, lowest_used);
}

static void put_fields(struct explanation *explanation, const text_list *matches)
{
    path_steps steps = { 0 };
    json_open(explanation->json, "fields", '[');
    list_each (match, matches) {
        steps.count = 0;
        json_steps_to(&steps, explanation->entry->value, match->data);
        if (steps.count || match->length > 2)
            leaves_compare(&steps, NO_TEXT, *match, put_field, explanation);
    }
    buffer_add_char(explanation->json, ']');
    json_put_bool(explanation->json, "truncated", explanation->fields > MAX_FIELDS);
    list_clear(&steps);
}

bool ask_explain(const struct registry *registry, const struct text *arguments, size_t count,
                 struct buffer *json, struct error *error)
{
    struct explanation explanation = { .json = json };
    if (!find_asked(registry, arguments[0], &explanation.entry, error))
        return false;
    const struct entry *entry = explanation.entry;
    if (!entry || !entry->served)
        return report_not_served(registry, arguments[0], error);
    text_list matches = { 0 };
    struct text path = count > 1 ? arguments[1] : TEXT("$");
    bool ok = json_path_select(entry->value, path, &matches, error) &&
              (matches.count || error_set(error, "%.*s has nothing at %.*s",
                                          TEXT_SHOWN(arguments[0]), TEXT_SHOWN(path)));
    if (ok) {
        char *address = entry_address(entry);
        list_layers(&explanation, registry);
        buffer_add_char(json, '{');
        json_put_string(json, "address", address);
        json_put_bool(json, "stale", entry->served->resolved.is_stale);
        json_put_bool(json, "incomplete", entry->served->resolved.is_incomplete);
        json_open(json, "layers", '[');
        for (size_t i = 0; i < explanation.layers.count; i++)
            put_origin(json, NULL, explanation.layers.items[i]->resolved.definition, NULL,
                       relation_of(&explanation, i), NO_TEXT);
        buffer_add_char(json, ']');
        put_fields(&explanation, &matches);
        buffer_add_char(json, '}');
        free(address);
    }
    list_clear(&explanation.layers);
    list_clear(&matches);
    return ok;
}
