/* Writes through a reference to an asset. Each asset has at most one patch for them, in memory. */
#include "codecs/asset/overwrite.h"
#include "codecs/asset/typed_edit.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/jsonpath/path.h"
#include "server/load/write.h"

static const struct source *find_patch(const struct write *write, struct text pack,
                                       int64_t priority)
{
    for (uint32_t i = write->entry ? write->entry->layer_count : 0; i--;) {
        const struct layer *layer = &write->entry->layers[i];
        const struct source *source = layer->definition->source;
        if (source->kind == SOURCE_PATCH && source->extras->priority == priority &&
            !layer->definition->container && text_equal(layer_pack(layer), pack))
            return source;
    }
    return NULL;
}

static struct text patch_text(const struct source *source)
{
    return source ? definition_body(source->definitions) : NO_TEXT;
}

static bool find_served(struct write *write, struct text address)
{
    write->kind = SOURCE_PATCH;
    if (!write_read_address(write, address))
        return false;
    if (!write->entry || !write->entry->served)
        return error_set_kind(&write->load->error, ERROR_GONE, "there is no asset %.*s",
                              TEXT_SHOWN(address));
    write->key = text_of(entry_spelling(write->entry)->key);
    return true;
}

static bool apply(struct write *write, const struct json_place *place, struct text wanted)
{
    if (!is_json_object(wanted))
        return error_set_kind(&write->load->error, ERROR_INVALID,
                              "an asset must be an object, not %s; nothing was changed",
                              json_kind_name(wanted));
    if (!memory_pack_find(&write->load->inventory->memory, TEXT(EDITS_PACK)) &&
        !write_make_pack(write, TEXT(EDITS_PACK)))
        return false;
    struct buffer single = { 0 };
    struct buffer patch = { 0 };
    overwrite_make(&single, &place->steps, wanted, place->value);
    overwrite_combine(&patch, patch_text(find_patch(write, TEXT(EDITS_PACK), LIVE_PRIORITY)),
                      buffer_text(&single), wanted, LIVE_PRIORITY);
    write->json = buffer_text(&patch);
    write->wanted = wanted;
    write->obstacle = "a patch cannot give that value, as with Parent or $Comment";
    write_in_memory(write, TEXT(EDITS_PACK));
    bool ok = write_finish_in_memory(write);
    buffer_clear(&single);
    buffer_clear(&patch);
    return ok;
}

/* The client has read the typed value, but a patch applies to the written one. */
static bool apply_typed(struct write *write, struct json_place *place, struct text wanted)
{
    struct typed_edit edit = { .type = write->type,
                               .is_whole = !write->entry->served->resolved.lacks_ancestor,
                               .max_bytes = write->before->rules->limits.file_bytes,
                               .written = entry_written(write->entry),
                               .typed = write->entry->value,
                               .wanted = wanted };
    struct buffer written = { 0 };
    place->value = typed_edit_translate(&edit, &place->steps, &written);
    bool ok = apply(write, place, buffer_text(&written));
    buffer_clear(&written);
    return ok;
}

bool set_asset_field(struct load *load)
{
    struct write write = write_begin(load);
    if (!find_served(&write, load->request.address))
        return write_end(&write, false);
    struct json_place place = { write.entry->value };
    struct buffer wanted = { 0 };
    struct error error = { 0 };
    bool ok = json_path_follow(&place, load->request.path, &error) <= PLACE_VACANT ||
              error_set_kind(&load->error, ERROR_NO_PATH, "%s", error.message);
    if (ok) {
        json_place_fill(&wanted, write.entry->value, &place, load->request.json);
        ok = write.entry->served->resolved.is_typed
                 ? apply_typed(&write, &place, buffer_text(&wanted))
                 : apply(&write, &place, buffer_text(&wanted));
    }
    error_clear(&error);
    buffer_clear(&wanted);
    json_place_clear(&place);
    return write_end(&write, ok);
}

static const struct source *require_edits(const struct write *write)
{
    const struct source *live = find_patch(write, TEXT(EDITS_PACK), LIVE_PRIORITY);
    if (!live)
        error_set(&write->load->error, "%s:%.*s has no unsaved edits", write->type->name,
                  TEXT_SHOWN(write->key));
    return live;
}

bool revert_asset(struct load *load)
{
    struct write write = write_begin(load);
    write.kind = SOURCE_PATCH;
    write.is_forced = true;
    if (!write_read_address(&write, load->request.address) || !require_edits(&write))
        return write_end(&write, false);
    write_in_memory(&write, TEXT(EDITS_PACK));
    return write_end(&write, write_finish_in_memory(&write));
}

/* An earlier save that is broken for now would, once repaired, undo this one. A file that does not
 * parse has no priority to be told by. */
static bool check_other_saves(const struct write *write, const struct source *saved)
{
    for (uint32_t i = 0; i < write->entry->layer_count; i++) {
        const struct layer *layer = &write->entry->layers[i];
        const struct source *source = layer->definition->source;
        const struct pack_info *pack = pack_order_find(write->before->packs, layer_pack(layer));
        if (source != saved && source->kind == SOURCE_PATCH && layer->state == LAYER_FAILED &&
            (source_failure(source) || source->extras->priority == SAVED_PRIORITY) &&
            !layer->definition->container && pack->path && pack->is_writable &&
            pack->rank >= write->pack->rank)
            return error_set_kind(&write->load->error, ERROR_INVALID,
                                  "%s is broken, and may hold an earlier save; repair or remove it "
                                  "first; nothing was changed",
                                  source->file);
    }
    return true;
}

static bool save_patch(struct write *write, const struct source *live)
{
    const struct source *saved = find_patch(write, write->pack->item.name, SAVED_PRIORITY);
    if (!check_other_saves(write, saved))
        return false;
    struct buffer patch = { 0 };
    struct buffer styled = { 0 };
    overwrite_combine(&patch, patch_text(saved), patch_text(live), entry_written(write->entry),
                      SAVED_PRIORITY);
    json_write_indented(&styled, buffer_text(&patch));

    write_in_memory(write, TEXT(EDITS_PACK));
    list_add(&write->load->edits.retired, shared_ref(live));
    write->json = buffer_text(&styled);
    write->wanted = entry_written(write->entry);
    write->obstacle = "saved there, the edits would not give the value that is served, as when a "
                      "higher pack has an earlier save";
    bool ok = write_to_disk(write, &(source_list){ &saved, saved != NULL });
    buffer_clear(&patch);
    buffer_clear(&styled);
    return ok;
}

bool save_asset(struct load *load)
{
    struct write write = write_begin(load);
    const struct source *live = NULL;
    bool ok =
        write_find_pack(&write, load->request.pack) &&
        (write.pack->path || error_set_kind(&load->error, ERROR_READ_ONLY,
                                            "a pack in memory saves nothing; name a folder")) &&
        find_served(&write, load->request.address) && (live = require_edits(&write));
    return write_end(&write, ok && save_patch(&write, live));
}
