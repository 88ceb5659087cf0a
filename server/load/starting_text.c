#include "server/load/starting_text.h"

#include "codecs/json/compare.h"
#include "codecs/json/write.h"
#include "codecs/yaml/convert.h"
#include "packs/scanner.h"
#include "server/report/excerpt.h"
#include "store/origins.h"
#include "store/questions/questions.h"

/* The best first. */
enum effect {
    EFFECT_NONE,
    EFFECT_REORDERS, /* Members. */
    EFFECT_CHANGES,
    EFFECT_FAILS,
};

/* Writes nothing if it has no text for that layer. */
typedef void candidate(struct buffer *out, const struct write *write, const struct layer *model);

static bool is_json(const struct write *write)
{
    return strcmp(write->type->format->language, "json") == 0;
}

static void inherit_all(struct buffer *out, const struct write *write, const struct layer *model)
{
    if (is_json(write) && model->rank < write->pack->rank)
        buffer_add_string(out, "{\n  \"Parent\": \"super\"\n}\n");
}

static void copy_file(struct buffer *out, const struct write *write, const struct layer *model)
{
    const struct source *source = layer_own_file(model);
    if (!source || !source->file)
        return;
    struct excerpts excerpts = { .keeps_to_packs = true };
    struct text text = excerpts_read(&excerpts, write->before, source->pack->data, source->file);
    if (!excerpts.text.complaint)
        buffer_add(out, text);
    excerpts_clear(&excerpts);
}

static void spell_out(struct buffer *out, const struct write *write, const struct layer *model)
{
    size_t most = write->before->rules->limits.file_bytes;
    struct buffer json = { 0 };
    export_write(&json, write->before, model, most);
    if (json.length <= most)
        (is_json(write) ? json_write_indented : yaml_write)(out, buffer_text(&json));
    buffer_clear(&json);
}

/* For a pack below all layers, of which the lowest may inherit from it. */
static void leave_blank(struct buffer *out, const struct write *write, const struct layer *model)
{
    (void)model;
    buffer_add_string(
        out, is_json(write) || write->kind != SOURCE_ASSET ? "{\n}\n" : "scene:\n  entities: []\n");
}

/* The highest layer below the pack, or else the highest. May be NULL. */
static const struct layer *find_model(const struct write *write)
{
    const struct layer *model = NULL;
    const struct layer *served = write->entry ? entry_base(write->entry) : NULL;
    for (uint32_t i = 0; write->entry && i < write->entry->layer_count; i++) {
        const struct layer *layer = &write->entry->layers[i];
        bool counts = layer == served || (!layer_is_patch(layer) && layer_is_in_force(layer) &&
                                          (layer->resolved.value || !served));
        if (counts &&
            (!model || layer->rank < write->pack->rank || model->rank >= write->pack->rank))
            model = layer;
    }
    return model;
}

static enum effect try_out(const struct write *write, const struct source_origin *origin,
                           struct text text)
{
    struct edits edits = { 0 };
    const struct source *source = decode_within_limit(origin, text);
    list_add(&edits.added, source);
    struct change_set *changes = write_build(write, &edits);
    enum effect worst = write_find_failure(changes->next, source) ? EFFECT_FAILS : EFFECT_NONE;
    list_each (change, &changes->all) {
        if (worst >= EFFECT_CHANGES || !change_alters_value(change))
            continue;
        bool is_alike = change_was_served(change) && !change->is_removed &&
                        json_equivalent(change->before->value, change->after->value);
        worst = is_alike ? EFFECT_REORDERS : EFFECT_CHANGES;
    }
    shared_unref(changes);
    edits_clear(&edits);
    return worst;
}

void starting_text_write(struct buffer *out, const struct write *write, const char *file,
                         const char *path)
{
    static candidate *const candidates[] = { inherit_all, copy_file, spell_out, leave_blank };
    const struct layer *model = write->kind == SOURCE_ASSET ? find_model(write) : NULL;
    if (!model || !model->resolved.value) {
        /* A broken file has no value to keep, and its text is there to be mended. */
        if (model)
            copy_file(out, write, model);
        if (!out->length)
            leave_blank(out, write, model);
        return;
    }
    const struct blob *pack = blob_new(write->pack->item.name);
    struct source_origin origin = { write->before->rules, write->type,  pack, file,
                                    write->key,           SOURCE_ASSET, path };
    struct buffer text = { 0 };
    enum effect best = EFFECT_FAILS;
    for (size_t i = 0; i < COUNT_OF(candidates) && best != EFFECT_NONE; i++) {
        text.length = 0;
        candidates[i](&text, write, model);
        enum effect effect =
            text.length ? try_out(write, &origin, buffer_text(&text)) : EFFECT_FAILS;
        if (out->length && effect >= best)
            continue;
        best = effect;
        out->length = 0;
        buffer_add(out, buffer_text(&text));
    }
    buffer_clear(&text);
    shared_unref(pack);
}
