#include "server/load/generate.h"

#include "codecs/base/fold.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/load/stages.h"
#include "server/os/log.h"

enum {
    BATCH_KEYS = 1000,
    BATCH_BYTES = 4 << 20,
    /* An asset that inherits from a generated one changes after it, and so takes another round. */
    MAX_ROUNDS = 16,
};

/* One generator's part in one load. */
struct turn {
    struct load *load;
    struct hook *hook;
    enum hook_need need;
    const struct change_set *seen; /* The build that it was last shown in this load, or NULL. */
};

/* The value that a generator is shown, from the packs below `pack`. */
static const struct layer *input_of(const struct registry *registry, const struct entry *entry,
                                    struct text pack)
{
    const struct pack_info *own = pack_order_find(registry->packs, pack);
    const struct layer *layer = entry ? entry_base(entry) : NULL;
    for (; layer && own; layer = entry_value_below(entry, layer)) {
        const struct pack_info *other = pack_order_find(registry->packs, layer_pack(layer));
        if (!other || other->rank < own->rank)
            break;
    }
    return layer && layer == entry_base(entry) ? entry->served : layer;
}

static bool inputs_differ(const struct layer *a, const struct layer *b)
{
    return !a || !b ? a != b
                    : !text_equal(resolved_served(&a->resolved), resolved_served(&b->resolved)) ||
                          strcmp(a->resolved.definition->key, b->resolved.definition->key) != 0;
}

/* A key to show: with its input, or else as it was spelled before it went. */
struct shown {
    const struct layer *input;
    struct text key;
};

typedef LIST(struct shown) shown_list;

static void add_if_changed(shown_list *list, const struct registry *now,
                           const struct registry *seen, const struct asset_id *id, struct text pack)
{
    const struct layer *input = input_of(now, registry_find(now, id), pack);
    const struct layer *before = input_of(seen, registry_find(seen, id), pack);
    if (inputs_differ(input, before))
        list_add(list, (struct shown){
                           input, text_of((input ? input : before)->resolved.definition->key) });
}

/* Each build lists its changes from the live registry. So a key that one round changed, and the
 * next changed back, is only among those that were `seen`. */
static void list_changed(shown_list *list, const struct load *load, const struct change_set *seen,
                         const struct store_type *type, struct text pack)
{
    const struct change_set *const builds[] = { load->changes, seen };
    struct table compared = { 0 };
    for (size_t i = 0; i < COUNT_OF(builds) && builds[i]; i++) {
        list_each (change, &builds[i]->all) {
            const struct asset_id *id = change->after->id;
            if (id->store != type->number || table_find_like(&compared, &id->item))
                continue;
            if (seen)
                table_put(&compared, id);
            add_if_changed(list, load->next.registry, seen ? seen->next : load->base, id, pack);
        }
    }
    table_clear(&compared);
}

static void list_all(shown_list *list, const struct registry *registry,
                     const struct store_type *type, struct text pack)
{
    entry_list entries = { 0 };
    entry_list_add_served(&entries, &registry->stores[type->number].entries);
    list_each (entry, &entries) {
        const struct layer *input = input_of(registry, *entry, pack);
        if (input)
            list_add(list, (struct shown){ input, text_of(input->resolved.definition->key) });
    }
    list_clear(&entries);
}

/* Takes as many from `*next` on as fit in one batch. */
static struct batch *make_batch(const struct turn *turn, const shown_list *list, size_t *next)
{
    struct batch *batch = batch_new();
    struct buffer json = { 0 };
    struct buffer removed = { 0 };
    buffer_add_char(&json, '{');
    json_put_integer(&json, "batch", (int64_t)batch->id);
    json_put_string(&json, "store", turn->hook->store);
    json_put_bool(&json, "full", turn->need == HOOK_NEEDS_ALL);
    json_open(&json, "assets", '{');
    buffer_add_char(&removed, '[');
    for (; *next < list->count && batch->keys.count < BATCH_KEYS && json.length < BATCH_BYTES;
         ++*next) {
        const struct shown *shown = &list->items[*next];
        char *folded = fold_copy(shown->key);
        table_add_name(&batch->keys, text_of(folded));
        free(folded);
        if (shown->input)
            json_put_json(&json, shown->key.data, resolved_served(&shown->input->resolved));
        else
            json_put_string(&removed, NULL, shown->key.data);
    }
    buffer_add_char(&json, '}');
    buffer_add_char(&removed, ']');
    json_put_json(&json, "removed", buffer_text(&removed));
    json_put_bool(&json, "more", *next < list->count);
    buffer_add_char(&json, '}');
    batch->json = blob_new(buffer_text(&json));
    buffer_clear(&json);
    buffer_clear(&removed);
    return batch;
}

static bool read_outputs(struct text outputs, struct memory_asset *asset,
                         const struct ruleset *rules,
                         void (*take)(void *context, const struct memory_asset *asset),
                         void *context, struct error *error)
{
    struct buffer address = { 0 };
    bool ok = is_json_object(outputs) ||
              error_set(error, "each key needs an object of assets by address, not %s",
                        json_kind_name(outputs));
    for (struct json_cursor output = json_enter(outputs); ok && json_step(&output);) {
        address.length = 0;
        json_unescape(&address, output.name);
        asset->json = output.value;
        ok = asset_address_parse(rules, buffer_text(&address), &asset->type, &asset->key, error) &&
             (is_json_object(output.value) ||
              error_set(error, "%.*s must be an object", TEXT_SHOWN(output.name)));
        if (ok && take)
            take(context, asset);
    }
    buffer_clear(&address);
    return ok;
}

bool generate_read_answer(struct text answer, const struct batch *batch,
                          const struct ruleset *rules,
                          void (*take)(void *context, const struct memory_asset *asset),
                          void *context, struct error *error)
{
    struct buffer key = { 0 };
    struct buffer folded = { 0 };
    bool ok = true;
    for (struct json_cursor member = json_enter(answer); ok && json_step(&member);) {
        key.length = folded.length = 0;
        json_unescape(&key, member.name);
        fold_append(&folded, buffer_text(&key));
        struct memory_asset asset = { .origin = buffer_text(&folded) };
        ok = table_find(&batch->keys, asset.origin)
                 ? read_outputs(member.value, &asset, rules, take, context, error)
                 : error_set(error, "\"%.*s\" is not a key of this batch", TEXT_SHOWN(member.name));
    }
    buffer_clear(&key);
    buffer_clear(&folded);
    return ok;
}

static struct memory_pack *edit_pack(struct load *load, struct text name)
{
    return memory_pack_edit(&load->inventory->memory, name, load->next.config->rules);
}

static void take_asset(void *context, const struct memory_asset *asset)
{
    struct turn *turn = context;
    struct load *load = turn->load;
    if (memory_packs_check_limits(&load->inventory->memory, &load->error))
        memory_pack_put(edit_pack(load, turn->hook->item.name), asset, &load->edits);
}

/* Crosses the batch's keys off `unseen`. */
static bool run_batch(struct turn *turn, const struct batch *batch, struct table *unseen)
{
    struct load *load = turn->load;
    const char *name = turn->hook->item.name.data;
    const struct blob *answer = hook_exchange(turn->hook, batch);
    if (!answer) {
        log_line("warning: the generator of the pack \"%s\" did not answer; the commit goes on "
                 "without it",
                 name);
        return false;
    }
    table_each (const struct item, key, &batch->keys) {
        memory_pack_delete_origin(edit_pack(load, text_of(name)), key->name, &load->edits);
        table_remove(unseen, key);
    }
    generate_read_answer(blob_text(answer), batch, load->next.config->rules, take_asset, turn,
                         &load->error);
    shared_unref(answer);
    if (!load->error.message)
        return true;
    log_line("warning: the generator of the pack \"%s\" was cut short: %s", name,
             load->error.message);
    error_clear(&load->error);
    hook_fall_behind(turn->hook, false);
    return false;
}

static bool run_batches(struct turn *turn, const shown_list *list)
{
    struct load *load = turn->load;
    struct memory_pack *pack = edit_pack(load, turn->hook->item.name);
    string_replace(&pack->input_store, xstrdup(turn->hook->store));
    struct table unseen =
        turn->need == HOOK_NEEDS_ALL ? table_share(&pack->origins) : (struct table){ 0 };
    bool ok = true;
    size_t next = 0;
    do {
        struct batch *batch = make_batch(turn, list, &next);
        ok = run_batch(turn, batch, &unseen);
        shared_unref(batch);
    } while (ok && next < list->count);
    if (ok)
        table_each (const struct item, origin, &unseen)
            memory_pack_delete_origin(pack, origin->name, &load->edits);
    table_clear(&unseen);
    pack->is_stale = !ok;
    return ok;
}

/* Returns whether there was anything to show. */
static bool take_turn(struct turn *turn, bool is_too_late)
{
    struct load *load = turn->load;
    struct text name = turn->hook->item.name;
    const struct store_type *type =
        ruleset_find(load->next.config->rules, text_of(turn->hook->store));
    const struct memory_pack *pack = memory_pack_find(&load->inventory->memory, name);
    bool is_name_taken =
        pack ? !pack->input_store : pack_order_find(load->next.registry->packs, name) != NULL;
    if (turn->need != HOOK_NEEDS_NOTHING && (!type || is_name_taken)) {
        hook_fall_behind(turn->hook, true);
        turn->need = HOOK_NEEDS_NOTHING;
    }
    if (turn->need == HOOK_NEEDS_NOTHING || !type)
        return false;
    shown_list list = { 0 };
    const struct change_set *shown = shared_ref(load->changes);
    if (!pack)
        turn->need = HOOK_NEEDS_ALL;
    if (turn->need == HOOK_NEEDS_ALL)
        list_all(&list, shown->next, type, name);
    else
        list_changed(&list, load, turn->seen, type, name);
    bool has_news = list.count || turn->need == HOOK_NEEDS_ALL;
    if (has_news && is_too_late) {
        log_line("warning: the input of the pack \"%s\" still changes after %d rounds of "
                 "generating, so it is stale",
                 name.data, MAX_ROUNDS);
        edit_pack(load, name)->is_stale = true;
        turn->need = HOOK_NEEDS_NOTHING;
        hook_fall_behind(turn->hook, true);
        load_build(load);
    } else if (has_news) {
        turn->need = run_batches(turn, &list) ? HOOK_NEEDS_CHANGES : HOOK_NEEDS_NOTHING;
        load_build(load);
    }
    shared_unref(turn->seen);
    turn->seen = shown;
    list_clear(&list);
    return has_news;
}

/* Generated packs have followed the tip, so they have seen what is held. */
static const struct change_set *seen_earlier(const struct load *load)
{
    const struct change_set *held = load->hold ? load->hold->changes : NULL;
    return held && held->next->rules == load->next.config->rules ? held : NULL;
}

static struct turn begin_turn(struct load *load, struct hook *hook)
{
    struct turn turn = { load, hook, hook_begin(hook), shared_ref(seen_earlier(load)) };
    if (turn.need == HOOK_NEEDS_CHANGES && load->hold && !turn.seen)
        turn.need = HOOK_NEEDS_ALL;
    return turn;
}

static bool is_attended(const struct turn *turns, size_t count, struct text pack)
{
    for (size_t i = 0; i < count; i++)
        if (turns[i].need != HOOK_NEEDS_NOTHING && text_equal(turns[i].hook->item.name, pack))
            return true;
    return false;
}

/* A pack whose generator is away stays as it is, and is flagged once its inputs have moved on. */
static void flag_unattended(struct load *load, const struct turn *turns)
{
    bool has_flagged = false;
    for (size_t i = 0; i < load->inventory->memory.count; i++) {
        const struct memory_pack *pack = load->inventory->memory.items[i];
        const struct store_type *type =
            pack->input_store ? ruleset_find(load->next.config->rules, text_of(pack->input_store))
                              : NULL;
        if (!pack->input_store || pack->is_stale ||
            is_attended(turns, load->hooks.count, pack->item.name))
            continue;
        shown_list missed = { 0 };
        if (type)
            list_changed(&missed, load, seen_earlier(load), type, pack->item.name);
        if (missed.count || !type)
            has_flagged = edit_pack(load, pack->item.name)->is_stale = true;
        list_clear(&missed);
    }
    if (has_flagged)
        load_build(load);
}

void generate(struct load *load)
{
    size_t count = load->hooks.count;
    struct turn *turns = xcalloc(count, sizeof *turns);
    for (size_t i = 0; i < count; i++)
        turns[i] = begin_turn(load, load->hooks.items[i]);
    bool has_news = true;
    for (int round = 0; has_news && round <= MAX_ROUNDS; round++) {
        has_news = false;
        for (size_t i = 0; i < count; i++)
            has_news = take_turn(&turns[i], round == MAX_ROUNDS) || has_news;
    }
    flag_unattended(load, turns);
    for (size_t i = 0; i < count; i++)
        shared_unref(turns[i].seen);
    free(turns);
}
