#include "server/load/hold.h"

#include "codecs/base/hash.h"
#include "config/recall.h"

#include <nettle/base16.h>

const struct hold_reason_words hold_reasons[] = {
    [HOLD_NONE] = { NULL, NULL },
    [HOLD_MANUAL] = { "manual", "`commit` is `manual`; review it with `assetd pending`, and let it "
                                "through with `assetd commit`" },
    [HOLD_ERRORS] = { "errors", "it brings a new error; it goes live once that is mended, or with "
                                "`assetd commit`" },
    [HOLD_ROLLBACK] = { "rollback", "a rollback is in force until `assetd resume`" },
    [HOLD_HISTORY] = { "history", "the history cannot be written" },
};

static void hold_clear(void *object)
{
    struct hold *hold = object;
    shared_unref(hold->served);
    shared_unref(hold->served_config);
    edits_clear(&hold->edits);
    shared_unref(hold->changes);
    table_clear(&hold->commands);
}

struct hold *hold_new(const struct registry *served, const struct config *served_config,
                      uint64_t rolled_back_to)
{
    struct hold *hold = shared_new(sizeof *hold, hold_clear);
    hold->served = shared_ref(served);
    hold->served_config = shared_ref(served_config);
    hold->rolled_back_to = rolled_back_to;
    return hold;
}

/* A file can also fail for an error that stood already, as a new child of a broken parent does. */
static bool brings_error(const struct change_set *changes)
{
    list_each (problem, &changes->new_problems)
        if ((*problem)->severity == SEVERITY_ERROR)
            return true;
    list_each (change, &changes->all)
        if (change_brings_failure(change))
            return true;
    return false;
}

enum hold_reason hold_reason_for(const struct change_set *changes, enum commit_mode mode,
                                 bool is_rolled_back)
{
    return !changes->is_visible                            ? HOLD_NONE
           : is_rolled_back                                ? HOLD_ROLLBACK
           : mode == COMMIT_MANUAL                         ? HOLD_MANUAL
           : mode == COMMIT_CLEAN && brings_error(changes) ? HOLD_ERRORS
                                                           : HOLD_NONE;
}

/* Keeps the record short, however large the change. */
static void condense(struct buffer *record)
{
    struct content_hash hash = hash_content(buffer_text(record));
    record->length = 0;
    buffer_add(record, content_hash_text(&hash));
}

static void put_entry(struct buffer *record, const struct entry *entry)
{
    record_put_text(record, entry->item.name);
    record_put_text(record, entry->value);
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        const struct layer *layer = &entry->layers[i];
        if (layer->is_retired)
            continue;
        record_put_text(record, layer_pack(layer));
        record_put_string(record, layer->definition->key);
        record_put_text(record, definition_body(layer->definition));
        condense(record);
    }
}

struct change_id change_id_of(const struct change_set *changes, const struct config *config)
{
    struct buffer record = { 0 };
    record_put_number(&record, changes->before->generation);
    config_describe_rules(&record, config);
    list_each (pack, &changes->next->packs->packs) {
        record_put_text(&record, (*pack)->item.name);
        record_put_string(&record, (*pack)->version);
    }
    /* In no order. */
    uint64_t problems = 0;
    list_each (problem, &changes->new_problems)
        problems += hash_fnv(hash_fnv(HASH_FNV_START, text_of((*problem)->file)),
                             text_of((*problem)->message));
    record_put_number(&record, problems);
    list_each (change, &changes->all)
        put_entry(&record, change->after);
    condense(&record);
    struct change_id id = { 0 };
    base16_encode_update(id.digits, sizeof id.digits / 2, (const uint8_t *)record.data);
    buffer_clear(&record);
    return id;
}
